//go:build !windows

package tempfile

import "os"

func create(path string, flags int) (*os.File, error) {
	file, err := os.OpenFile(path, flags, 0o600)
	if err == nil {
		_ = os.Remove(path)
	}
	return file, err
}
