package preview

import (
	"slices"
	"sort"

	"dsh-dbhub-live/internal/phrase"
)

// Questions words the preview as one question. If that cannot name every table, further ones name the rest.
func (p Preview) Questions(frame Frame) []phrase.Phrase {
	lines, unnamed := p.fit(frame)
	if len(unnamed)+len(p.Continued) == 0 {
		return []phrase.Phrase{phrase.Join("\n", lines...)}
	}
	more := phrase.New("It names more tables than fit. A yes shows the rest, and the write runs only after the last yes.")
	if len(unnamed) == 0 {
		more = phrase.New("Not all of this fits. A yes shows the rest, and the write runs only after the last yes.")
	}
	frame.Last = sentences(frame.Last, more)
	lines, unnamed = p.fit(frame)
	questions, pages := []phrase.Phrase{phrase.Join("\n", lines...)}, paginate(frame.First, unnamed)
	for _, text := range p.Continued {
		pages = append(pages, []phrase.Phrase{frame.First, text})
	}
	for i, page := range pages {
		heading := []phrase.Phrase{frame.First, phrase.New("Continued, part %d of %d.", i+2, len(pages)+1)}
		questions = append(questions, phrase.Join("\n", slices.Concat(heading, page[1:])...))
	}
	return questions
}

// paginate fills pages, each of which starts with the first line.
func paginate(first phrase.Phrase, listings []*listing) (pages [][]phrase.Phrase) {
	page := []phrase.Phrase{first}
	for _, l := range listings {
		for names := l.names; len(names) > 0; {
			with := func(count int) []phrase.Phrase {
				part := listing{kind: l.kind, isWarned: l.isWarned, names: names[:count]}
				return append(slices.Clip(page), part.line(naming{unlimited, true}))
			}
			count := sort.Search(len(names), func(n int) bool { return !fitsQuestion(with(n + 1)) })
			if count == 0 && len(page) > 1 {
				pages, page = append(pages, page), []phrase.Phrase{first}
				continue
			}
			page, names = with(max(count, 1)), names[max(count, 1):]
		}
	}
	if len(page) > 1 {
		pages = append(pages, page)
	}
	return pages
}

// beyond returns what the listings hold after their first so many names.
func beyond(listings []*listing, most int) (rest []*listing) {
	for _, l := range listings {
		if len(l.names) > most {
			rest = append(rest, &listing{kind: l.kind, isWarned: l.isWarned, names: l.names[most:]})
		}
	}
	return rest
}
