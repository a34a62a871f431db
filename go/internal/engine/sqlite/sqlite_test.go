package sqlite

import (
	"context"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"dsh-dbhub-live/internal/crash"
	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/statement"
)

// shell runs SQL in the sqlite3 shell, and returns what it prints.
func shell(t *testing.T, path, sql string) string {
	t.Helper()
	command := exec.Command("sqlite3", "-bail", path)
	command.Stdin = strings.NewReader(sql)
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("sqlite3: %v: %s", err, output)
	}
	return strings.TrimSuffix(string(output), "\n")
}

// file returns a database that the shell made.
func file(t *testing.T, sql string) string {
	t.Helper()
	if _, err := exec.LookPath("sqlite3"); err != nil {
		t.Skip("the sqlite3 shell is not installed")
	}
	path := filepath.Join(t.TempDir(), "test.db")
	shell(t, path, "PRAGMA user_version = 1;"+sql)
	return path
}

func open(t *testing.T, path string) engine.Conn {
	t.Helper()
	c, err := Open(t.Context(), source.Target{Engine: source.SQLite, Database: path}, source.Login{}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	return c
}

// read returns the rows as the shell prints them.
func read(t *testing.T, c engine.Conn, sql string) (string, error) {
	t.Helper()
	var table engine.Table
	err := c.Read(t.Context(), &statement.Statement{SQL: sql}, &table)
	return printed(table), err
}

func write(t *testing.T, c engine.Conn, sql string) (string, error) {
	t.Helper()
	script, err := c.Dialect().Parse(sql, nil)
	assert.NilError(t, err)
	var table engine.Table
	_, err = c.Exec(t.Context(), script[0], &table)
	return printed(table), err
}

func printed(table engine.Table) string {
	lines := make([]string, len(table.Rows))
	for i, row := range table.Rows {
		lines[i] = strings.Join(row, "|")
	}
	return strings.Join(lines, "\n")
}

func TestReadsMayUseTransactions(t *testing.T) {
	t.Parallel()
	c := open(t, file(t, "CREATE TABLE t(a)"))
	for _, sql := range []string{"BEGIN", "SAVEPOINT s", "SELECT * FROM t", "ROLLBACK TO s", "RELEASE s"} {
		if _, err := read(t, c, sql); err != nil || c.Reusable() {
			t.Fatalf("%s: error %v, reusable %t", sql, err, c.Reusable())
		}
	}
	if _, err := read(t, c, "COMMIT"); err != nil {
		t.Fatal(err)
	}
}

func TestReadsTakeNoWriteLock(t *testing.T) {
	t.Parallel()
	for _, mode := range []string{"delete", "wal"} {
		for _, begin := range []string{"BEGIN IMMEDIATE", "BEGIN EXCLUSIVE"} {
			path := file(t, "PRAGMA journal_mode = "+mode+"; CREATE TABLE t(a)")
			if _, err := read(t, open(t, path), begin); err != nil && !fault.Is(err, fault.ReadOnlyViolation) {
				t.Fatal(err)
			}
			shell(t, path, "BEGIN IMMEDIATE; ROLLBACK")
		}
	}
}

func TestReadsCannotWrite(t *testing.T) {
	t.Parallel()
	path := file(t, "CREATE TABLE t (a)")
	c := open(t, path)
	for _, sql := range []string{
		"INSERT INTO t VALUES (1)", "CREATE TEMP TABLE n (a)", "CREATE TEMP VIEW v AS SELECT 1", "PRAGMA user_version = 2",
		"VACUUM INTO '" + path + ".copy'", "ATTACH ':memory:' AS o", "ANALYZE",
	} {
		if _, err := read(t, c, sql); !fault.Is(err, fault.ReadOnlyViolation) {
			t.Errorf("%s: %v", sql, err)
		}
	}
}

func TestAnImmutableFileIsNeverWritten(t *testing.T) {
	t.Parallel()
	target := source.Target{Database: file(t, "CREATE TABLE t (a)"), Options: source.Options{Immutable: true}}
	c, err := Open(t.Context(), target, source.Login{}, nil)
	assert.NilError(t, err)
	defer c.Close()
	assert.Assert(t, fault.Is(c.Begin(t.Context()), fault.ReadOnlyViolation))
}

func TestADropIsNeverCommittedUnchecked(t *testing.T) {
	t.Parallel()
	path := file(t, `CREATE TABLE p (id INTEGER PRIMARY KEY); CREATE TABLE c (p REFERENCES p ON DELETE CASCADE);
		INSERT INTO p VALUES (1); INSERT INTO c VALUES (1)`)
	c := open(t, path)
	_, err := write(t, c, "PRAGMA foreign_keys = on")
	assert.NilError(t, err)
	if _, err := write(t, c, "DROP TABLE p"); err == nil {
		t.Error("the drop was committed outside a transaction")
	}
	assert.Equal(t, shell(t, path, "SELECT * FROM p, c"), "1|1")
}

func TestLongCallsGiveWhatTheShellGives(t *testing.T) {
	t.Parallel()
	const sql = `WITH v(a, b) AS (SELECT replace(printf('%.*c', 2500, 'x'), 'x', 'aé') || 'B',
		replace(printf('%.*c', 2000, 'x'), 'x', 'aé') || 'B')
		SELECT instr(a, b), instr(zeroblob(9000), zeroblob(8000)), length(replace(a, b, 1)), a LIKE '%' || lower(b),
			a LIKE '%' || b ESCAPE '!', a GLOB '*' || lower(b), trim(a, b || 'c') = '', replace(a, b, NULL) IS NULL,
			substr(json_array(json_patch(json_object('a', a), json_object('b', b))), 1, 9)
		FROM v`
	for _, encoding := range []string{"UTF-8", "UTF-16be"} {
		path := filepath.Join(filepath.Dir(file(t, "")), "encoded.db")
		shell(t, path, "PRAGMA encoding = '"+encoding+"'; CREATE TABLE t (c)")
		got, err := read(t, open(t, path), sql+" LEFT JOIN t")
		assert.NilError(t, err)
		assert.Equal(t, got, shell(t, path, sql))
	}
}

func TestLikeStillUsesAnIndex(t *testing.T) {
	t.Parallel()
	c := open(t, file(t, "CREATE TABLE t (a TEXT COLLATE NOCASE, b); CREATE INDEX i ON t (a)"))
	plan, err := read(t, c, "EXPLAIN QUERY PLAN SELECT * FROM t WHERE a LIKE 'x%'")
	assert.NilError(t, err)
	assert.Assert(t, strings.Contains(plan, "SEARCH t USING INDEX i"))
}

func TestAStuckWriteSaysThatItKeepsItsLockAndThenLetsGo(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("it waits out the time that a statement has to stop")
	}
	path := file(t, "CREATE TABLE t (a)")
	c := open(t, path).(*conn)
	assert.NilError(t, c.Begin(t.Context()))
	_, err := write(t, c, "INSERT INTO t VALUES (1)")
	assert.NilError(t, err)

	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	ends := make(chan error)
	assert.Assert(t, fault.Is(c.writer.do(ctx, func() error { return <-ends }), fault.SourceUnreachable))
	assert.Equal(t, c.Rollback(t.Context()), engine.ErrStaysLocked)
	c.Close()
	close(ends)
	assert.Equal(t, shell(t, path, ".timeout 20000\nBEGIN EXCLUSIVE; SELECT count(*) FROM t"), "0")
}

type brokenSink struct{ engine.Table }

func (*brokenSink) Row([]engine.Cell) bool { panic("a bug") }

func TestAPanicInTheSinkReachesTheCallerAndNoFurther(t *testing.T) {
	t.Parallel()
	c := open(t, file(t, "CREATE TABLE t (a); INSERT INTO t VALUES (1);"))
	read := func() (err error) {
		defer crash.Recover(&err)
		return c.Read(t.Context(), &statement.Statement{SQL: "SELECT a FROM t"}, &brokenSink{})
	}
	assert.ErrorIs(t, read(), crash.Err)
	assert.NilError(t, crash.Process.Err())
}
