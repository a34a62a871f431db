package main

import (
	"os"
	"testing"

	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/testdb"
)

func TestAttachDoesNotCommitEarlierWork(t *testing.T) {
	t.Parallel()
	own, other := testdb.New(t, sqlite), testdb.New(t, sqlite)
	own.Native(t, "CREATE TABLE t (a); INSERT INTO t VALUES (1), (2)")
	other.Native(t, "CREATE TABLE t (a); INSERT INTO t VALUES (7)")
	c := connected(t, own, source.Write).mcp(nil)
	script := "DELETE FROM t; ATTACH '" + other.Target.Database + "' AS b; "

	c.sql(script+"INSERT INTO t SELECT nope FROM b.t").fails("EXECUTION_ERROR", "Outcome: rolled back")
	equal(t, own.Native(t, "SELECT sum(a) FROM t"), "3")

	c.sql(script + "INSERT INTO t SELECT a FROM b.t; DETACH b").ok("committed")
	equal(t, own.Native(t, "SELECT sum(a) FROM t"), "7")
}

func TestAClosingBackslashGRunsTheStatement(t *testing.T) {
	t.Parallel()
	testdb.Each(t, []source.Engine{sqlite, postgres}, func(t *testing.T, db *testdb.Database) {
		connected(t, db, source.ReadOnly).mcp(nil).sql(`select 7\G`).ok("[7]")
	})
}

func TestTheAuditLogKeepsNoPasswordThatWasSentAsSQL(t *testing.T) {
	t.Parallel()
	u := connected(t, testdb.New(t, sqlite), source.Write)
	for _, sql := range []string{"postgres://a:hunter2@h/d", "a:hunter2@tcp(h)/d", "update items set pw='hunter2'"} {
		u.run("", "sql", "db", sql)
		u.run("", "sql", "nowhere", sql)
	}
	log, err := os.ReadFile(u.dataFile("audit.jsonl"))
	must(t, err)
	reply{t: t, text: string(log)}.has("postgres '***'", "set pw='***'").lacks("hunter2")
}
