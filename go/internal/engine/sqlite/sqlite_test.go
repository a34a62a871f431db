package sqlite

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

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

// database returns a file that the shell made.
func database(t *testing.T, sql string) string {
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
	lines := make([]string, len(table.Rows))
	for i, row := range table.Rows {
		lines[i] = strings.Join(row, "|")
	}
	return strings.Join(lines, "\n"), err
}

func TestReadsMayUseTransactions(t *testing.T) {
	c := open(t, database(t, "CREATE TABLE t(a)"))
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
	for _, mode := range []string{"delete", "wal"} {
		for _, begin := range []string{"BEGIN IMMEDIATE", "BEGIN EXCLUSIVE"} {
			path := database(t, "PRAGMA journal_mode = "+mode+"; CREATE TABLE t(a)")
			if _, err := read(t, open(t, path), begin); err != nil && !fault.Is(err, fault.ReadOnlyViolation) {
				t.Fatal(err)
			}
			shell(t, path, "BEGIN IMMEDIATE; ROLLBACK")
		}
	}
}
