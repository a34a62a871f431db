// Package export streams whole results to new files.
package export

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/render"
	"dsh-dbhub-live/internal/result"
)

const flushBytes = 256 << 10

// Format is a kind of file.
type Format string

// The formats. CSV and XLSX take a file for each result set, and JSON one for the call.
const (
	CSV  Format = "csv"
	JSON Format = "json"
	XLSX Format = "xlsx"
)

// IsKnown reports whether an export can have the format.
func (f Format) IsKnown() bool { return f == CSV || f == JSON || f == XLSX }

// encoding writes one format. A method that takes out appends to it.
type encoding interface {
	startFile(out []byte) []byte
	startResult(out []byte, sql string, columns []engine.Column) []byte
	row(out []byte, cells []engine.Cell) []byte
	endResult(out []byte, rows int64) []byte
	endFile(out []byte) []byte
	// notices say where the files differ from the results.
	notices() []engine.Notice
	// err says why the format cannot hold the results, if it cannot.
	err() error
}

func header(columns []engine.Column) []engine.Cell {
	cells := make([]engine.Cell, len(columns))
	for i, column := range columns {
		cells[i] = engine.Cell{Kind: engine.Text, Data: []byte(column.Name)}
	}
	return cells
}

// Writer is the engine.Sink of an export. It also shows the first rows to a preview.
type Writer struct {
	// SQL is the statement that the next results belong to.
	SQL string
	// Progress, if set, hears how many rows have been written.
	Progress func(rows int64)

	preview  engine.Sink
	encoding encoding
	format   Format
	stem     string

	file                 *os.File
	pending              []byte
	paths                []string
	locks                []*flock.Flock
	results              []result.File
	inResult, previewing bool
	holdsText            []bool
	// total counts rows, and hexed the cells of columns for text that hold other bytes.
	total, hexed int64
	err          error
}

// New returns a writer whose files are named for the handle and the time.
// It first removes what killed exports left in the folder.
func New(dir, handle string, format Format, preview engine.Sink) *Writer {
	removeAbandoned(dir)
	now := time.Now().UTC()
	stem := filepath.Join(dir, handle+now.Format("-20060102-150405"))
	w := &Writer{preview: preview, format: format, encoding: &csvEncoding{}, stem: stem}
	switch format {
	case JSON:
		w.encoding = &jsonEncoding{handle: handle, time: now}
	case XLSX:
		w.encoding = &xlsxEncoding{time: now}
	}
	return w
}

// Err is the first failure to write. The writer takes no more rows after it.
func (w *Writer) Err() error { return w.err }

// MaxRows implements engine.Sink.
func (w *Writer) MaxRows() int { return 0 }

// Columns implements engine.Sink.
func (w *Writer) Columns(columns []engine.Column) {
	if w.format != JSON {
		w.closeFile()
	}
	if w.file == nil && w.err == nil {
		w.err = w.openFile()
	}
	if w.err != nil {
		return
	}
	w.pending = w.encoding.startResult(w.pending, w.SQL, columns)
	w.holdsText = textColumns(columns)
	for i, column := range columns {
		w.holdsText[i] = w.holdsText[i] && column.Prefers == engine.OtherClass // or such bytes are a misfit
	}
	w.results = append(w.results, result.File{Path: w.paths[len(w.paths)-1]})
	w.inResult, w.previewing = true, true
	w.preview.Columns(columns)
}

// Row implements engine.Sink.
func (w *Writer) Row(cells []engine.Cell) bool {
	if w.err != nil {
		return false
	}
	w.previewing = w.previewing && w.preview.Row(cells)
	w.results[len(w.results)-1].Rows++
	if w.total++; w.Progress != nil {
		w.Progress(w.total)
	}
	if w.pending = w.encoding.row(w.pending, cells); len(w.pending) >= flushBytes {
		w.flush()
	}
	for i, cell := range cells {
		if w.holdsText[i] && render.IsBinary(cell) {
			w.hexed++
		}
	}
	w.err = cmp.Or(w.err, w.encoding.err())
	return true
}

// Inserted implements engine.Sink. A read inserts nothing.
func (w *Writer) Inserted(string) {}

// Done implements engine.Sink.
func (w *Writer) Done(affected int64) {
	if w.inResult {
		w.pending, w.inResult = w.encoding.endResult(w.pending, w.results[len(w.results)-1].Rows), false
	}
	w.preview.Done(affected)
}

// Notice implements engine.Sink.
func (w *Writer) Notice(notice engine.Notice) { w.preview.Notice(notice) }

// Finish gives the files their names, all of them or none.
func (w *Writer) Finish() ([]result.File, error) {
	w.closeFile()
	for i := 0; i < len(w.paths) && w.err == nil; i++ {
		if w.err = os.Rename(w.paths[i]+unfinished, w.paths[i]); w.err != nil {
			for _, path := range w.paths[:i] {
				_ = os.Remove(path)
			}
		}
	}
	if w.err == nil {
		w.paths = nil
		for _, notice := range w.encoding.notices() {
			w.preview.Notice(notice)
		}
		if w.hexed > 0 {
			w.preview.Notice(engine.Notice{Code: "bytesAsText", Text: phrase.New("columns for text hold other bytes in %s. "+
				"The export has those in hex, which a load into such a column takes for text.", phrase.Count(w.hexed, "cell"))})
		}
	}
	return w.results, w.err
}

// Discard ends every export. It removes whatever Finish has not named.
func (w *Writer) Discard() {
	if w.file != nil {
		_ = w.file.Close()
	}
	for _, path := range w.paths {
		_ = os.Remove(path + unfinished)
	}
	for _, lock := range w.locks {
		release(lock)
	}
}

// openFile takes the first free number. Whoever holds the unfinished name owns the finished one.
func (w *Writer) openFile() (err error) {
	if err := os.MkdirAll(filepath.Dir(w.stem), 0o700); err != nil {
		return err
	}
	for n := len(w.paths) + 1; ; n++ {
		path := fmt.Sprintf("%s-%d.%s", w.stem, n, w.format)
		file, err := os.OpenFile(path+unfinished, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if errors.Is(err, fs.ErrExist) {
			continue
		} else if err != nil {
			return err
		}
		if _, err := os.Lstat(path); err != nil {
			w.file, w.paths, w.locks = file, append(w.paths, path), append(w.locks, claim(file.Name()))
			_, err := file.Write(w.encoding.startFile(nil))
			return err
		}
		if err := errors.Join(file.Close(), os.Remove(file.Name())); err != nil {
			return err
		}
	}
}

func (w *Writer) flush() {
	_, err := w.file.Write(w.pending)
	w.pending, w.err = w.pending[:0], cmp.Or(w.err, err)
}

func (w *Writer) closeFile() {
	if w.file == nil {
		return
	}
	w.pending = w.encoding.endFile(w.pending)
	w.flush()
	w.file, w.err = nil, cmp.Or(w.err, w.file.Sync(), w.file.Close())
}
