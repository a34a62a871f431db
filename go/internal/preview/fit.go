package preview

import (
	"math"
	"slices"
	"sort"
	"unicode/utf16"

	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/phrase"
)

const (
	// room is the length that a question stays within, so that it has under 4,000 characters in any language.
	room = 3900
	// replyBytes is what a dry run may take for the sake of names. It leaves some of a reply for notices.
	replyBytes = 36_000
	// quoteRoom is the most that is shown of a server's message.
	quoteRoom = 300

	unlimited = math.MaxInt
)

// detail is how much is shown.
type detail struct {
	folding folding
	// first is for the most harmful group, and others for the rest.
	first, others allowance
	// groups is how many are shown by themselves. The rest are listed by their kinds and tables.
	groups int
}

// allowance is how many characters of SQL, and how many rows, a group is shown with.
type allowance struct{ sql, rows int }

// naming is how lists are shown: the most names that one has, and whether they go without their counts.
type naming struct {
	most      int
	isCompact bool
}

// details are the ways to show a preview with all of its names and counts, from the fullest.
var details = []detail{
	{asWritten, allowance{room, SampleRows}, allowance{room, SampleRows}, unlimited},
	{asWritten, allowance{room, SampleRows}, allowance{room, 1}, unlimited},
	{byShape, allowance{room, SampleRows}, allowance{room, 0}, unlimited},
	{byShape, allowance{2400, SampleRows}, allowance{1200, 1}, unlimited},
	{byShape, allowance{1200, SampleRows}, allowance{400, 0}, unlimited},
	{byShape, allowance{600, SampleRows}, allowance{160, 0}, unlimited},
	{byTable, allowance{400, 3}, allowance{120, 0}, unlimited},
	{byTable, allowance{400, 3}, allowance{120, 0}, 12},
	{byTable, allowance{400, 3}, allowance{120, 0}, 8},
	{byTable, allowance{400, 3}, allowance{120, 0}, 5},
	{byTable, allowance{400, 3}, allowance{120, 0}, 3},
	{byTable, allowance{400, 3}, allowance{120, 0}, 1},
}

// Frame is what a preview is worded in.
type Frame struct {
	// First and Last are the caller's own lines. Last may be empty.
	First, Last phrase.Phrase
	// Scrub is given what a server said.
	Scrub func(string) string
	// IsReply lets the lines be longer than a question, if that is what it takes to name every table.
	IsReply bool
}

// Lines words the preview as fully as fits. DSH folds line breaks, so each line starts with a mark or a label.
func (p Preview) Lines(frame Frame) []phrase.Phrase {
	lines, _ := p.fit(frame)
	return lines
}

// fit also returns the lists of the names that the lines only count.
func (p Preview) fit(frame Frame) (lines []phrase.Phrase, unnamed []*listing) {
	undo, isForAll := p.undo()
	w := wording{Preview: p, Frame: frame, summary: sentences(p.summary(), undo), saysUndo: !isForAll}
	arranged := map[folding][]group{}
	for _, d := range details {
		if arranged[d.folding] == nil {
			arranged[d.folding] = arrange(p.Steps, d.folding)
		}
		const shortestGroup = 6
		groups := arranged[d.folding]
		if len(groups) > room/shortestGroup {
			continue
		}
		shown := min(len(groups), d.groups)
		if lines := w.lines(d, groups[:shown], listByKind(groups[shown:]), naming{most: unlimited}); fitsQuestion(lines) {
			return lines, nil
		}
	}
	return w.tersely(arranged[byTable])
}

// wording is a preview in its frame, with what is the same in any detail.
type wording struct {
	Preview
	Frame
	summary  phrase.Phrase
	saysUndo bool
}

// tersely spends the room on names, which are the last thing to be left out.
func (w wording) tersely(groups []group) (_ []phrase.Phrase, unnamed []*listing) {
	shown := min(len(groups), 1)
	listings, fits := listByKind(groups[shown:]), fitsQuestion
	if w.IsReply {
		fits = func(lines []phrase.Phrase) bool { return len(phrase.Join("\n", lines...).String()) <= replyBytes }
	}
	with := func(n naming) []phrase.Phrase {
		return w.lines(detail{first: allowance{sql: 200}}, groups[:shown], listings, n)
	}
	for _, n := range []naming{{unlimited, false}, {unlimited, true}} {
		if lines := with(n); fits(lines) {
			return lines, nil
		}
	}
	most := sort.Search(replyBytes, func(n int) bool { return !fits(with(naming{n + 1, true})) })
	lines := with(naming{max(most, 1), true})
	if most > 0 {
		return lines, slices.Concat(beyond(listByKind(groups[:shown]), most), beyond(listings, most))
	}
	last := phrase.Join("\n", phrase.New("There is no room for the rest."), w.Last)
	for len(lines) > 1 && !fits(append(slices.Clip(lines), last)) {
		lines = lines[:len(lines)-1]
	}
	return append(lines, last), listByKind(groups)
}

// fitsQuestion measures as a browser does.
func fitsQuestion(lines []phrase.Phrase) bool {
	return len(utf16.Encode([]rune(phrase.Join("\n", lines...).String()))) <= room
}

func (w wording) lines(d detail, groups []group, listings []*listing, n naming) []phrase.Phrase {
	lines := []phrase.Phrase{w.First, w.summary}
	if len(groups) > 0 {
		lines, groups = append(lines, groups[0].lines(d.first, n, w.saysUndo)...), groups[1:]
	}
	// What concerns the whole write must not be pushed out of sight either.
	lines = append(lines, w.Remarks[:min(len(w.Remarks), n.most)]...)
	for _, g := range groups {
		lines = append(lines, g.lines(d.others, n, w.saysUndo)...)
	}
	for _, l := range listings {
		lines = append(lines, l.line(n))
	}
	lines = append(lines, showParams(w.Params, d.first.sql/2))
	if d.first.sql < room {
		lines = append(lines, phrase.New("This is shortened. The call itself has all of the SQL."))
	}
	lines = slices.DeleteFunc(append(lines, w.Last), phrase.Phrase.IsZero)
	for i, line := range lines {
		lines[i] = line.Scrubbed(func(quote string) string {
			return display.Shorten(display.Visible(w.Scrub(quote)), quoteRoom)
		})
	}
	return lines
}
