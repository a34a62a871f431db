package audit

import (
	"os"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
)

// testdata/v1 is a log that the first release wrote. It is never rewritten: every later release must read it.
func TestTheFirstReleasesLogIsReadWholeAndContinued(t *testing.T) {
	t.Parallel()
	log := Log{Dir: t.TempDir()}
	assert.NilError(t, os.CopyFS(log.Dir, os.DirFS("testdata/v1")))
	written, err := os.ReadFile(log.path(0))
	assert.NilError(t, err)
	added := Entry{Source: "later", Outcome: "ok"}
	assert.NilError(t, log.Append(added))

	entries, err := log.Recent(func(Entry) bool { return true }, 100)
	assert.NilError(t, err)
	var got, want []string
	for _, entry := range slices.Backward(entries) {
		got = append(got, string(encode(entry)))
	}
	for line := range strings.Lines(string(written) + string(encode(added))) {
		want = append(want, strings.TrimSpace(line))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}
