// Package tempfile makes files that go when they are closed, and so do not outlive even a process that is killed.
package tempfile

import (
	"crypto/rand"
	"os"
	"path/filepath"
)

// New returns an empty file for reading and writing.
func New() (*os.File, error) {
	return create(filepath.Join(os.TempDir(), "dbhub-live-"+rand.Text()), os.O_RDWR|os.O_CREATE|os.O_EXCL)
}
