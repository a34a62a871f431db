package export

import (
	"io"
	"time"

	"dsh-dbhub-live/internal/engine"
)

const streamBytes = 64 << 10

// Stream writes results as CSV or JSON to something that is already open, such as stdout. With somewhere for
// notices to go it is an engine.Sink. In CSV, a blank line separates one result set from the next.
type Stream struct {
	// SQL is the statement that the next results belong to.
	SQL string
	// Progress, if set, hears how many rows have been taken.
	Progress func(rows int64)

	out      Output
	encoding encoding
	pending  []byte
	// rows counts those of the open result set, and total those of all.
	rows, total                     int64
	inResult, hasResults, hasOutput bool
	err                             error
}

// Output is where a Stream writes, and in which format.
type Output struct {
	io.Writer
	Format Format
	// IsFile means that a spreadsheet may open it. The next program of a pipeline gets CSV without a byte order mark.
	IsFile bool
}

// NewStream returns a stream for the results of one connection. Nothing is written before its buffer is full.
func NewStream(out Output, handle string) *Stream {
	s := &Stream{out: out, encoding: &csvEncoding{}}
	if out.Format == JSON {
		s.encoding = &jsonEncoding{handle: handle, time: time.Now().UTC()}
	}
	if out.Format == JSON || out.IsFile {
		s.pending = s.encoding.startFile(nil)
	}
	return s
}

// Err is the first failure to write. The stream takes no more rows after it.
func (s *Stream) Err() error { return s.err }

// HasOutput reports whether anything has been written, and so can no longer be taken back.
func (s *Stream) HasOutput() bool { return s.hasOutput }

// Rows is the number of rows taken.
func (s *Stream) Rows() int64 { return s.total }

// MaxRows implements engine.Sink.
func (s *Stream) MaxRows() int { return 0 }

// Columns implements engine.Sink.
func (s *Stream) Columns(columns []engine.Column) {
	if s.hasResults && s.out.Format == CSV {
		s.pending = append(s.pending, "\r\n"...)
	}
	s.pending = s.encoding.startResult(s.pending, s.SQL, columns)
	s.rows, s.inResult, s.hasResults = 0, true, true
}

// Row implements engine.Sink.
func (s *Stream) Row(cells []engine.Cell) bool {
	if s.pending = s.encoding.row(s.pending, cells); len(s.pending) >= streamBytes {
		s.flush()
	}
	s.rows++
	if s.total++; s.Progress != nil {
		s.Progress(s.total)
	}
	return s.err == nil
}

// Inserted implements engine.Sink. The formats have no place for an id.
func (s *Stream) Inserted(string) {}

// Done implements engine.Sink.
func (s *Stream) Done(int64) {
	if s.inResult {
		s.pending, s.inResult = s.encoding.endResult(s.pending, s.rows), false
	}
}

// Finish writes the rest. The notices say where the output differs from the results.
func (s *Stream) Finish() ([]engine.Notice, error) {
	s.pending = s.encoding.endFile(s.pending)
	s.flush()
	return s.encoding.notices(), s.err
}

func (s *Stream) flush() {
	if s.err == nil {
		_, s.err = s.out.Write(s.pending)
	}
	s.pending, s.hasOutput = s.pending[:0], true
}
