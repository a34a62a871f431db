package store

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"
)

func TestARunningProcessSeesAnEditThatKeepsTheSizeAndTheTime(t *testing.T) {
	t.Parallel()
	s, content := copyOf(t, "v1")
	path, longAgo := s.path(connectionsFile), time.Now().Add(-time.Hour)
	for _, port := range []int{5432, 6543} {
		assert.NilError(t, os.WriteFile(path, []byte(strings.Replace(content, "5432", fmt.Sprint(port), 1)), 0o600))
		assert.NilError(t, os.Chtimes(path, longAgo, longAgo))
		data, err := s.Load()
		assert.NilError(t, err)
		assert.Equal(t, data.Connections[0].Port, port)
	}
}

func TestARunningProcessNoticesAKeyThatWasRemoved(t *testing.T) {
	t.Parallel()
	s, _ := copyOf(t, "v1")
	data, err := s.Load()
	assert.NilError(t, err)
	_, _, err = s.Unseal(data.Connections[0])
	assert.NilError(t, err)
	assert.NilError(t, os.Remove(s.path(keyFile)))
	_, _, err = s.Unseal(data.Connections[0])
	assert.ErrorContains(t, err, "STORE_ERROR: the key that seals passwords cannot be read")
}

// BenchmarkWarmLoad is what a call in a running process asks of the store: the connections, and one login.
func BenchmarkWarmLoad(b *testing.B) {
	for _, count := range []int{1, 500} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			s, entry := Store{Dir: b.TempDir()}, Entry{Connection: v1Connection}
			assert.NilError(b, s.Seal(b.Context(), &entry, v1Login))
			assert.NilError(b, s.Update(b.Context(), func(data *Data) error {
				for i := range count {
					entry.Env = fmt.Sprint("env", i)
					data.Connections = append(data.Connections, entry)
				}
				return nil
			}))
			b.ReportAllocs()
			for b.Loop() {
				data, err := s.Load()
				assert.NilError(b, err)
				_, _, err = s.Unseal(data.Connections[0])
				assert.NilError(b, err)
			}
		})
	}
}
