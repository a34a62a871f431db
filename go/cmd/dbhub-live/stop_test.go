package main

import (
	"fmt"
	"strconv"
	"syscall"
	"testing"

	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/testdb"
)

// slow runs for far longer than any test waits. On MySQL it is not SLEEP, which notices a closed socket by itself.
// On SQLite it is slow after its first row.
var slow = per{
	postgres: "SELECT pg_sleep(600) AS slow",
	mysql:    "SELECT BENCHMARK(1000000000000, SHA2('x', 256)) AS slow",
	sqlite:   "SELECT 1 AS slow FROM flags UNION ALL SELECT count(*) FROM (" + endless[sqlite] + ")",
}

// running counts the statements on the server whose text holds the marker.
func running(t *testing.T, db *testdb.Database, marker string) int {
	t.Helper()
	query := per{
		postgres: "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND state = 'active' " +
			"AND pid <> pg_backend_pid() AND query LIKE '%%%s%%'",
		mysql: "SELECT count(*) FROM information_schema.processlist WHERE db = DATABASE() AND id <> CONNECTION_ID() " +
			"AND info LIKE '%%%s%%'",
		sqlite: "SELECT 0 -- %s",
	}.of(db)
	count, err := strconv.Atoi(db.Native(t, fmt.Sprintf(query, marker)))
	must(t, err)
	return count
}

// isBusy reports whether a slow statement runs. SQLite shows that by the lock on its file.
func isBusy(t *testing.T, db *testdb.Database) bool {
	t.Helper()
	if db.Target.Engine == sqlite {
		return db.Fails(".timeout 0\nBEGIN EXCLUSIVE; ROLLBACK;")
	}
	return running(t, db, "AS slow") > 0
}

func TestGivingUpStopsTheQueryOnTheServer(t *testing.T) {
	t.Parallel()
	ways := map[string]func(c *client, id int){
		"cancel": func(c *client, id int) {
			c.cancel(id)
		},
		"closed stdin": func(c *client, _ int) { must(c.t, c.stdin.Close()) },
		"SIGTERM":      func(c *client, _ int) { must(c.t, c.process.Process.Signal(syscall.SIGTERM)) },
	}
	testdb.Each(t, testdb.Engines, func(t *testing.T, db *testdb.Database) {
		for way, giveUp := range ways {
			for kind, sql := range map[string]string{"read": slow.of(db), "write": "DELETE FROM items; " + slow.of(db)} {
				t.Run(way+"/"+kind, func(t *testing.T) {
					u := connected(t, db, source.Write)
					c := u.mcp(nil)
					id := c.begin("dbhub_execute_sql", object{"source": "db", "sql": sql})
					eventually(t, "the query starts", func() bool { return isBusy(t, db) })
					giveUp(c, id)
					eventually(t, "the query stops", func() bool { return !isBusy(t, db) })
					eventually(t, "the call is logged", func() bool { return len(u.audit("--outcome", "CANCELLED")) == 1 })
					equal(t, db.Native(t, itemsProbe), itemsAtFirst)
				})
			}
		}
	})
}

func TestAReadThatAnAdministratorStopsIsNotBlamedOnItsSQL(t *testing.T) {
	t.Parallel()
	testdb.Each(t, testdb.Servers, func(t *testing.T, db *testdb.Database) {
		c := connected(t, db, source.ReadOnly).mcp(nil)
		stop := fmt.Sprintf(per{postgres: "SELECT pg_cancel_backend(%s)", mysql: "KILL QUERY %s"}.of(db), c.sessionID(db))
		id := c.begin("dbhub_execute_sql",
			object{"source": "db", "sql": "SELECT sum(n % 2) AS slow FROM (" + endless.of(db) + ") t"})
		eventually(t, "the query starts", func() bool { return isBusy(t, db) })
		eventually(t, "the query stops", func() bool {
			db.Native(t, stop) // PostgreSQL ignores one that comes between two messages
			return !isBusy(t, db)
		})
		c.finish(id).fails("TIMEOUT", per{postgres: "user request", mysql: "interrupted"}.of(db)).lacks("Correct the SQL")
	})
}

func TestTimeoutsAreSetPerConnection(t *testing.T) {
	t.Parallel()
	testdb.Each(t, testdb.Engines, func(t *testing.T, db *testdb.Database) {
		u := connected(t, db, source.Write)
		u.run("", "set", "db", "--read-timeout", "11m").fails("INVALID_INPUT", "1 second to 10 minutes")
		u.run("", "set", "db", "--read-timeout", "1s", "--write-timeout", "2s").ok("read-timeout=1s")
		c := u.mcp(nil)
		c.sql(slow.of(db)).fails("TIMEOUT", "1s")
		equal(t, isBusy(t, db), false)
		c.sql("DELETE FROM items; "+slow.of(db)).fails("TIMEOUT", "2s", "Outcome: rolled back.")
		equal(t, isBusy(t, db), false)
		equal(t, db.Native(t, itemsProbe), itemsAtFirst)
	})
}

func TestTheServerEndsTheQueryAfterSIGKILL(t *testing.T) {
	t.Parallel()
	testdb.Each(t, testdb.Servers, func(t *testing.T, db *testdb.Database) {
		u := connected(t, db, source.ReadOnly)
		u.run("", "set", "db", "--read-timeout", "2s").ok()
		c := u.mcp(nil)
		c.begin("dbhub_execute_sql", object{"source": "db", "sql": slow.of(db)})
		eventually(t, "the query starts", func() bool { return isBusy(t, db) })
		kill(t, c.process)
		eventually(t, "the query stops", func() bool { return !isBusy(t, db) })
	})
}

func TestATighterLimitOfTheAdministratorStands(t *testing.T) {
	// Not parallel: it changes global settings of the shared servers.
	testdb.Each(t, testdb.Servers, func(t *testing.T, db *testdb.Database) {
		u := connected(t, db, source.ReadOnly)
		show := per{postgres: "SHOW statement_timeout", mysql: "SELECT @@max_execution_time",
			mariadb: "SELECT @@max_statement_time"}.of(db)
		u.mcp(nil).sql(show).ok(per{postgres: "61s", mysql: "61000", mariadb: "61"}.of(db))
		set := per{postgres: "ALTER DATABASE " + db.Target.Database + " SET statement_timeout = %d000",
			mysql: "SET GLOBAL max_execution_time = %d000", mariadb: "SET GLOBAL max_statement_time = %d"}.of(db)
		db.Native(t, fmt.Sprintf(set, 37))
		defer db.Native(t, fmt.Sprintf(set, 0))
		u.mcp(nil).sql(show).ok("\n[" + per{postgres: `"37s`, mysql: "37000", mariadb: `"37.0`}.of(db))
	})
}

func TestASQLiteFunctionThatCannotBeInterruptedIsLeftBehind(t *testing.T) {
	t.Parallel()
	u := connected(t, testdb.New(t, sqlite), source.ReadOnly)
	u.run("", "set", "db", "--read-timeout", "1s").ok()
	// The pragma installs a LIKE of its own, which is not made interruptible.
	u.run("", "sql", "db", "PRAGMA case_sensitive_like = on; SELECT hex(zeroblob(9000000)) LIKE '%' || "+
		"hex(zeroblob(20000)) || '1'").
		fails("TIMEOUT", "did not confirm")
}
