package sqlite

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/statement"
)

func guarded(t *testing.T, protected string) engine.Conn {
	t.Helper()
	c := open(t, file(t, "CREATE TABLE own (a)"))
	c.(engine.FileGuard).Protect(func(path string) bool {
		a, _ := os.Stat(path)
		b, _ := os.Stat(protected)
		return os.SameFile(a, b)
	})
	return c
}

func TestAProtectedFileCanOnlyBeRead(t *testing.T) {
	t.Parallel()
	for _, mode := range []string{"delete", "wal"} {
		path := file(t, "PRAGMA journal_mode = "+mode+"; CREATE TABLE t (a); CREATE INDEX i ON t (a); "+
			"INSERT INTO t VALUES (7)")
		link := filepath.Join(t.TempDir(), "a #link?.db")
		names := []string{"'" + path + "'", ":path", "'' || :path", "'" + fileURI(path, "mode=rw") + "'"}
		if os.Link(path, link) == nil {
			names = append(names, "'"+link+"'")
		}
		before, err := os.ReadFile(path)
		assert.NilError(t, err)
		for _, name := range names {
			c := guarded(t, path)
			var params statement.Params
			if strings.HasSuffix(name, ":path") {
				params = statement.Params{"path": path}
			}
			attach, err := c.Dialect().Parse("ATTACH "+name+` AS "o x"`, params)
			assert.NilError(t, err)
			_, err = c.Exec(t.Context(), attach[0], &engine.Table{})
			assert.NilError(t, err)
			for _, sql := range []string{
				"DELETE FROM t", "INSERT INTO t VALUES (1)", "DROP TABLE t", "ALTER TABLE t ADD b", `CREATE TABLE "o x".n (a)`,
				`VACUUM "o x"`, `PRAGMA "o x".user_version = 5`, `ANALYZE "o x"`, "REINDEX i",
			} {
				if _, err := write(t, c, sql); !fault.Is(err, fault.ReadOnlyViolation) {
					t.Errorf("%s, attached by %s: %s gave %v", mode, name, sql, err)
				}
			}
			// These may do nothing instead of failing.
			for _, sql := range []string{"PRAGMA journal_mode = truncate", "PRAGMA journal_mode = wal",
				"PRAGMA wal_checkpoint"} {
				_, _ = write(t, c, sql)
			}
			assert.NilError(t, c.Begin(t.Context()))
			shell(t, path, "BEGIN IMMEDIATE; ROLLBACK")
			copied, err := write(t, c, "INSERT INTO own SELECT a FROM t RETURNING a")
			assert.NilError(t, err)
			assert.Equal(t, copied, "7")
			assert.NilError(t, c.Commit(t.Context()))
			c.Close()
			if after, _ := os.ReadFile(path); !bytes.Equal(after, before) {
				t.Fatalf("%s, attached by %s: the file changed", mode, name)
			}
		}
	}
}

func TestVacuumDoesNotFillAProtectedFile(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "empty.db")
	assert.NilError(t, os.WriteFile(path, nil, 0o600))
	c := guarded(t, path)
	for _, name := range []string{path, fileURI(path, "mode=rw"), path + "-wal"} {
		if _, err := write(t, c, "VACUUM INTO '"+name+"'"); !fault.Is(err, fault.ReadOnlyViolation) {
			t.Errorf("%s: %v", name, err)
		}
	}
	assert.Equal(t, shell(t, path, "SELECT count(*) FROM sqlite_schema"), "0")

	for _, sql := range []string{"VACUUM", "VACUUM INTO '" + path + ".copy'", "ATTACH '" + path + ".copy' AS o",
		"INSERT INTO o.own VALUES (1)"} {
		_, err := write(t, c, sql)
		assert.NilError(t, err)
	}
	assert.Equal(t, shell(t, path+".copy", "SELECT * FROM own"), "1")
}
