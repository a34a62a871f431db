package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"dsh-dbhub-live/internal/diagnostic"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/testdb"
)

// logDiagnostics turns the diagnostic log on, and returns a function that reads it.
func (u *user) logDiagnostics() (read func() reply) {
	path := filepath.Join(u.t.TempDir(), "diagnostic.log")
	u.env = append(u.env, diagnostic.Variable+"="+path)
	return func() reply {
		text, err := os.ReadFile(path)
		must(u.t, err)
		return reply{t: u.t, text: string(text)}
	}
}

func TestTheDiagnosticLogHoldsNoLoginSQLParameterOrRow(t *testing.T) {
	t.Parallel()
	testdb.Each(t, testdb.Engines, func(t *testing.T, db *testdb.Database) {
		db.Native(t, "CREATE TABLE canary_table (canary_column varchar(20) UNIQUE);"+
			"INSERT INTO canary_table VALUES ('canary_row')")
		u := newUser(t)
		log := u.logDiagnostics()
		u.add("db", db.URL(), "--access", string(source.Write))
		c := u.mcp(nil)
		c.sql("SELECT * FROM canary_table WHERE canary_column <> ?", "params", []string{"canary_parameter"}).
			ok("canary_row")
		c.sql("UPDATE items SET note = 'canary_literal'").ok()
		c.sql("SELECT canary_mistake FROM items").fails("EXECUTION_ERROR", "canary_mistake")
		c.sql("INSERT INTO canary_table SELECT * FROM canary_table").fails("EXECUTION_ERROR", "canary_")
		c.sql("SELECT 1", "canary_argument", 1).fails("INVALID_INPUT")
		c.search("table", "pattern", "canary").ok("canary_table")
		u.run("", "sql", "db", "SELECT * FROM canary_table").ok("canary_row")
		if db.Target.Engine != sqlite {
			stranger := *db
			stranger.Login = source.Login{User: "canary_account", Password: "canary_password"}
			u.add("wrong", stranger.URL(), "--no-test")
			c.sql("SELECT 1", "source", "wrong").fails("AUTH_FAILED")
			log().has("operation=dbhub_execute_sql code=AUTH_FAILED duration=")
		}
		log().lacks("canary", "SELECT", db.Login.User, db.Login.Password).has(
			"call=1 operation=dbhub_execute_sql\n",
			"call=1 operation=dbhub_execute_sql code=ok duration=",
			"call=3 operation=dbhub_execute_sql code=EXECUTION_ERROR duration=")
	})
}

func TestADiagnosticLogThatCannotBeOpenedStopsNothing(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.env = []string{diagnostic.Variable + "=" + filepath.Join(u.workspace, "missing", "log")}
	u.run("", "list").ok("note: there is no diagnostic log")
	output := u.run("", "test", "nope").fails("UNKNOWN_SOURCE").text
	equal(t, strings.Count(output, "no diagnostic log"), 1)
}
