package store

import (
	"io/fs"
	"os"
	"sync"
	"time"
)

// settleTime is the coarsest step in which a file system counts time. A file that is
// younger could be changed again and keep its time.
const settleTime = 2 * time.Second

// snapshots spares a running process from reading unchanged files for every call. Its keys are paths.
var snapshots sync.Map

type snapshot struct {
	info fs.FileInfo
	data []byte
}

// current is read for callers that will not change the result.
func (s Store) current(name string) ([]byte, error) {
	path := s.path(name)
	info, err := os.Stat(path)
	if err != nil || time.Since(info.ModTime()) < settleTime {
		return s.read(name)
	}
	if last, ok := snapshots.Load(path); ok && last.(snapshot).describes(info) {
		return last.(snapshot).data, nil
	}
	data, err := s.read(name)
	// Windows looks up which file it is only at the first comparison.
	if err == nil && os.SameFile(info, info) {
		snapshots.Store(path, snapshot{info, data})
	}
	return data, err
}

func (s snapshot) describes(now fs.FileInfo) bool {
	return os.SameFile(s.info, now) && s.info.ModTime().Equal(now.ModTime()) && s.info.Size() == now.Size() && s.info.Mode() == now.Mode()
}
