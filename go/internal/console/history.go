package console

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/store"
)

const (
	historyLength = 100
	historyLife   = 30 * 24 * time.Hour
	// longestKept leaves out a script that was pasted from a file, and so is kept elsewhere.
	longestKept = 64 << 10
)

// PastSQL is SQL that the person has run, and when they last did.
type PastSQL struct {
	SQL  string    `json:"sql"`
	Time time.Time `json:"time"`
}

// History lists what was run in a source's console, the newest first. With forget, it first removes all of that.
func (c Console) History(ctx context.Context, caller door.Caller, name string, forget bool) (all []PastSQL, err error) {
	_, found, err := c.Registry.Lookup(ctx, caller, name)
	if err != nil {
		return nil, err
	}
	length := historyLength
	if forget {
		length = 0
	}
	if all, err = historyOf(c.Registry.Store, found.Connection).latest(ctx, length); err != nil {
		return nil, errHistory(err)
	}
	return all, nil
}

// ForgetHistory deletes the history of a connection that has been removed, unless a stored one shares it.
func (c Console) ForgetHistory(ctx context.Context, removed source.Connection) error {
	h := historyOf(c.Registry.Store, removed)
	if _, err := os.Stat(h.dir()); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	data, err := h.store.Load()
	shares := func(other store.Entry) bool { return historyOf(h.store, other.Connection).subject == h.subject }
	if err == nil && !slices.ContainsFunc(data.Connections, shares) {
		_, err = h.latest(ctx, 0)
	}
	if err != nil {
		return errHistory(err)
	}
	return nil
}

func errHistory(err error) error {
	return fault.New(fault.StoreError, "the console's history cannot be read or removed: %v", err)
}

// history holds SQL sealed, as logins are, since it may hold a secret. Each text is a file whose name is a keyed hash
// of it. So a text is kept once, and two tabs need no lock.
type history struct {
	store store.Store
	// subject is the workspace and the database, so that the history outlasts a rename.
	subject string
}

func historyOf(s store.Store, c source.Connection) history {
	return history{s, c.Workspace + "\x00" + c.Destination() + "\x00" + c.Database}
}

func (h history) dir() string { return filepath.Join(h.store.Dir, "history") }

// keys gives the seal, and the hash for names. A file's name is the hash of the empty text, and then that of its own.
func (h history) keys(ctx context.Context) (seal cipher.AEAD, name func(sql string) string, err error) {
	sealing, errSealing := h.store.Key(ctx, "history\x00"+h.subject)
	naming, errNaming := h.store.Key(ctx, "history names\x00"+h.subject)
	block, errBlock := aes.NewCipher(sealing)
	if err := errors.Join(errSealing, errNaming, errBlock); err != nil {
		return nil, nil, err
	}
	name = func(sql string) string {
		mac := hmac.New(sha256.New, naming)
		mac.Write([]byte(sql))
		return hex.EncodeToString(mac.Sum(nil)[:12])
	}
	seal, err = cipher.NewGCMWithRandomNonce(block)
	return seal, name, err
}

func (h history) add(ctx context.Context, sql string) error {
	if sql = strings.TrimSpace(sql); sql == "" || len(sql) > longestKept {
		return nil
	}
	seal, name, err := h.keys(ctx)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(h.dir(), 0o700); err != nil {
		return err
	}
	path := filepath.Join(h.dir(), name("")+name(sql))
	if err := os.WriteFile(path, seal.Seal(nil, nil, []byte(sql), nil), 0o600); err != nil {
		return err
	}
	_, err = h.trim(name(""), historyLength)
	return err
}

// latest returns so many texts, and removes the rest.
func (h history) latest(ctx context.Context, length int) (all []PastSQL, err error) {
	seal, name, err := h.keys(ctx)
	if err != nil {
		return nil, err
	}
	files, err := h.trim(name(""), length)
	for _, file := range files {
		// One that does not open is being written by another tab, or has been removed by one.
		sealed, _ := os.ReadFile(filepath.Join(h.dir(), file.Name()))
		if sql, err := seal.Open(nil, nil, sealed, nil); err == nil {
			all = append(all, PastSQL{string(sql), file.ModTime()})
		}
	}
	return all, err
}

// trim keeps the newest files that start with a prefix. It also removes the expired ones of every other database,
// whose connection may be gone.
func (h history) trim(prefix string, length int) (kept []fs.FileInfo, err error) {
	remove := func(file fs.FileInfo) {
		if failure := os.Remove(filepath.Join(h.dir(), file.Name())); !errors.Is(failure, fs.ErrNotExist) {
			err = errors.Join(err, failure)
		}
	}
	entries, _ := os.ReadDir(h.dir())
	for _, entry := range entries {
		switch file, failure := entry.Info(); {
		case failure != nil:
		case time.Since(file.ModTime()) > historyLife:
			remove(file)
		case strings.HasPrefix(file.Name(), prefix):
			kept = append(kept, file)
		}
	}
	slices.SortFunc(kept, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	length = min(length, len(kept))
	for _, file := range kept[length:] {
		remove(file)
	}
	return kept[:length], err
}
