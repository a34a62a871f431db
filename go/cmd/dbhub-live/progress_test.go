package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/testdb"
)

const ctrlC = "\x03"

// awaitProgress reads the next message, which must be a notification of progress.
func (c *client) awaitProgress() {
	c.t.Helper()
	line, err := c.stdout.ReadBytes('\n')
	must(c.t, err)
	var message struct {
		Params struct {
			ProgressToken string
			Progress      int64
		}
	}
	if must(c.t, json.Unmarshal(line, &message)); message.Params.ProgressToken != "p" || message.Params.Progress < 1 {
		c.t.Fatalf("not progress: %s", line)
	}
}

func TestALongExportShowsProgressAndCanBeStopped(t *testing.T) {
	t.Parallel()
	testdb.Each(t, testdb.Engines, func(t *testing.T, db *testdb.Database) {
		u := connected(t, db, source.ReadOnly)
		sql := strings.Replace(endless.of(db), " AS n", " AS slow", 1)
		u.open(u.command("sql", "db", sql, "--export", "csv")).awaits("rows so far: ").types(ctrlC).ends().
			fails("CANCELLED", "No file was kept").lacks("so far")
		u.open(u.inShell(`exec "$@" > /dev/null`, "sh", "sql", "db", sql, "--format", "json")).
			awaits("rows so far: ").types(ctrlC).ends().fails("CANCELLED")

		c := u.mcp(nil)
		c.meta = object{"progressToken": "p"}
		id := c.begin("dbhub_execute_sql", object{"source": "db", "sql": sql, "export": "json"})
		c.awaitProgress()
		c.cancel(id)
		c.finish(id).fails("CANCELLED", "No file was kept")
		equal(t, len(u.exports()), 0)
		eventually(t, "the query stops", func() bool { return !isBusy(t, db) })
	})
}

// neverFilled makes a table t, into which the last of stallingRows never finishes going.
var neverFilled = per{
	postgres: `CREATE TABLE t (n int); CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS
		$$ BEGIN IF NEW.n > 1 THEN PERFORM pg_sleep(600); END IF; RETURN NEW; END $$;
		CREATE TRIGGER stall BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION stall()`,
	mysql: "CREATE TABLE t (n int); CREATE TRIGGER stall BEFORE INSERT ON t FOR EACH ROW " +
		"SET @x = IF(NEW.n > 1, BENCHMARK(1000000000000, SHA2('x', 256)), 0)",
	sqlite: "CREATE TABLE t (n int); CREATE VIEW endless AS " + endless[sqlite] + "; CREATE TRIGGER stall BEFORE INSERT " +
		"ON t WHEN NEW.n > 1 BEGIN SELECT count(*) FROM endless; END",
}

var stallingRows = strings.Repeat("1\n", 1000) + "2\n"

// isLocked reports whether a session still writes to the table t.
func isLocked(db *testdb.Database) bool {
	return db.Fails(per{
		postgres: "BEGIN; LOCK t NOWAIT; ROLLBACK;", mysql: "SET lock_wait_timeout = 1; LOCK TABLES t WRITE;",
		sqlite: ".timeout 0\nBEGIN EXCLUSIVE; ROLLBACK;",
	}.of(db))
}

// stopBothWays stops a load on a terminal and through MCP, each once it has shown progress and begun to write.
func stopBothWays(t *testing.T, db *testdb.Database, u *user, line []string, arguments object) {
	t.Helper()
	check := func(stopped reply) {
		stopped.fails("CANCELLED", "rolled back")
		eventually(t, "the server stops", func() bool { return !isLocked(db) })
		equal(t, db.Native(t, "SELECT count(*) FROM t"), "0")
	}
	s := u.open(u.command(line...)).awaits("rows so far: ")
	eventually(t, "the load starts", func() bool { return isLocked(db) })
	check(s.types(ctrlC).ends())

	c := u.mcp(nil)
	c.meta = object{"progressToken": "p"}
	id := c.begin("dbhub_execute_sql", arguments)
	c.awaitProgress()
	eventually(t, "the load starts", func() bool { return isLocked(db) })
	c.cancel(id)
	check(c.finish(id))
}

func TestALongDumpShowsProgressAndCanBeStopped(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, postgres)
	db.Native(t, neverFilled.of(db))
	script := "COPY t FROM stdin;\n" + stallingRows + `\.`
	stopBothWays(t, db, connected(t, db, source.Write), []string{"sql", "db", script},
		object{"source": "db", "sql": script})
}

func TestALongLoadShowsProgressAndCanBeStopped(t *testing.T) {
	t.Parallel()
	testdb.Each(t, testdb.Engines, func(t *testing.T, db *testdb.Database) {
		db.Native(t, neverFilled.of(db))
		u := connected(t, db, source.Write)
		must(t, os.WriteFile(filepath.Join(u.workspace, "t.csv"), []byte("n\n"+stallingRows), 0o600))
		stopBothWays(t, db, u, []string{"import", "db", "t", "t.csv"}, object{"source": "db", "into": "t", "file": "t.csv"})
	})
}
