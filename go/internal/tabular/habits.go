package tabular

import (
	"bytes"
	"slices"
	"strings"

	"dsh-dbhub-live/internal/export"
	"dsh-dbhub-live/internal/phrase"
)

// habits is what a file's first rows prove about the program that wrote it.
type habits struct {
	// nullWord is how it writes NULL, if it has a word for that. It may then leave a field empty for the empty string.
	nullWord    string
	emptyIsText bool
	// escapes is set if it writes a tab as \t, as COPY and mysqldump do.
	escapes *strings.Replacer

	// guarded counts the cells that start with a ' and a formula.
	guarded int
}

const nullWord = "NULL"

func (r *Rows) learnHabits() {
	h, source := &r.habits, r.records
	var hasEmptyNull, hasEmptyText, hasUnquoted bool
	for i := range r.converters {
		c := &r.converters[i]
		c.keepsEmpty, c.order = c.IsLoose && source.keepsEmpty, source.dateOrder(c.place)
		c.isFromJSON = source.keys != nil
		for row, f := range source.aheadAt(c.place) {
			hasUnquoted = hasUnquoted || f.form != quoted
			switch {
			// An export has the mark only in a row that would otherwise be blank.
			case f.is(export.NullMark) && (source.isTabbed || row.filled() > 1):
				h.nullWord = export.NullMark
			case f.is(nullWord) && !c.takesText() && h.nullWord == "":
				h.nullWord = nullWord
			case len(f.data) == 0:
				hasEmptyNull, hasEmptyText = hasEmptyNull || !c.takesText(), hasEmptyText || c.takesText()
			}
		}
		switch name := r.Columns[i].Name; {
		case c.takesDate() && c.order == dayFirst:
			source.notice("dateOrder", "the dates in %s are read with the day first, as some of them must be.", name)
		case c.takesDate() && c.order == monthFirst:
			source.notice("dateOrder", "the dates in %s are read with the month first, as some of them must be.", name)
		}
	}
	if source.isRagged {
		return
	}
	if h.emptyIsText = h.nullWord != "" && !hasEmptyNull; h.emptyIsText {
		source.notice("nullWord", "the file writes NULL as %s, so an empty field is read as empty text.", h.nullWord)
	} else if hasEmptyText && !hasUnquoted && !source.keepsEmpty {
		source.notice("allQuoted", `every field has quotes, and "" is read as empty text. For NULL, leave the quotes out.`)
	}
	if source.isTabbed && h.nullWord == export.NullMark {
		h.escapes = strings.NewReplacer(
			`\\`, `\`, `\t`, "\t", `\n`, "\n", `\r`, "\r", `\0`, "\x00", `\b`, "\b", `\f`, "\f", `\v`, "\v")
	}
}

// applyHabits undoes what the file's writer did to the values, or says which column it cannot do that for.
func (r *Rows) applyHabits(fields []field) (column int, cause *phrase.Phrase) {
	h := &r.habits
	for i := range r.converters {
		c := &r.converters[i]
		if c.place >= len(fields) {
			continue
		}
		switch f := &fields[c.place]; {
		case f.form == absent:
			if h.emptyIsText && c.takesText() {
				f.form = quoted
			}
		case f.is(export.NullMark), f.is(nullWord) && (h.nullWord == nullWord || !c.takesText()):
			*f = field{}
		case f.is(nullWord) && h.nullWord == "":
			return i, because(`NULL could be the word, or no value. Write "NULL" in quotes, or leave the field empty.`)
		case !r.records.isRagged && export.IsGuarded(f.data):
			if h.guarded++; r.records.hasGuards {
				f.data = f.data[1:]
			}
		case !r.records.isTabbed || f.form != bare || bytes.IndexByte(f.data, '\\') < 0:
		case h.escapes != nil:
			f.data = []byte(h.escapes.Replace(string(f.data)))
		case slices.ContainsFunc([]string{`\\`, `\t`, `\n`, `\r`, `\0`}, func(escape string) bool {
			return bytes.Contains(f.data, []byte(escape))
		}):
			return i, because(`a backslash could be itself, or start an escape such as \n, since programs that ` +
				"write tabs differ in that. Save the file as CSV.")
		}
	}
	return 0, nil
}
