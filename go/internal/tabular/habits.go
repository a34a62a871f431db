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
	// nullWord is how it writes NULL, if not as an empty field. That is then the empty string.
	nullWord string
	// escapes is set if it writes a tab as \t, as COPY and mysqldump do.
	escapes *strings.Replacer

	// guarded counts the cells that start with a ' and a formula.
	guarded int
}

const nullWord = "NULL"

func (r *Rows) learnHabits() {
	for i := range r.converters {
		c := &r.converters[i]
		c.keepsEmpty = c.IsLoose && r.records.keepsEmpty
		for _, row := range r.records.ahead {
			if c.place >= len(row.fields) {
				continue
			}
			switch f := row.fields[c.place]; {
			// An export has the mark only in a row that would otherwise be blank.
			case f.is(export.NullMark) && (row.filled() > 1 || r.records.isTabbed):
				r.habits.nullWord = export.NullMark
			case f.is(nullWord) && !c.takesText() && r.habits.nullWord == "":
				r.habits.nullWord = nullWord
			case c.order == unknownOrder && c.takesDate():
				c.order = orderOf(f.data)
			}
		}
		switch name := r.Columns[i].Name; c.order {
		case dayFirst:
			r.records.notice("dateOrder", "the dates in %s are read with the day first, as some of them must be.", name)
		case monthFirst:
			r.records.notice("dateOrder", "the dates in %s are read with the month first, as some of them must be.", name)
		}
	}
	if r.habits.nullWord != "" && !r.records.isRagged {
		r.records.notice("nullWord", "the file writes NULL as %s, so an empty field is read as empty text.", r.habits.nullWord)
	}
	if r.records.isTabbed && r.habits.nullWord == export.NullMark {
		r.habits.escapes = strings.NewReplacer(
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
			if h.nullWord != "" && c.takesText() && !r.records.isRagged {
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
