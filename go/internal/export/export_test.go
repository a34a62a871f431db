package export

import (
	"encoding/json"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"dsh-dbhub-live/internal/engine"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestOnlyWhatCouldRunIsAFormula(t *testing.T) {
	data, err := os.ReadFile("testdata/formulas.json")
	must(t, err)
	var cases []struct {
		Cell    string
		Guarded bool
	}
	must(t, json.Unmarshal(data, &cases))
	for _, c := range cases {
		if got := isFormula([]byte(c.Cell)); got != c.Guarded {
			t.Errorf("%q: guarded is %t", c.Cell, got)
		}
	}
}

func TestOnlyAbandonedFilesAreRemoved(t *testing.T) {
	dir := t.TempDir()
	const day = 24 * time.Hour
	files := []struct {
		name, content string
		age           time.Duration
		kept          bool
	}{
		{"killed-20260101-120000-1.csv.partial", "a", 0, false},
		{"killed-20260101-120000-1.csv.partial.lock", "", 0, false},
		{"renamed-20260101-120000-1.csv.partial.lock", "", 0, false},
		{"starting-20260101-120000-1.csv.partial", "", 0, true},
		{"starting-20260101-120000-1.csv.partial.lock", "", 0, true},
		{"lockless-20260101-120000-1.json.partial", "a", time.Minute, true},
		{"lockless-20260101-120000-2.json.partial", "a", day, false},
		{"suspended-20260101-120000-1.csv.partial", "a", day, true},
		{"finished-20260101-120000-1.csv", "a", day, true},
		{"download.csv.partial", "a", day, true},
		{"download.csv.partial.lock", "", day, true},
	}
	for _, file := range files {
		path := filepath.Join(dir, file.name)
		must(t, os.WriteFile(path, []byte(file.content), 0o600))
		must(t, os.Chtimes(path, time.Time{}, time.Now().Add(-file.age)))
	}
	defer release(claim(filepath.Join(dir, "suspended-20260101-120000-1.csv.partial")))

	removeAbandoned(dir)

	for _, file := range files {
		if _, err := os.Stat(filepath.Join(dir, file.name)); (err == nil) != file.kept {
			t.Errorf("%s: kept is %t", file.name, err == nil)
		}
	}
}

func TestExportsAtOnceKeepEachOthersFiles(t *testing.T) {
	const writers, each = 8, 20
	dir := t.TempDir()
	var group sync.WaitGroup
	for range writers {
		group.Go(func() {
			for range each {
				w := New(dir, "db", CSV, &engine.Table{})
				w.Columns(engine.Named("a"))
				w.Done(0)
				if _, err := w.Finish(); err != nil {
					t.Error(err)
				}
				w.Discard()
			}
		})
	}
	group.Wait()
	if entries, _ := os.ReadDir(dir); len(entries) != writers*each {
		t.Errorf("the folder holds %d files", len(entries))
	}
}
