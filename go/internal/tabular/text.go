package tabular

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"

	"dsh-dbhub-live/internal/fault"
)

const bufferBytes = 64 << 10

// text is a file as UTF-8, without its byte order mark. It remembers what it has given to a parser since the last
// call of take, so that a reader can see what the parser does not tell: quotes, and lines.
type text struct {
	source io.Reader
	// start is the first of the text, and hasMark whether UTF-8's byte order mark came before it.
	start   []byte
	hasMark bool
	isUTF16 bool
	// isSwapped means that its lines end in carriage returns, which have changed places with the line feeds.
	isSwapped bool

	// endsRow, if set, reports whether a long row is whole in the text so far, or else fails if it cannot be one.
	endsRow func(row []byte) (bool, error)

	kept []byte
	// given and taken are how much of kept the parser has, and how much has been taken. Offset is the latter's place in
	// the text. It is on the given line.
	given, taken int
	// isWhole means that kept has been read to the end of its first row.
	isWhole bool
	offset  int64
	line    int
}

func openText(file io.Reader, p *pass) (*text, error) {
	source := bufio.NewReaderSize(watched{file, p}, bufferBytes)
	t := &text{line: 1}
	switch mark, _ := source.Peek(3); {
	case string(mark) == "\ufeff":
		_, _ = source.Discard(len(mark))
		t.hasMark = true
	case bytes.HasPrefix(mark, []byte("\xFF\xFE")), bytes.HasPrefix(mark, []byte("\xFE\xFF")):
		decoder := unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder()
		source, t.isUTF16 = bufio.NewReaderSize(decoder.Reader(source), bufferBytes), true
	}
	start, err := source.Peek(bufferBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, unreadable(err)
	}
	if bytes.IndexByte(start[:min(len(start), 4)], 0) >= 0 {
		return nil, notUTF8(1)
	}
	t.source, t.start = source, bytes.Clone(start)
	// Excel on a Mac ends a row with a carriage return alone, and a line within a cell with a line feed.
	if i := bytes.IndexAny(start, "\r\n"); i >= 0 && start[i] == '\r' && !bytes.Contains(start, []byte("\r\n")) {
		t.source, t.isSwapped = swapping{source, '\r', '\n'}, true
		swap(t.start, '\r', '\n')
	}
	return t, nil
}

// swapping is a stream in which two bytes have changed places.
type swapping struct {
	io.Reader
	one, other byte
}

func (s swapping) Read(buffer []byte) (int, error) {
	n, err := s.Reader.Read(buffer)
	swap(buffer[:n], s.one, s.other)
	return n, err
}

func swap(text []byte, one, other byte) {
	for i, b := range text {
		if b == one || b == other {
			text[i] ^= one ^ other
		}
	}
}

func (t *text) Read(buffer []byte) (n int, err error) {
	if t.taken > 0 {
		t.kept, t.given = t.kept[:copy(t.kept, t.kept[t.taken:])], t.given-t.taken
		t.taken, t.isWhole = 0, false
	}
	if t.given > mostRowBytes {
		return 0, rowTooLong(t.line)
	} else if t.given > bufferBytes && t.endsRow != nil && !t.isWhole {
		err = t.readLongRow()
	}
	if err == nil && t.given == len(t.kept) {
		err = t.fill(bufferBytes)
	}
	if err != nil {
		return 0, err
	}
	n = copy(buffer, t.kept[t.given:])
	t.given += n
	return n, nil
}

// readLongRow looks at a row before the parser does, which takes memory for each copy of it and each field.
func (t *text) readLongRow() (err error) {
	const growth = 4
	for size := growth * bufferBytes; ; size *= growth {
		if t.isWhole, err = t.endsRow(t.kept); t.isWhole || err != nil {
			return err
		} else if len(t.kept) >= mostRowBytes {
			return rowTooLong(t.line)
		}
		if err := t.fill(max(size-len(t.kept), 1)); errors.Is(err, io.EOF) {
			t.isWhole = true
			return nil
		} else if err != nil {
			return err
		}
	}
}

// fill adds so many bytes to kept, or those that are left.
func (t *text) fill(size int) error {
	start := len(t.kept)
	if cap(t.kept) < start+size {
		t.kept = append(make([]byte, 0, max(start+size, min(2*start, mostRowBytes+2*bufferBytes))), t.kept...)
	}
	n, err := io.ReadFull(t.source, t.kept[start:start+size])
	t.kept = t.kept[:start+n]
	// This is what the decoder gives for half a character.
	from := max(start-len("\ufffd"), 0)
	if t.isUTF16 && bytes.Contains(t.kept[from:], []byte("\ufffd")) {
		before, _, _ := bytes.Cut(t.kept, []byte("\ufffd"))
		return badLine(t.line+bytes.Count(before, []byte("\n")),
			"a character of the file's UTF-16 is damaged. Save it again, as CSV UTF-8.")
	} else if errors.Is(err, io.ErrUnexpectedEOF) {
		return nil
	}
	return err
}

// take returns the text up to an offset, which is valid until the next Read.
func (t *text) take(offset int64) []byte {
	part := t.kept[t.taken:][:offset-t.offset]
	t.taken, t.offset = t.taken+len(part), offset
	t.line += bytes.Count(part, []byte("\n"))
	return part
}

func rowTooLong(line int) error {
	return badLine(line, "the row is longer than %d MB, or a quote in it is never closed.", mostRowBytes>>20)
}

func notUTF8(line int) error {
	return badLine(line, "the file is not UTF-8, and its encoding cannot be known. Save it as CSV UTF-8, or as .xlsx.")
}

var errNoRows = fault.New(fault.InvalidInput, "the file is empty.")
