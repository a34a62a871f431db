// Package journal keeps the rows that a call changed, as they were before and after, so that the change can be
// undone. Each call has one sealed file, and doc/undo.md describes its format.
package journal

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/store"
)

// The limits on one call's record, and on all of them.
const (
	MaxRows  = 100_000
	MaxBytes = 64 << 20

	MaxAge        = 7 * 24 * time.Hour
	MaxTotalBytes = 512 << 20
)

// ErrTooLarge means that a call has changed more than a record may hold.
var ErrTooLarge = errors.New("the change is too large to keep")

// Journal is the records of one data folder. Any number of processes may use it at once, since each writes only to
// files of its own.
type Journal struct{ Store store.Store }

// Note says what a record is of.
type Note struct {
	// Statement is the SQL as the audit log shows it.
	Statement string `json:"statement,omitempty"`
	// Undoes is the ID of the change that this one took back, if it is an undo.
	Undoes string `json:"undoes,omitempty"`
}

// Table is a table as it was when its rows were kept.
type Table struct {
	Schema string `json:"schema"`
	Name   string `json:"name"`
	// File is the attached file that it is in, if it is in one.
	File string `json:"file,omitempty"`
	// Identity tells the table from a copy, and from a later table of the same name.
	Identity string         `json:"identity,omitempty"`
	Columns  []engine.Field `json:"columns"`
	// Key holds the places in Columns of those that identify a row.
	Key []int `json:"key"`
}

// Equal reports whether two are the same table with the same columns.
func (t Table) Equal(other Table) bool {
	return t.Schema == other.Schema && t.Name == other.Name && t.File == other.File && t.Identity == other.Identity &&
		slices.Equal(t.Columns, other.Columns) && slices.Equal(t.Key, other.Key)
}

// Rename lets a connection's records follow it to a new handle.
func (j Journal) Rename(from, to string) error {
	if from == to {
		return nil
	}
	if err := j.Remove(to); err != nil {
		return err
	}
	if err := os.Rename(j.folder(from), j.folder(to)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return failed(err)
	}
	return nil
}

// Remove removes all of a connection's records.
func (j Journal) Remove(handle string) error { return failed(os.RemoveAll(j.folder(handle))) }

func (j Journal) root() string { return filepath.Join(j.Store.Dir, "undo") }

// folder hashes the handle, which need not be a name that every file system takes.
func (j Journal) folder(handle string) string {
	sum := sha256.Sum256([]byte(handle))
	return filepath.Join(j.root(), hex.EncodeToString(sum[:10]))
}

// cipher draws each nonce at random, since a rollback writes to the same place again.
func (j Journal) cipher(ctx context.Context) (cipher.AEAD, error) {
	key, err := j.Store.Key(ctx, "undo records")
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

func failed(err error) error {
	if _, isCoded := errors.AsType[*fault.Error](err); err == nil || isCoded {
		return err
	}
	return fault.New(fault.StoreError,
		"the rows kept for undo cannot be reached: %v. Check the data folder's permissions and free space.", err)
}
