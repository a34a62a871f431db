package audit

import (
	"encoding/json"
	"os"
	"strings"
	"sync"
	"testing"

	"gotest.tools/v3/assert"
)

func all(Entry) bool { return true }

// Each append opens the lock and the file anew, so goroutines contend as processes do.
func TestConcurrentWritersLeaveWholeLinesAcrossARotation(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("it syncs hundreds of lines to disk")
	}
	const writers, each = 8, 50
	log := Log{Dir: t.TempDir()}
	var writing sync.WaitGroup
	for range writers {
		writing.Go(func() {
			for i := range each {
				entry := Entry{Statement: strings.Repeat("好\n", 4000)}
				line, err := log.Reserve(entry)
				if entry.Outcome, entry.Rows = "ok", int64(i); err != nil || line.Complete(entry) != nil {
					t.Error(err)
				}
			}
		})
	}
	writing.Wait()

	lines := 0
	for age := range 2 {
		content, err := os.ReadFile(log.path(age))
		assert.NilError(t, err)
		for line := range strings.Lines(string(content)) {
			var entry Entry
			assert.NilError(t, json.Unmarshal([]byte(line), &entry))
			if entry.Outcome == "ok" {
				lines++
			}
		}
	}
	if lines != writers*each {
		t.Errorf("%d lines are complete", lines)
	}
}

func TestTheLogIsCappedAndKeepsTheNewest(t *testing.T) {
	t.Parallel()
	log := Log{Dir: t.TempDir()}
	if testing.Short() {
		t.Skip("it writes 30 MB")
	}
	const entries = 30
	for i := range entries {
		assert.NilError(t, log.Append(Entry{Rows: int64(i), Statement: strings.Repeat("x", maxFileBytes/4)}))
	}
	kept, err := log.Recent(all, entries)
	assert.NilError(t, err)
	if len(kept) <= 4*(files-1) || len(kept) > 4*files {
		t.Errorf("%d entries are kept", len(kept))
	}
	for age, entry := range kept {
		if entry.Rows != int64(entries-1-age) {
			t.Errorf("entry %d is number %d", age, entry.Rows)
		}
	}
}

func TestATornLineSpoilsNoOther(t *testing.T) {
	t.Parallel()
	log := Log{Dir: t.TempDir()}
	assert.NilError(t, os.WriteFile(log.path(0), []byte(`{"rows":1}`+"\n"+`{"ro`), 0o600))
	line, err := log.Reserve(Entry{})
	assert.NilError(t, err)
	assert.NilError(t, line.Complete(Entry{
		Rows: 1 << 62, DurationMS: 600_000, Outcome: "TRANSACTION_LEFT_OPEN", Transaction: "partly committed",
	}))
	if kept, _ := log.Recent(all, 9); len(kept) != 2 || kept[0].Rows != 1<<62 || kept[1].Rows != 1 {
		t.Errorf("got %+v", kept)
	}
}
