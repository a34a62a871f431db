package schema

import (
	"cmp"
	"slices"
	"strings"

	"dsh-dbhub-live/internal/ddl"
	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/render"
)

const (
	maxHeadingBytes = 1000
	maxNoteBytes    = 3000
	// closingBytes has room for the closing line and its note.
	closingBytes = maxNoteBytes + 800
)

// entry is one object as text that has not been made safe to show.
type entry struct {
	title string
	lines []string
	// body is source code.
	body string
	// piece takes the place of all those in a script. It is safe to show.
	piece ddl.Piece
	// sentence is the title as a phrase, if it is one of ours.
	sentence phrase.Phrase
}

// What a catalog query writes for a definition that it could not read without waiting, or may not read.
const (
	locked = "(locked)"
	hidden = "(hidden)"
)

// has reports whether one of those marks stands in the entry.
func (e entry) has(mark string) bool {
	isIn := func(text string) bool { return strings.Contains(text, mark) }
	return isIn(e.title) || e.body == mark || slices.ContainsFunc(e.lines, isIn)
}

// masked returns the entry with its secrets hidden.
func (e entry) masked(hide func(string) string) entry {
	if hide != nil {
		e.title, e.lines, e.body = hide(e.title), each(e.lines, hide), hide(e.body)
	}
	return e
}

// text starts every line itself, so that no name, comment or default can forge one.
func (e entry) text() string {
	var out strings.Builder
	out.WriteString(display.Visible(e.title) + "\n")
	for _, line := range e.lines {
		out.WriteString(" " + display.Visible(line) + "\n")
	}
	for line := range strings.Lines(strings.TrimSpace(e.body)) {
		line = strings.ReplaceAll(strings.TrimRight(line, " \t\r\n"), "\t", " ")
		out.WriteString(" | " + display.Visible(line) + "\n")
	}
	return out.String()
}

// Listing is a part of a list of objects, or of differences.
type Listing struct {
	count    func(n int) phrase.Phrase
	entries  []entry
	window   window
	note     phrase.Phrase
	hide     func(string) string
	isScript bool
}

// Item is something that another package lists. Its text need not be safe to show.
type Item struct {
	Title string
	Lines []string
	// Body is source code.
	Body string
	// Sentence takes the place of all those for an item that is in our own words.
	Sentence phrase.Phrase
}

// NewListing takes the part of all the items that a request's limit and offset ask for. Count gives n with its noun.
func NewListing(all []Item, r Request, count func(n int) phrase.Phrase, notes ...phrase.Phrase) Listing {
	entries := each(cut(all, r.window()), func(i Item) entry {
		if !i.Sentence.IsZero() {
			return entry{title: i.Sentence.String(), sentence: i.Sentence}
		}
		return entry{title: i.Title, lines: i.Lines, body: i.Body}
	})
	return Listing{count: count, entries: entries, window: r.window(), note: phrase.Join("; ", notes...)}
}

// Excerpt is as much of a listing as fits in a reply. Other people's text in it is safe to show.
type Excerpt struct {
	// Heading names the source, or is the legend of a comparison.
	Heading phrase.Phrase
	// Lines describe the objects. Each ends with a line break.
	Lines string
	// Sentences are the same lines for any reader, if they are in our own words. They are not yet safe to show.
	Sentences []phrase.Phrase
	// Shown is the number of objects or differences in the lines, and Count is that number with its noun.
	Shown int
	Count phrase.Phrase
	// Notes say what was cut, and what does not exist.
	Notes []phrase.Phrase
}

// Excerpt takes as many whole entries as fit under a heading.
func (l Listing) Excerpt(heading phrase.Phrase) Excerpt {
	x := Excerpt{Heading: shorten(heading, maxHeadingBytes)}
	maxBytes := cmp.Or(l.window.maxBytes, render.MaxBytes)
	capacity := maxBytes - closingBytes - len(x.Heading.String()+"\n")
	var lines strings.Builder
	setting := ""
	for _, e := range l.entries[:min(len(l.entries), l.window.limit)] {
		text, room := e.piece.Text, capacity-lines.Len()
		if !l.isScript {
			text = e.masked(l.hide).text()
		} else if needed := e.piece.Setting; needed != "" && needed != setting { // each page can be run alone
			text, setting = needed+"\n"+text, needed
		}
		if len(text) > room && x.Shown > 0 {
			break
		}
		x.Shown++
		lines.WriteString(display.Shorten(text, room))
		if len(text) > room {
			lines.WriteString("\n")
			x.Notes = append(x.Notes, phrase.New("truncated inside it at %d bytes: a table's columns and indexes "+
				"can be listed by object_type", maxBytes))
			break
		}
		if !e.sentence.IsZero() {
			x.Sentences = append(x.Sentences, e.sentence)
		}
		isSaid := func(note phrase.Phrase) bool { return note.String() == e.piece.Note.String() }
		if !e.piece.Note.IsZero() && !slices.ContainsFunc(x.Notes, isSaid) {
			x.Notes = append(x.Notes, e.piece.Note)
		}
		if e.piece.Continues {
			break
		}
	}
	if x.Shown < len(l.entries) && l.isScript {
		x.Notes = append(x.Notes, phrase.New("the script goes on, and its pages must be run in order"))
	}
	if x.Shown < len(l.entries) {
		x.Notes = append(x.Notes, phrase.New("truncated: for more, pass offset %d", l.window.offset+x.Shown))
	}
	if !l.note.IsZero() {
		x.Notes = append(x.Notes, shorten(l.note, maxNoteBytes))
	}
	x.Lines, x.Count = lines.String(), l.count(x.Shown)
	return x
}

// shorten cuts an overlong phrase as the model reads it, so that no other reader is shown more.
func shorten(p phrase.Phrase, maxBytes int) phrase.Phrase {
	if text := p.String(); len(text) > maxBytes {
		return phrase.Plain(display.Shorten(text, maxBytes))
	}
	return p
}

func counter(noun string) func(int) phrase.Phrase {
	return func(n int) phrase.Phrase { return count(n, noun) }
}

// count spells out each noun, since only a constant can be translated.
func count(n int, noun string) phrase.Phrase {
	return map[string]phrase.Phrase{
		"schema": phrase.Count(n, "schema"), "table": phrase.Count(n, "table"), "view": phrase.Count(n, "view"),
		"column": phrase.Count(n, "column"), "index": phrase.Count(n, "index"), "trigger": phrase.Count(n, "trigger"),
		"procedure": phrase.Count(n, "procedure"), "function": phrase.Count(n, "function"),
		"difference": phrase.Count(n, "difference"), "definition": phrase.Count(n, "definition"),
		"sequence": phrase.Count(n, "sequence"), "type": phrase.Count(n, "type"), everything: phrase.Count(n, "object"),
	}[noun]
}
