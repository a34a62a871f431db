// Package audit keeps one JSON line for each call, in files of bounded size.
package audit

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"dsh-dbhub-live/internal/fault"

	"github.com/gofrs/flock"
)

const (
	maxFileBytes = 4 << 20
	files        = 4
	lockWait     = 2 * time.Second
	// outcomeBytes is room for an entry to grow by when its outcome is known.
	outcomeBytes = 96
)

// Entry is one call. It never holds a secret, a parameter's value or a row.
type Entry struct {
	Time       time.Time `json:"time"`
	Source     string    `json:"source"`
	Origin     string    `json:"origin"`
	Statement  string    `json:"statement"`
	Kind       string    `json:"kind,omitempty"`
	Decision   string    `json:"decision"`
	DurationMS int64     `json:"durationMs"`
	Rows       int64     `json:"rows"`
	// Outcome is "ok" or an error's code.
	Outcome     string `json:"outcome"`
	Transaction string `json:"transaction,omitempty"`
	// RenamedTo is the handle that the call gave the connection.
	RenamedTo string `json:"renamedTo,omitempty"`
	// Latest is the connection's handle after every later rename. Recent works it out.
	Latest string `json:"-"`
}

// renames maps a connection's earlier handles to its latest.
type renames map[string]string

// follow fills in the entry's Latest. It must be given every entry, newest first.
func (r renames) follow(entry Entry) Entry {
	if entry.RenamedTo != "" && entry.Outcome == "ok" {
		r[entry.Source] = cmp.Or(r[entry.RenamedTo], entry.RenamedTo)
	}
	entry.Latest = cmp.Or(r[entry.Source], entry.Source)
	return entry
}

// HasOutcome takes ok, error, an error's code, or nothing for any.
func (e Entry) HasOutcome(wanted string) bool {
	return wanted == "" || strings.EqualFold(e.Outcome, wanted) || wanted == "error" && e.Outcome != "ok"
}

// Log is the audit log in a data folder. Any number of processes may share it.
type Log struct{ Dir string }

// Append adds an entry.
func (l Log) Append(entry Entry) error {
	line, err := l.add(entry, 0)
	if err != nil {
		return err
	}
	return line.file.Close()
}

// Line is an entry on disk that awaits its outcome.
type Line struct {
	log    Log
	file   *os.File
	offset int64
	length int
}

// Reserve durably adds an entry with room for its outcome. So a write is on record
// before it runs, even if the process is then killed or the disk fills.
func (l Log) Reserve(entry Entry) (*Line, error) {
	line, err := l.add(entry, outcomeBytes)
	if err != nil {
		return nil, err
	}
	if err := line.file.Sync(); err != nil {
		return nil, errors.Join(err, line.file.Close())
	}
	return line, nil
}

// Complete overwrites the line with the finished entry.
func (l *Line) Complete(entry Entry) error {
	defer l.file.Close()
	text := encode(entry)
	if len(text) > l.length {
		return fault.New(fault.Internal, "the entry has outgrown its line")
	}
	return l.log.locked(func() error {
		_, err := l.file.WriteAt(append(text, padding(l.length-len(text))...), l.offset)
		return err
	})
}

func (l Log) add(entry Entry, room int) (*Line, error) {
	text := append(encode(entry), padding(room)...)
	line := &Line{log: l, length: len(text)}
	err := l.locked(func() (err error) {
		var size int64
		if line.file, size, err = l.open(); err == nil && size >= maxFileBytes {
			_ = line.file.Close()
			l.rotate()
			line.file, size, err = l.open()
		}
		if err != nil {
			return err
		}
		if line.offset, err = appendLine(line.file, size, text); err != nil {
			return errors.Join(err, line.file.Close())
		}
		return nil
	})
	return line, err
}

// open returns the newest file.
func (l Log) open() (file *os.File, size int64, err error) {
	if file, err = os.OpenFile(l.path(0), os.O_RDWR|os.O_CREATE, 0o600); err != nil {
		return nil, 0, err
	}
	if size, err = file.Seek(0, io.SeekEnd); err != nil {
		return nil, 0, errors.Join(err, file.Close())
	}
	return file, size, nil
}

// appendLine adds a whole line or nothing, and returns where it starts.
func appendLine(file *os.File, size int64, text []byte) (int64, error) {
	line, start, last := slices.Concat(text, []byte{'\n'}), size, []byte{'\n'}
	if _, _ = file.ReadAt(last, start-1); last[0] != '\n' {
		line, start = append([]byte{'\n'}, line...), start+1 // a crash tore the last line
	}
	if _, err := file.WriteAt(line, size); err != nil {
		return 0, errors.Join(err, file.Truncate(size))
	}
	return start, nil
}

// rotate may fail on Windows while a file is open. The next entry tries again.
func (l Log) rotate() {
	leaving := l.path(0) + ".rotating"
	if os.Rename(l.path(0), leaving) != nil {
		return
	}
	for age := files - 1; age > 1; age-- {
		_ = os.Rename(l.path(age-1), l.path(age))
	}
	_ = os.Rename(leaving, l.path(1))
}

// Recent returns up to limit entries that pass the filter, newest first. Damaged lines are passed over.
func (l Log) Recent(keep func(Entry) bool, limit int) ([]Entry, error) {
	var contents [][]byte
	err := l.locked(func() error {
		for age := range files {
			content, err := os.ReadFile(l.path(age))
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
			contents = append(contents, content)
		}
		return nil
	})
	if err != nil {
		return nil, fault.New(fault.StoreError,
			"the audit log cannot be read: %v. Check the data folder's permissions.", err)
	}
	entries, renamed := []Entry{}, renames{}
	for _, content := range contents {
		for len(content) > 0 && len(entries) < limit {
			start := bytes.LastIndexByte(content[:len(content)-1], '\n') + 1
			var entry Entry
			if json.Unmarshal(content[start:], &entry) == nil {
				if entry = renamed.follow(entry); keep(entry) {
					entries = append(entries, entry)
				}
			}
			content = content[:start]
		}
	}
	return entries, nil
}

func (l Log) locked(work func() error) error {
	if err := os.MkdirAll(l.Dir, 0o700); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	lock := flock.New(filepath.Join(l.Dir, "audit.lock"))
	if _, err := lock.TryLockContext(ctx, time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	return work()
}

func (l Log) path(age int) string {
	if age == 0 {
		return filepath.Join(l.Dir, "audit.jsonl")
	}
	return filepath.Join(l.Dir, fmt.Sprintf("audit.%d.jsonl", age))
}

func encode(entry Entry) []byte {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(entry)
	return bytes.TrimSuffix(line.Bytes(), []byte("\n"))
}

func padding(length int) []byte { return bytes.Repeat([]byte(" "), length) }
