package engine_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/testdb"
)

// A built-in is not looked up, so a stored function that answered to its name would go unjudged.
func TestNoBuiltinNameIsFreeForAStoredFunction(t *testing.T) {
	t.Parallel()
	lists, err := filepath.Glob("mysql/builtins/*.txt")
	assert.NilError(t, err)
	var names []string
	for _, list := range lists {
		text, err := os.ReadFile(list)
		assert.NilError(t, err)
		names = append(names, strings.Fields(string(text))...)
	}
	testdb.Each(
		t,
		[]source.Engine{source.MariaDB, source.MySQL, testdb.MySQL57},
		func(t *testing.T, db *testdb.Database) {
			c := direct(t, *db)
			isFree := func(name string) bool {
				err := c.Read(t.Context(), c.parse("SELECT "+name+"(0)"), &transcript{})
				return err != nil && strings.Contains(err.Error(), "(error 1305)")
			}
			assert.Assert(t, len(names) > 0 && isFree("unheard_of"))
			for _, name := range names {
				if c.Dialect().IsBuiltin(name) && isFree(name) {
					t.Errorf("the server looks for a stored function %s", name)
				}
			}
		},
	)
}
