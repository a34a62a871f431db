// Package store keeps the user's connections in one file, with their logins sealed.
package store

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	syncatomic "sync/atomic"
	"time"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/source"
)

const (
	// formatVersion is what is written. Format 2 lacks a connection's masks, and format 1 its options too.
	// Both are read as they are.
	formatVersion = 3

	connectionsFile = "connections.json"
	keyFile         = "secret.key"

	lockWait = 10 * time.Second
)

// Store is a data folder that any number of processes may use at once.
type Store struct{ Dir string }

// DefaultDir is the plugin's folder in the DSH home.
func DefaultDir() (string, error) {
	home := os.Getenv("DSH_HOME")
	if home == "" {
		userHome, err := os.UserHomeDir()
		if err != nil {
			return "", fault.New(fault.StoreError, "the home folder is unknown. Set DSH_HOME.")
		}
		home = filepath.Join(userHome, ".dsh")
	}
	return filepath.Abs(filepath.Join(home, "storages", "dsh-dbhub-live"))
}

// Entry is a stored connection.
type Entry struct {
	source.Connection
	// Aliases are handles that the connection had in earlier versions.
	Aliases []string `json:"aliases,omitempty"`
	Sealed  []byte   `json:"sealed,omitempty"`
	// Incomplete means that the sealed login still lacks a secret, and cannot be used.
	Incomplete bool `json:"pending,omitempty"`
	// WasDefault means that it was renamed from default, which is also the name of what discovery finds.
	WasDefault bool `json:"wasDefault,omitempty"`
}

// Equal reports whether nothing of the entry has changed.
func (e Entry) Equal(other Entry) bool {
	return e.Connection == other.Connection && bytes.Equal(e.Sealed, other.Sealed)
}

// Data is the content of the file.
type Data struct {
	Version     int                `json:"version"`
	Connections []Entry            `json:"connections"`
	Preferences source.Preferences `json:"preferences,omitzero"`
	Upgrade     *Upgrade           `json:"upgrade,omitempty"`
}

// Upgrade records the import of an earlier version's files.
type Upgrade struct {
	// At is when it began.
	At time.Time `json:"at"`
	// Imported lists the old workspace and environment of each row taken over, so that one deleted since stays deleted.
	Imported [][2]string `json:"imported"`
	Problems []string    `json:"problems,omitempty"`
	// Refs are the imported secrets' names in DSH's credential service, until they are removed there.
	Refs []string `json:"refs,omitempty"`
	// Asked says that the user has decided on the old plaintext, and Remove how.
	Asked  bool `json:"asked,omitempty"`
	Remove bool `json:"remove,omitempty"`
}

// lastLoaded spares a running process from parsing an unchanged file for every call, which takes 4.5 ms with 500
// connections (BenchmarkWarmLoad). The file is still read each time: trusting its size and time would save under
// 0.1 ms more, and could miss an edit.
var lastLoaded syncatomic.Pointer[loaded]

type loaded struct {
	text []byte
	data *Data
}

// Load reads the file. It takes no lock, since the file is only ever replaced whole.
// Callers share the result, and must not change it.
func (s Store) Load() (*Data, error) {
	// Windows ignores the modes with which our files are made. Every call begins here, so the folder is closed in time.
	if runtime.GOOS == "windows" {
		if err := s.makeFolder(); err != nil {
			return nil, err
		}
	}
	text, err := s.read(connectionsFile)
	if last := lastLoaded.Load(); err == nil && last != nil && bytes.Equal(last.text, text) {
		return last.data, nil
	}
	data, errParse := s.parse(text, err)
	if err == nil && errParse == nil {
		lastLoaded.Store(&loaded{text, data})
	}
	return data, errParse
}

// parse takes the outcome of reading the file.
func (s Store) parse(data []byte, err error) (*Data, error) {
	path := s.path(connectionsFile)
	if errors.Is(err, fs.ErrNotExist) {
		return &Data{Version: formatVersion}, nil
	}
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	if err != nil {
		return nil, failed(err)
	}
	// A field that we do not know would be lost at the next write.
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	var doc Data
	err = decoder.Decode(&doc)
	hasBadAccess := func(e Entry) bool { return e.Access == "" || e.Access.Check() != nil }
	var cause phrase.Phrase
	switch {
	case doc.Version > formatVersion:
		return nil, fault.New(fault.StoreError,
			"%s was written by a newer dsh-dbhub-live and was left as it is. Update the plugin.", path)
	case err != nil:
		cause = phrase.Plain(err.Error())
	case decoder.More():
		cause = phrase.New("text follows the end")
	case doc.Version < 1:
		cause = phrase.New("no format version")
	case slices.ContainsFunc(doc.Connections, hasBadAccess):
		cause = phrase.New("a connection's access is not read-only, ask or write")
	default:
		return &doc, nil
	}
	return nil, fault.New(fault.StoreError, "%s cannot be read (%v) and was left as it is. "+
		"Repair it, restore it from a backup, or move it away to start afresh.", path, cause)
}

// Update lets change alter the data, with no other writer in between. If it fails, nothing is written.
func (s Store) Update(ctx context.Context, change func(*Data) error) error {
	return s.locked(ctx, connectionsFile, func() error {
		data, err := s.parse(s.read(connectionsFile))
		if err != nil {
			return err
		}
		before, _ := json.Marshal(data)
		if err := change(data); err != nil {
			return err
		}
		// An earlier release can go on reading its format until there is something to save.
		if after, _ := json.Marshal(data); data.Version < formatVersion && bytes.Equal(before, after) {
			return nil
		}
		data.Version = formatVersion
		text, err := json.MarshalIndent(data, "", "  ")
		if err != nil {
			return err
		}
		return s.replace(connectionsFile, append(text, '\n'))
	})
}

// locked runs work under a file's lock, which the system releases if the process is killed.
func (s Store) locked(ctx context.Context, file string, work func() error) error {
	if err := s.makeFolder(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	lock := flock.New(s.path(file + ".lock"))
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		if ctx.Err() != nil {
			return fault.New(fault.StoreError, "another process holds %s. Try again.", lock.Path())
		}
		return failed(err)
	}
	defer lock.Close()
	return work()
}

func (s Store) makeFolder() error {
	if err := cmp.Or(os.MkdirAll(s.Dir, 0o700), makePrivate(s.Dir)); err != nil {
		return failed(err)
	}
	return nil
}

// replace swaps a file for a complete new one. The caller holds the lock.
func (s Store) replace(name string, data []byte) error {
	// A writer that was killed leaves its temporary file: the name followed by digits.
	files, _ := os.ReadDir(s.Dir)
	for _, file := range files {
		if file.Name() != name && strings.TrimRight(file.Name(), "0123456789") == name {
			_ = os.Remove(s.path(file.Name()))
		}
	}
	write := func() error { return atomic.WriteFile(s.path(name), bytes.NewReader(data)) }
	if err := whileBusy(busyRetries, write); err != nil {
		return failed(err)
	}
	return nil
}

func (s Store) path(name string) string { return filepath.Join(s.Dir, name) }

func failed(err error) error {
	return fault.New(fault.StoreError, "%v. Check the data folder's permissions and free space.", err)
}
