package console

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/golden"

	"dsh-dbhub-live/internal/store"
)

func texts(t *testing.T, h history) (all []string) {
	t.Helper()
	past, err := h.latest(t.Context(), historyLength)
	assert.NilError(t, err)
	for _, entry := range past {
		all = append(all, entry.SQL)
	}
	return all
}

func files(t *testing.T, h history) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(h.dir(), "*"))
	assert.NilError(t, err)
	return paths
}

// age makes every file older.
func age(t *testing.T, h history, by time.Duration) {
	t.Helper()
	for _, path := range files(t, h) {
		info, err := os.Stat(path)
		assert.NilError(t, err)
		assert.NilError(t, os.Chtimes(path, time.Time{}, info.ModTime().Add(-by)))
	}
}

func TestAHistoryHasEachTextOnceTheLatestFirstAndNoneOfAnotherDatabase(t *testing.T) {
	t.Parallel()
	data := store.Store{Dir: t.TempDir()}
	shop, blog := history{data, "shop"}, history{data, "blog"}
	assert.NilError(t, blog.add(t.Context(), "SELECT 0"))
	for _, sql := range []string{"SELECT 'hunter2'", "SELECT 2", " SELECT 'hunter2'\n", " ", strings.Repeat("x", 70_000)} {
		age(t, shop, time.Minute)
		assert.NilError(t, shop.add(t.Context(), sql))
	}
	assert.DeepEqual(t, texts(t, shop), []string{"SELECT 'hunter2'", "SELECT 2"})
	for _, path := range files(t, shop) {
		sealed, err := os.ReadFile(path)
		assert.NilError(t, err)
		assert.Assert(t, !strings.Contains(string(sealed), "SELECT"))
	}

	_, err := shop.latest(t.Context(), 0)
	assert.NilError(t, err)
	assert.Equal(t, len(files(t, shop)), 1)
	assert.DeepEqual(t, texts(t, blog), []string{"SELECT 0"})
}

func TestAHistoryIsBoundedInLengthAndInAge(t *testing.T) {
	t.Parallel()
	data := store.Store{Dir: t.TempDir()}
	shop, blog := history{data, "shop"}, history{data, "blog"}
	for n := range historyLength + 2 {
		assert.NilError(t, shop.add(t.Context(), fmt.Sprint("SELECT ", n)))
	}
	assert.Equal(t, len(files(t, shop)), historyLength)

	age(t, shop, historyLife+time.Minute)
	assert.NilError(t, blog.add(t.Context(), "SELECT 0"))
	assert.Equal(t, len(files(t, shop)), 1)
}

func TestAStoredHistoryOpens(t *testing.T) {
	t.Parallel()
	const fixture, sql = "testdata/v1", "SELECT '生产库'"
	if golden.FlagUpdate() {
		assert.NilError(t, history{store.Store{Dir: fixture}, "shop"}.add(t.Context(), sql))
	}
	data := store.Store{Dir: t.TempDir()}
	assert.NilError(t, os.CopyFS(data.Dir, os.DirFS(fixture)))
	assert.DeepEqual(t, texts(t, history{data, "shop"}), []string{sql})
}
