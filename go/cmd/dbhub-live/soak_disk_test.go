//go:build soak && linux

package main

import (
	"errors"
	"os"
	"path/filepath"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"dsh-dbhub-live/internal/testdb"
)

const (
	diskIsFull    = "no space left on device"
	fullnessLasts = 3 * time.Second
)

// smallDisk is a file system of its own, which can be filled without harm to the machine.
type smallDisk struct {
	t   *testing.T
	dir string
	// changes counts each filling and each emptying, so it is odd while the disk is full.
	changes atomic.Int64
}

func mountDisk(t *testing.T, dir string) *smallDisk {
	t.Helper()
	must(t, os.MkdirAll(dir, 0o700))
	must(t, syscall.Mount("soak", dir, "tmpfs", 0, "size=96m,mode=700"))
	t.Cleanup(func() { must(t, syscall.Unmount(dir, syscall.MNT_DETACH)) })
	return &smallDisk{t: t, dir: dir}
}

// takeIn moves a SQLite database onto the disk.
func (d *smallDisk) takeIn(db *testdb.Database) {
	moved := filepath.Join(d.dir, "soaked.db")
	db.Native(d.t, "VACUUM INTO '"+moved+"'")
	db.Target.Database, db.Client[len(db.Client)-1] = moved, moved
}

// fill keeps the disk nearly or wholly full for a while, so that writes fail at every step of a call.
func (d *smallDisk) fill() {
	d.changes.Add(1)
	defer d.changes.Add(1)
	filler, err := os.Create(filepath.Join(d.dir, "filler"))
	must(d.t, err)
	for until := time.Now().Add(fullnessLasts); time.Now().Before(until); time.Sleep(100 * time.Millisecond) {
		for err = nil; err == nil; {
			_, err = filler.Write(make([]byte, 1<<20))
		}
		equal(d.t, errors.Is(err, syscall.ENOSPC), true)
	}
	must(d.t, errors.Join(filler.Close(), os.Remove(filler.Name())))
}

// watch returns a function that says whether the disk has been full at any moment since.
func (d *smallDisk) watch() (wasFull func() bool) {
	before := d.changes.Load()
	return func() bool { return before%2 == 1 || d.changes.Load() != before }
}
