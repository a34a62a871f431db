package store

import (
	"errors"
	"io/fs"
	"os"
	"runtime"
	"time"
)

const busyPause = 10 * time.Millisecond

// busyRetries is for Windows, which will neither replace a file that a reader or a virus
// scanner has open, nor open one that is being replaced. Both pass in a moment.
var busyRetries = map[string]int{"windows": 100}[runtime.GOOS]

// whileBusy repeats an attempt that failed. It cannot ask why, since the atomic writer keeps only the cause's text.
func whileBusy(retries int, attempt func() error) error {
	err := attempt()
	for ; retries > 0 && err != nil && !errors.Is(err, fs.ErrNotExist); retries-- {
		time.Sleep(busyPause)
		err = attempt()
	}
	return err
}

func (s Store) read(name string) (data []byte, err error) {
	err = whileBusy(busyRetries, func() (err error) {
		data, err = os.ReadFile(s.path(name))
		return err
	})
	return data, err
}
