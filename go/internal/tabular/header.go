package tabular

import (
	"errors"
	"io"
	"iter"
	"slices"

	"dsh-dbhub-live/internal/export"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/phrase"
)

const (
	// headerWithin is how many rows are searched for the header.
	headerWithin = 30
	// The first records are read ahead, up to either limit, to learn how the file writes its values.
	aheadRecords, aheadBytes = 1000, 4 << 20
)

// records is a file's rows below its header.
type records struct {
	*pass
	reader reader
	header []string
	// headerLine is 0 for JSON. Title holds the rows above it.
	headerLine int
	title      []record

	ahead []record
	// afterAhead is the error that reading ahead ended with, if any.
	afterAhead error
	blankRows  int
}

func (f *File) openRecords(p *pass) (*records, error) {
	source, err := f.records(p)
	if err != nil {
		return nil, err
	}
	r := &records{pass: p, reader: source}
	for size := 0; len(r.ahead) < aheadRecords && (size < aheadBytes || len(r.ahead) < 2); {
		next, err := r.nextFilled()
		if r.afterAhead = err; err != nil {
			break
		}
		r.ahead = append(r.ahead, next.clone())
		for _, f := range next.fields {
			size += len(f.data) + fieldBytes
		}
	}
	if p.keys != nil {
		r.header = slices.Clone(*p.keys)
	} else if len(r.ahead) > 0 {
		r.takeHeader()
	}
	switch isWhole := r.afterAhead == nil || errors.Is(r.afterAhead, io.EOF); {
	case slices.ContainsFunc(r.header, p.isColumn), p.keys != nil && len(r.header) > 0:
		return r, nil
	case !isWhole:
		return nil, r.afterAhead
	case len(r.header) == 0:
		return nil, errNoRows
	}
	return nil, errNoHeader
}

const fieldBytes = 32

var errNoHeader = fault.New(fault.InvalidInput, "none of the file's first %d rows names a column of the table. "+
	"Put a header above the data, with commas, semicolons, tabs or | between the names.", headerWithin)

// takeHeader takes the first of the rows that name the most columns.
func (r *records) takeHeader() {
	names := func(row record) []string {
		names := make([]string, len(row.fields))
		for i, f := range row.fields {
			if names[i] = string(f.data); r.hasGuards && export.IsGuarded(f.data) {
				names[i] = names[i][1:]
			}
		}
		return names
	}
	at, most := 0, 0
	for i, row := range r.ahead[:min(len(r.ahead), headerWithin)] {
		if n := countFunc(names(row), func(name string) bool { return name != "" && r.isColumn(name) }); n > most {
			at, most = i, n
		}
	}
	r.header, r.headerLine = names(r.ahead[at]), r.ahead[at].line
	r.title, r.ahead = r.ahead[:at], r.ahead[at+1:]
	if at > 0 {
		r.notice("titleSkipped", "the header is on line %d, so %s of text above it will not be loaded.",
			r.headerLine, phrase.Count(at, "row"))
	}
}

func (r *records) next() (record, error) {
	if len(r.ahead) > 0 {
		next := r.ahead[0]
		r.ahead = r.ahead[1:]
		return next, nil
	} else if r.afterAhead != nil {
		return record{}, r.afterAhead
	}
	return r.nextFilled()
}

func (r *records) nextFilled() (record, error) {
	for {
		next, err := r.reader.next()
		if err != nil || r.keys != nil || !next.isBlank() {
			return next, err
		}
		r.blankRows++
	}
}

// aheadAt gives each of the first rows that has a field at a place, with that field.
func (r *records) aheadAt(place int) iter.Seq2[record, field] {
	return func(yield func(record, field) bool) {
		for _, row := range r.ahead {
			if place < len(row.fields) && !yield(row, row.fields[place]) {
				return
			}
		}
	}
}

// widest returns the most fields that a row may have. One that is wider than the rest has a separator in a value, and
// its last field may well be empty.
func (r *records) widest() int {
	if r.isRagged {
		return mostColumns
	}
	narrowest := mostColumns
	for _, row := range r.ahead {
		narrowest = min(narrowest, len(row.fields))
	}
	return max(narrowest, len(r.header))
}

func (r *records) isEmptyAhead(place int) bool {
	for _, f := range r.aheadAt(place) {
		if !f.isNothing() {
			return false
		}
	}
	return true
}

func (r *records) dateOrder(place int) dateOrder {
	for _, f := range r.aheadAt(place) {
		if order := orderOf(f.data); order != unknownOrder {
			return order
		}
	}
	return unknownOrder
}

// provesPoint reports whether one of the first numbers at a place has a point that cannot separate thousands.
func (r *records) provesPoint(place int) bool {
	for _, f := range r.aheadAt(place) {
		if d, isNumber := readDigits(trim(f.data)); isNumber && len(d.fraction) > 0 && !d.mayBeGrouped() {
			return true
		}
	}
	return false
}

// isNothing is true of a field that is blank, has quotes around nothing, or may stand for NULL.
func (f field) isNothing() bool {
	return f.isBlank() || len(f.data) == 0 || f.isNullWord()
}

func (f field) isNullWord() bool { return f.is(export.NullMark) || f.is(nullWord) }
