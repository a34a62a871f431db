//go:build !windows

package store

import "os"

// makePrivate leaves a folder open to its owner alone.
func makePrivate(dir string) error { return os.Chmod(dir, 0o700) }
