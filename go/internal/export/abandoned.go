package export

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const (
	// unfinished ends the name of a file until all of the call's files are complete.
	unfinished = ".partial"
	// lockSuffix names the file that is locked in its place, since Windows cannot rename a file that is locked.
	lockSuffix = ".lock"
	// longerThanAnyExport is the age at which a file counts as abandoned when no lock can tell.
	longerThanAnyExport = time.Hour
)

// claim locks a new, empty file until the export or its process ends.
func claim(partial string) *flock.Flock {
	lock := flock.New(partial + lockSuffix)
	if lock.Lock() != nil {
		release(lock) // this file system has no locks, so the file goes by its age
	}
	return lock
}

func release(lock *flock.Flock) {
	_ = lock.Unlock()
	_ = os.Remove(lock.Path())
}

// removeAbandoned removes the unfinished files of exports that were killed. A later export tries again if it fails.
func removeAbandoned(dir string) {
	ours := regexp.MustCompile(`.-\d{8}-\d{6}-\d+\.(csv|json|xlsx)\.partial$`)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if name := strings.TrimSuffix(entry.Name(), lockSuffix); entry.Type().IsRegular() && ours.MatchString(name) {
			removeIfAbandoned(filepath.Join(dir, name))
		}
	}
}

func removeIfAbandoned(partial string) {
	lock := flock.New(partial+lockSuffix, flock.SetFlag(os.O_RDWR))
	free, err := lock.TryLock()
	if !free && err == nil {
		return
	}
	defer func() { _ = lock.Unlock() }()
	switch info, err := os.Lstat(partial); {
	case errors.Is(err, fs.ErrNotExist) && free:
		release(lock)
	case err != nil || !info.Mode().IsRegular():
	// An export writes its first bytes once it has the lock. While the file is empty, it may be about to take it.
	case free && info.Size() > 0, time.Since(info.ModTime()) > longerThanAnyExport:
		_ = os.Remove(partial)
		release(lock)
	}
}
