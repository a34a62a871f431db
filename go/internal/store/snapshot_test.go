package store

import (
	"os"
	"strings"
	"testing"
	"time"

	"dsh-dbhub-live/internal/fault"
)

func TestARunningProcessSeesAnEditOfTheSameSize(t *testing.T) {
	now := time.Now()
	longAgo := now.Add(-time.Hour)
	for name, tc := range map[string]struct {
		before, after time.Time
		replaced      bool
	}{
		"in place, later":              {before: longAgo, after: longAgo.Add(time.Second)},
		"in place, in the same tick":   {before: now.Add(time.Minute), after: now.Add(time.Minute)},
		"by a copy that kept its time": {before: longAgo, after: longAgo, replaced: true},
	} {
		t.Run(name, func(t *testing.T) {
			s, content := copyOf(t, "v1")
			path := s.path(connectionsFile)
			must(t, os.Chmod(path, 0o600))
			must(t, os.Chtimes(path, tc.before, tc.before))
			_, err := s.Load()
			must(t, err)

			edited := path
			if tc.replaced {
				edited += ".copy"
			}
			must(t, os.WriteFile(edited, []byte(strings.Replace(content, "5432", "6543", 1)), 0o600))
			must(t, os.Chtimes(edited, tc.after, tc.after))
			must(t, os.Rename(edited, path))
			data, err := s.Load()
			must(t, err)
			if port := data.Connections[0].Port; port != 6543 {
				t.Errorf("the port is still %d", port)
			}
		})
	}
}

func TestARunningProcessNoticesAKeyThatWasRemoved(t *testing.T) {
	s, _ := copyOf(t, "v1")
	longAgo := time.Now().Add(-time.Hour)
	must(t, os.Chtimes(s.path(keyFile), longAgo, longAgo))
	data, err := s.Load()
	must(t, err)
	_, _, err = s.Unseal(data.Connections[0])
	must(t, err)
	must(t, os.Remove(s.path(keyFile)))
	if _, _, err = s.Unseal(data.Connections[0]); !fault.Is(err, fault.StoreError) {
		t.Errorf("got %v", err)
	}
}
