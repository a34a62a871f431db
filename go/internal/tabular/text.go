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

	kept []byte
	// taken is how much of kept has been taken, and offset is that place in the text. It is on the given line.
	taken  int
	offset int64
	line   int
}

func openText(file io.Reader, p *pass) (*text, error) {
	source := bufio.NewReaderSize(watched{file, p, 1}, bufferBytes)
	t := &text{line: 1}
	switch mark, _ := source.Peek(3); {
	case string(mark) == "\ufeff":
		_, _ = source.Discard(len(mark))
		t.hasMark = true
	case bytes.HasPrefix(mark, []byte("\xFF\xFE")), bytes.HasPrefix(mark, []byte("\xFE\xFF")):
		decoder := unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder()
		source = bufio.NewReaderSize(decoder.Reader(source), bufferBytes)
	}
	start, err := source.Peek(bufferBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, unreadable(err)
	}
	if bytes.IndexByte(start[:min(len(start), 4)], 0) >= 0 {
		return nil, notUTF8(1)
	}
	t.source, t.start = source, bytes.Clone(start)
	// Some programs on a Mac end a line with a carriage return alone.
	if bytes.IndexByte(start, '\n') < 0 && bytes.IndexByte(start, '\r') >= 0 {
		t.start = bytes.ReplaceAll(start, []byte("\r"), []byte("\n"))
		t.source = replacing{source, '\r', '\n'}
	}
	return t, nil
}

// replacing is a stream with one byte in place of another.
type replacing struct {
	io.Reader
	from, to byte
}

func (r replacing) Read(buffer []byte) (int, error) {
	n, err := r.Reader.Read(buffer)
	for i, b := range buffer[:n] {
		if b == r.from {
			buffer[i] = r.to
		}
	}
	return n, err
}

func (t *text) Read(buffer []byte) (int, error) {
	if t.taken > 0 {
		t.kept, t.taken = t.kept[:copy(t.kept, t.kept[t.taken:])], 0
	}
	if len(t.kept) > mostRowBytes {
		return 0, rowTooLong(t.line)
	}
	n, err := t.source.Read(buffer)
	t.kept = append(t.kept, buffer[:n]...)
	return n, err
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
