package tabular

import (
	"bytes"
	"slices"
	"strings"

	"dsh-dbhub-live/internal/export"
	"dsh-dbhub-live/internal/phrase"
)

// habits is what a file's rows prove about the program that wrote it.
type habits struct {
	// nullWord is how it writes NULL, if it has a word for that. It may then leave a field empty for the empty string.
	nullWord    string
	emptyIsText bool
	// hasEmptyNull and hasEmptyText say that a field has been empty in a column that is not for text, and in one that is.
	hasEmptyNull, hasEmptyText bool
	// escapes is set if it writes a tab as \t, as COPY and mysqldump do.
	escapes *strings.Replacer
	// marksMisfits means that it is a CSV with quotes only where our export has them.
	marksMisfits bool

	// guarded counts the cells that start with a ' and a formula.
	guarded int
}

const nullWord = "NULL"

// learnHabits goes by the first rows.
func (r *Rows) learnHabits() {
	h, source := &r.habits, r.records
	h.marksMisfits = source.hasGuards && source.keepsEmpty
	hasUnquoted, word := false, ""
	for i := range r.converters {
		c := &r.converters[i]
		c.keepsEmpty, c.order = c.IsLoose && source.keepsEmpty, source.dateOrder(c.place)
		c.isFromJSON, c.doubtsPoint = source.keys != nil, source.hasSemicolons && !source.provesPoint(c.place)
		for row, f := range source.aheadAt(c.place) {
			if f.form != quoted {
				hasUnquoted = true
			} else if !export.HasCauseForQuotes(c.Class, f.data) {
				h.marksMisfits = false
			}
			if len(f.data) == 0 {
				h.noteEmpty(c)
			} else if r.provesNullWord(c, row, f) && word != export.NullMark {
				word = string(f.data)
			}
		}
		switch name := r.Columns[i].Name; {
		case c.takesDate() && c.order == dayFirst:
			source.notice("dateOrder", "the dates in %s are read with the day first, as some of them must be.", name)
		case c.takesDate() && c.order == monthFirst:
			source.notice("dateOrder", "the dates in %s are read with the month first, as some of them must be.", name)
		}
	}
	if word != "" {
		r.adoptNullWord(word)
	} else if h.hasEmptyText && !hasUnquoted && !source.keepsEmpty && !source.isRagged {
		source.notice("allQuoted", `every field has quotes, and "" is read as empty text. For NULL, leave the quotes out.`)
	}
	h.hasEmptyText = false // from here on, only those count that have been read as NULL
}

func (h *habits) noteEmpty(c *converter) {
	h.hasEmptyNull, h.hasEmptyText = h.hasEmptyNull || !c.takesText(), h.hasEmptyText || c.takesText()
}

// provesNullWord leaves out the mark that an export has in a row that would otherwise be blank.
func (r *Rows) provesNullWord(c *converter, row record, f field) bool {
	return f.is(export.NullMark) && (r.records.isTabbed || row.filled() > 1) || f.is(nullWord) && !c.takesText()
}

func (r *Rows) adoptNullWord(word string) {
	h, source := &r.habits, r.records
	h.nullWord = word
	if h.emptyIsText = !h.hasEmptyNull && !source.isRagged; h.emptyIsText {
		source.notice("nullWord", "the file writes NULL as %s, so an empty field is read as empty text.", word)
	}
	if source.isTabbed && word == export.NullMark {
		h.escapes = strings.NewReplacer(
			`\\`, `\`, `\t`, "\t", `\n`, "\n", `\r`, "\r", `\0`, "\x00", `\b`, "\b", `\f`, "\f", `\v`, "\v")
	}
}

// learnLate takes up a word for NULL that the first rows lack, unless that changes what earlier rows meant.
func (r *Rows) learnLate(row record) (column int, cause *phrase.Phrase) {
	h := &r.habits
	for i := range r.converters {
		c := &r.converters[i]
		if c.place >= len(row.fields) || !r.provesNullWord(c, row, row.fields[c.place]) {
			continue
		}
		if h.hasEmptyText && !h.hasEmptyNull && !r.records.isRagged {
			return i, because("this shows that the file has a word for NULL, so the empty fields above could be NULL or " +
				"empty text. Move this row up among the first.")
		}
		r.adoptNullWord(string(row.fields[c.place].data))
		break
	}
	return 0, nil
}

// applyHabits undoes what the file's writer did to the values, or says which column it cannot do that for.
func (r *Rows) applyHabits(row record) (column int, cause *phrase.Phrase) {
	h := &r.habits
	if h.nullWord == "" && slices.ContainsFunc(row.fields, field.isNullWord) {
		if column, cause = r.learnLate(row); cause != nil {
			return column, cause
		}
	}
	for i := range r.converters {
		c := &r.converters[i]
		if c.place >= len(row.fields) {
			continue
		}
		f := &row.fields[c.place]
		if c.keepsEmpty && h.findMark(c, f) {
			continue
		}
		switch {
		case f.form == absent:
			if h.noteEmpty(c); h.emptyIsText && c.takesText() {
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

// findMark turns a field of an export into the misfit that it holds. Only the column tells that of these two forms.
func (h *habits) findMark(c *converter, f *field) (isMarked bool) {
	text := f.data
	if f.form == number {
		isMarked = export.IsMisfit(c.Class, numberCell(text))
	} else if f.form == quoted && h.marksMisfits {
		text, isMarked = export.CutMark(c.Class, text)
	}
	if isMarked {
		*f = field{marked, text}
	}
	return isMarked
}
