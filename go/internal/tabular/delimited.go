package tabular

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"dsh-dbhub-live/internal/export"
)

// delimited reads CSV and TSV. encoding/csv finds the fields, but it does not say which had quotes, and it changes
// the line breaks within them. So each field is then looked up in the text.
type delimited struct {
	text   *text
	parser *csv.Reader
	pass   *pass
	fields []field
	// unquoted holds the fields in which a quote was doubled.
	unquoted []byte
	// skipsFirst is for Excel's line that names the separator.
	skipsFirst  bool
	hasNoQuotes bool
	// quotesFreely means that the file's first field has quotes. It is nil before that is read.
	quotesFreely *bool
}

func openDelimited(t *text, p *pass) *delimited {
	separator, isSpaced := likeliestSeparator(t.start, p.isColumn)
	named, isNamed := namedSeparator(t.start)
	if isNamed {
		separator, isSpaced = named, false
	}
	p.isTabbed, p.hasGuards = separator == '\t', t.hasMark && separator == ','
	p.hasSemicolons = separator == ';'
	d := &delimited{text: t, pass: p, skipsFirst: isNamed}
	t.endsRow = d.endsRow
	source, startsQuoted := io.Reader(t), bytes.HasPrefix(t.start, []byte(`"`))
	p.keepsEmpty = p.hasGuards && !startsQuoted
	// COPY and mysqldump write NULL so, and a quote as any other character.
	d.hasNoQuotes = p.isTabbed && !startsQuoted &&
		(bytes.Contains(t.start, []byte("\t"+export.NullMark)) || bytes.Contains(t.start, []byte(export.NullMark+"\t")))
	if d.hasNoQuotes {
		source = swapping{t, '"', 0xFF} // which UTF-8 never has
	}
	d.parser = newParser(bufio.NewReaderSize(source, bufferBytes), separator)
	d.parser.TrimLeadingSpace = isSpaced && !p.isTabbed
	return d
}

func newParser(source io.Reader, separator byte) *csv.Reader {
	parser := csv.NewReader(source)
	parser.Comma, parser.FieldsPerRecord, parser.ReuseRecord = rune(separator), -1, true
	// This lets a bare field hold a quote, as in 5" nail. Quoted fields are checked here.
	parser.LazyQuotes = true
	return parser
}

func namedSeparator(start []byte) (separator byte, isNamed bool) {
	first, _, _ := bytes.Cut(start, []byte("\n"))
	first = bytes.Trim(first, "\"\r")
	if len(first) != len("sep=,") || !bytes.EqualFold(first[:4], []byte("sep=")) || first[4]-1 >= utf8.RuneSelf-1 {
		return 0, false
	}
	return first[4], true
}

// likeliestSeparator takes the one that makes a line name the most columns, and then the most lines as wide as that.
// IsSpaced means that a space follows each one in that line.
func likeliestSeparator(start []byte, isColumn func(string) bool) (best byte, isSpaced bool) {
	bestNames, bestAlike := -1, -1
	for _, separator := range []byte(",\t;|") {
		parser := newParser(bytes.NewReader(start), separator)
		var names, width, spaces, alike int
		for range headerWithin {
			cells, err := parser.Read()
			if err != nil {
				break
			}
			if n := countFunc(cells, isColumn); n > names {
				names, width, alike = n, len(cells), 0
				spaces = countFunc(cells[1:], func(cell string) bool { return strings.HasPrefix(cell, " ") })
			} else if len(cells) == width {
				alike++
			}
		}
		// Where there is no table, everything counts as a name. One line of data then proves nothing.
		if isColumn("") && width > 1 {
			names = 2 + alike
		}
		if names > bestNames || names == bestNames && alike > bestAlike {
			best, bestNames, bestAlike, isSpaced = separator, names, alike, width > 1 && spaces == width-1
		}
	}
	return best, isSpaced
}

func countFunc[T any](items []T, counts func(T) bool) (count int) {
	for _, item := range items {
		if counts(item) {
			count++
		}
	}
	return count
}

func (d *delimited) next() (record, error) {
	cells, err := d.parser.Read()
	if err != nil {
		return record{}, unreadable(err)
	}
	line, _ := d.parser.FieldPos(0)
	skipped := line - d.text.line
	d.pass.emptyLines += skipped
	raw := d.text.take(d.parser.InputOffset())
	for range skipped {
		_, raw, _ = bytes.Cut(raw, []byte("\n"))
	}
	switch {
	case d.skipsFirst:
		d.skipsFirst = false
		return d.next()
	case !utf8.Valid(raw):
		return record{}, notUTF8(line)
	case len(cells) > mostColumns:
		return record{}, tooWide(line)
	case d.quotesFreely == nil:
		d.quotesFreely = new(raw[0] == '"')
	}
	d.fields, d.unquoted = d.fields[:0], d.unquoted[:0]
	for i, cell := range cells {
		if i > 0 {
			raw = raw[1:]
		}
		if d.parser.TrimLeadingSpace {
			raw = bytes.TrimLeftFunc(raw, unicode.IsSpace)
		}
		f, length := field{bare, raw[:len(cell)]}, len(cell)
		switch {
		case len(raw) > 0 && raw[0] == '"' && !d.hasNoQuotes:
			if f, length = d.unquote(raw); !d.endsField(raw[length:], i == len(cells)-1) || length == 0 {
				return record{}, badLine(line, "field %d starts with a quote, but does not end with one. "+
					"Within quotes, write a quote twice.", i+1)
			}
			if d.doubtsQuotes(cell) {
				return record{}, badLine(line, "the quotes around field %d may or may not be part of its text, "+
					"since programs that write tabs or bars differ in that. Save the file as CSV.", i+1)
			}
		// On Windows, Python's csv module ends a line with \r\r\n unless it is told otherwise.
		case i == len(cells)-1:
			f.data = bytes.TrimRight(f.data, "\r")
		}
		if d.text.isSwapped {
			swap(f.data, '\r', '\n')
		}
		if f.form == bare && len(f.data) == 0 {
			f.form = absent
		}
		d.fields, raw = append(d.fields, f), raw[length:]
	}
	return record{line, d.fields}, nil
}

// endsRow implements text.endsRow.
func (d *delimited) endsRow(row []byte) (bool, error) {
	fields, inQuotes, mayOpen := 1, false, true
	for _, b := range bytes.TrimLeft(row, "\r\n") {
		switch {
		case b == '"' && (inQuotes || mayOpen) && !d.hasNoQuotes:
			inQuotes = !inQuotes
		case inQuotes:
		case b == '\n':
			return true, nil
		case rune(b) != d.parser.Comma:
			mayOpen = mayOpen && b == ' ' && d.parser.TrimLeadingSpace
		case fields == mostColumns:
			return false, tooWide(d.text.line)
		default:
			fields, mayOpen = fields+1, true
		}
	}
	return false, nil
}

// doubtsQuotes reports whether a writer that quotes fields would have had no reason to quote this one.
func (d *delimited) doubtsQuotes(cell string) bool {
	return (d.pass.isTabbed || d.parser.Comma == '|') && !*d.quotesFreely &&
		cell != "" && cell != nullWord && !strings.ContainsAny(cell, "\t\n\r\",;|")
}

// unquote reads the quoted field at the start of raw. Its length is 0 if it has no end.
func (d *delimited) unquote(raw []byte) (f field, length int) {
	start, rest := len(d.unquoted), raw[1:]
	for {
		end := bytes.IndexByte(rest, '"')
		if end < 0 {
			return field{}, 0
		}
		d.unquoted, rest = append(d.unquoted, rest[:end]...), rest[end+1:]
		if len(rest) == 0 || rest[0] != '"' {
			return field{quoted, d.unquoted[start:]}, len(raw) - len(rest)
		}
		d.unquoted, rest = append(d.unquoted, '"'), rest[1:]
	}
}

func (d *delimited) endsField(rest []byte, isLast bool) bool {
	if isLast {
		return len(bytes.TrimLeft(rest, "\r\n")) == 0
	}
	return len(rest) > 0 && rune(rest[0]) == d.parser.Comma
}

func tooWide(line int) error { return badLine(line, "the row has more than %d fields.", mostColumns) }
