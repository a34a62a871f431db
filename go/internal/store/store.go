// Package store keeps the user's connections in one file, with their logins sealed.
package store

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
)

const (
	formatVersion = 1

	connectionsFile = "connections.json"
	keyFile         = "secret.key"
	lockFile        = "connections.lock"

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
	return filepath.Join(home, "storages", "dsh-dbhub-live"), nil
}

// Entry is a stored connection.
type Entry struct {
	source.Connection
	Sealed []byte `json:"sealed,omitempty"`
}

type document struct {
	Version     int     `json:"version"`
	Connections []Entry `json:"connections"`
}

// Load returns every connection. It takes no lock, since the file is only ever replaced whole.
func (s Store) Load() ([]Entry, error) {
	path := s.path(connectionsFile)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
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
	var doc document
	err = decoder.Decode(&doc)
	switch {
	case doc.Version > formatVersion:
		return nil, fault.New(fault.StoreError, "%s was written by a newer dsh-dbhub-live and was left as it is. Update the plugin.", path)
	case err == nil && decoder.More():
		err = errors.New("text follows the end")
	case err == nil && doc.Version != formatVersion:
		err = errors.New("no format version")
	}
	if err != nil {
		return nil, fault.New(fault.StoreError, "%s cannot be read (%v) and was left as it is. Repair it, restore it from a backup, or move it away to start afresh.", path, err)
	}
	return doc.Connections, nil
}

// Update replaces the connections by what change makes of them, with no other
// writer in between. If change fails, nothing is written.
func (s Store) Update(ctx context.Context, change func([]Entry) ([]Entry, error)) error {
	return s.locked(ctx, func() error {
		entries, err := s.Load()
		if err != nil {
			return err
		}
		if entries, err = change(entries); err != nil {
			return err
		}
		data, err := json.MarshalIndent(document{Version: formatVersion, Connections: entries}, "", "  ")
		if err != nil {
			return err
		}
		return s.replace(connectionsFile, append(data, '\n'))
	})
}

// locked runs work under a lock that the system releases if the process is killed.
func (s Store) locked(ctx context.Context, work func() error) error {
	if err := os.MkdirAll(s.Dir, 0o700); err != nil {
		return failed(err)
	}
	if err := os.Chmod(s.Dir, 0o700); err != nil {
		return failed(err)
	}
	ctx, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	lock := flock.New(s.path(lockFile))
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		if ctx.Err() != nil {
			return fault.New(fault.StoreError, "another process holds %s. Try again.", lock.Path())
		}
		return failed(err)
	}
	defer lock.Close()
	return work()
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
	if err := atomic.WriteFile(s.path(name), bytes.NewReader(data)); err != nil {
		return failed(err)
	}
	return nil
}

func (s Store) path(name string) string { return filepath.Join(s.Dir, name) }

func failed(err error) error {
	return fault.New(fault.StoreError, "%v. Check the data folder's permissions and free space.", err)
}
