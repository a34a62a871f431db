package store

import (
	"errors"
	"io/fs"
	"testing"
)

func TestABusyFileIsTriedAgainWithinALimit(t *testing.T) {
	t.Parallel()
	busy := fs.ErrPermission
	for name, outcomes := range map[string][]error{
		"free":         {nil},
		"freed":        {busy, busy, nil},
		"never freed":  {busy, busy, busy, busy},
		"not existing": {fs.ErrNotExist},
	} {
		attempts := 0
		err := whileBusy(3, func() error {
			attempts++
			return outcomes[attempts-1]
		})
		if attempts != len(outcomes) || !errors.Is(err, outcomes[attempts-1]) {
			t.Errorf("%s: %v after %d attempts", name, err, attempts)
		}
	}
}
