package tabular

import (
	"bytes"
	"context"
	"hash"
	"io"
	"slices"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/phrase"
)

// reader reads one format.
type reader interface {
	// next returns a record that is valid until the next call, or io.EOF.
	next() (record, error)
}

// record is a row as the file has it.
type record struct {
	line   int
	fields []field
}

// field is a cell as the file has it. Its zero value is one that holds nothing.
type field struct {
	form form
	data []byte
}

// form is what the way in which a field is written says of its value.
type form uint8

const (
	absent form = iota
	// bare is text without quotes, which may stand for a number, for bytes or for NULL.
	bare
	quoted
	// marked is a misfit, as package export has them. A column that is not loose takes it as quoted.
	marked
	// jsonString is a string in JSON that is not an export, and so is no JSON text itself.
	jsonString
	// printed is text from a database.
	printed
	binary
	number
	// sheetNumber has been through a spreadsheet, which keeps 15 digits.
	sheetNumber
	// broken is a spreadsheet's cell that has no value. Its data is what the cell shows instead.
	broken
)

func (f field) isBlank() bool { return f.form == absent || f.form == bare && len(trim(f.data)) == 0 }

func (f field) is(word string) bool { return f.form == bare && string(f.data) == word }

// filled counts the fields that are not blank.
func (r record) filled() (count int) {
	for _, f := range r.fields {
		if !f.isBlank() && len(f.data) > 0 {
			count++
		}
	}
	return count
}

func (r record) isBlank() bool {
	return !slices.ContainsFunc(r.fields, func(f field) bool { return !f.isBlank() })
}

func (r record) clone() record {
	r.fields = slices.Clone(r.fields)
	for i := range r.fields {
		r.fields[i].data = bytes.Clone(r.fields[i].data)
	}
	return r
}

func trim(text []byte) []byte {
	if len(text) > 0 && text[0] > ' ' && text[0] < 0x80 && text[len(text)-1] > ' ' && text[len(text)-1] < 0x80 {
		return text
	}
	return bytes.TrimSpace(text)
}

// pass is what a reader shares with the Rows above it.
type pass struct {
	ctx    context.Context
	digest hash.Hash
	// isColumn reports whether a name is that of one of the table's columns.
	isColumn func(name string) bool
	notices  []engine.Notice

	// keys is set by a reader whose records have no header among them. It grows with each new name.
	keys *[]string
	// isRagged means that a record leaves out the empty fields at its end.
	isRagged bool
	// hasGuards means that the file has the form of our CSV export.
	hasGuards bool
	// keepsEmpty means that quotes around nothing are meant, and not just put around every field.
	keepsEmpty bool
	isTabbed   bool
	// hasSemicolons means that the file has the separator of the countries that write 1.500 for 1500.
	hasSemicolons bool
	// emptyLines counts the lines that a reader has skipped by itself.
	emptyLines int
	// merged is the range of merged cells that reaches furthest down, to the row mergedTo.
	merged   string
	mergedTo int
}

func (p *pass) notice(code, format string, fields ...any) {
	p.notices = append(p.notices, engine.Notice{Code: code, Text: phrase.New(format, fields...)})
}

// watched is a stream of which every byte goes into the pass's digest, and which ends when the caller gives up.
type watched struct {
	io.Reader
	pass *pass
}

func (w watched) Read(buffer []byte) (int, error) {
	if w.pass.ctx.Err() != nil {
		return 0, fault.ErrCancelled
	}
	n, err := w.Reader.Read(buffer)
	w.pass.digest.Write(buffer[:n])
	return n, err
}

func badLine(line int, format string, fields ...any) error {
	return fault.New(fault.InvalidInput, "line %d: %s", line, phrase.New(format, fields...))
}
