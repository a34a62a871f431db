package audit

import (
	"os"
	"slices"
	"strings"
	"testing"
)

// testdata/v1 is a log that the first release wrote. It is never rewritten: every later release must read it.
func TestTheFirstReleasesLogIsReadWholeAndContinued(t *testing.T) {
	log := Log{Dir: t.TempDir()}
	must(t, os.CopyFS(log.Dir, os.DirFS("testdata/v1")))
	written, err := os.ReadFile(log.path(0))
	must(t, err)
	added := Entry{Source: "later", Outcome: "ok"}
	must(t, log.Append(added))

	entries, err := log.Read(func(Entry) bool { return true }, 100)
	must(t, err)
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
