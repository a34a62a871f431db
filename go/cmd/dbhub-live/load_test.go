package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/testdb"
)

func (u *user) save(name, content string) {
	u.t.Helper()
	must(u.t, os.WriteFile(filepath.Join(u.workspace, name), []byte(content), 0o600))
}

// load puts a file into a table of the environment "db".
func (c *client) load(into, file string, more ...any) reply {
	c.t.Helper()
	return c.sql("", append([]any{"into", into, "file", file}, more...)...)
}

// numberedLines returns a header, and the lines that a format makes of 1 to count.
func numberedLines(header, format string, count int) string {
	var text strings.Builder
	text.WriteString(header + "\n")
	for i := 1; i <= count; i++ {
		fmt.Fprintf(&text, format+"\n", i)
	}
	return text.String()
}

var identityKey = per{
	postgres: "int GENERATED ALWAYS AS IDENTITY PRIMARY KEY", mysql: "int AUTO_INCREMENT PRIMARY KEY",
	sqlite: "INTEGER PRIMARY KEY",
}

func TestALoadIsAWriteLikeAnyOther(t *testing.T) {
	eachAtOnce(t, withMySQL57, func(t *testing.T, db *testdb.Database) {
		db.Native(t, "CREATE TABLE people (id "+identityKey.of(db)+`, full_name varchar(20), password varchar(20),
			rank_ int DEFAULT 7, twice int GENERATED ALWAYS AS (rank_ * 2) STORED);`)
		u, dump := connected(t, db, source.Ask), dumper(t, db, "people")
		u.save("people.csv", "Full Name,ID,password,twice\n\"O'Neil, \\ \"\"Al\"\"\",0,hunter2-one,1\n张三,41,,1\n")
		before, c := dump(), u.mcp(always("accept"))

		shown := []string{"Inserts 2 rows into people", "people.csv", "Full Name → full_name", "It can be undone",
			`id = 41, full_name = "张三"`, `password = "[masked:`, "Left to the server: rank_, twice."}
		c.load("people", "people.csv", "dryRun", true).ok(shown...).lacks("hunter2")
		u.mcp(nil).load("people", "people.csv").fails("APPROVAL_UNAVAILABLE")
		u.mcp(always("decline")).load("people", "people.csv").fails("APPROVAL_DENIED")
		u.mcp(always("accept")).asDSH(object{"mode": "read-only"}).load("people", "people.csv").fails("READONLY_VIOLATION")
		equal(t, dump(), before)

		id := c.load("people", "people.csv").ok("(2 rows affected)", "committed", "works out twice").kept()
		reply{t, c.questions[0], false}.has(shown...).lacks("hunter2")
		u.run("", "audit", "--limit", "1").ok("write", "approved", "ok, committed", "load into people from people.csv")
		equal(t, db.Native(t, "SELECT id, length(full_name), password, twice FROM people WHERE id = 0;"),
			"0\t14\thunter2-one\t14")
		c.undo(id).ok()
		equal(t, dump(), before)

		c.load("people", "people.csv").ok()
		equal(t, db.Native(t, "INSERT INTO people (full_name) VALUES ('next'); SELECT max(id) FROM people;"), "42")
		before = dump()
		u.save("more.jsonl", `{"full_name": "a"}`+"\n"+`{"full_name": ""}`)
		c.undo(c.load("people", "more.jsonl").ok("(2 rows affected)").kept()).ok("(2 rows affected)")
		equal(t, dump(), before)
	})
}

func TestABadRowIsNamedAndNothingStays(t *testing.T) {
	eachAtOnce(t, testdb.Engines, func(t *testing.T, db *testdb.Database) {
		db.Native(t, `CREATE TABLE teams (id int PRIMARY KEY); INSERT INTO teams VALUES (1);
			CREATE TABLE staff (id int PRIMARY KEY, email varchar(20) UNIQUE, team int, age int, boss int,
				CONSTRAINT adult CHECK (age >= 18), FOREIGN KEY (team) REFERENCES teams (id),
				FOREIGN KEY (boss) REFERENCES staff (id));`)
		u := connected(t, db, source.Write)
		c := u.mcp(nil)
		// The blank line keeps lines apart from rows, and the good rows fill several blocks.
		good := numberedLines("id,email,team,age,boss\n", "%[1]d,e%[1]d,1,30,1", 12_000)
		for row, want := range map[string][]string{
			"7,x,1,30,1":                       {"EXECUTION_ERROR", "column id:"},
			"20000,e7,1,30,1":                  {"EXECUTION_ERROR", "column email:"},
			"20000,x,2,30,1":                   {"EXECUTION_ERROR", "column team:"},
			"20000,x,1,30,99999":               {"EXECUTION_ERROR", "column boss:"},
			"20000,x,1,17,1":                   {"EXECUTION_ERROR", "column age:"},
			"20000,x,1,1.5,1":                  {"INVALID_INPUT", "column age"},
			"20000,[masked:0123456789],1,30,1": {"INVALID_INPUT", "column email: this is a stand-in"},
		} {
			u.save("staff.csv", good+row+"\n20001,y,1,30,1\n")
			c.load("staff", "staff.csv").fails(want[0], "line 12003", want[1])
			equal(t, db.Native(t, "SELECT count(*) FROM staff;"), "0")
		}
	})
}

func TestNoErrorOfALoadShowsASecret(t *testing.T) {
	eachAtOnce(t, testdb.Engines, func(t *testing.T, db *testdb.Database) {
		db.Native(t, "CREATE TABLE logins (id int PRIMARY KEY, api_token varchar(40) UNIQUE, n int CHECK (n > 0));")
		u := connected(t, db, source.Write)
		c := u.mcp(nil)
		for _, row := range []string{"2,hunter2-one,1", "2,hunter2-two,0", "2,1,hunter2-two"} {
			u.save("logins.csv", "id,api_token,n\n1,hunter2-one,1\n"+row+"\n")
			equal(t, c.load("logins", "logins.csv").has("line 3, column ").lacks("hunter2").failed, true)
		}
	})
}

func TestWhatLoadsIsWhatWasPreviewed(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, sqlite)
	db.Native(t, "CREATE TABLE notes (id int PRIMARY KEY, body text);")
	u := connected(t, db, source.Ask)
	for _, meanwhile := range []func(){
		func() { u.save("notes.csv", "id,body\n1,other\n") },
		func() {
			db.Native(t, "CREATE TRIGGER wipe AFTER INSERT ON notes BEGIN DELETE FROM items; END;")
		},
	} {
		u.save("notes.csv", "id,body\n1,shown\n")
		u.mcp(func(string) string { meanwhile(); return "accept" }).load("notes", "notes.csv").fails("PREVIEW_STALE")
		equal(t, db.Native(t, "SELECT count(*) FROM notes;"), "0")
	}
}

func TestARepeatedCallLoadsOnlyTheFileThatWasShown(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, sqlite)
	db.Native(t, "CREATE TABLE notes (id int PRIMARY KEY);")
	u := connected(t, db, source.Ask)
	c := u.start()
	loadAs := func(content string) reply {
		u.save("notes.csv", "id\n1\n")
		arguments := object{"source": "db", "into": "notes", "file": "notes.csv"}
		params := object{"name": "dbhub_execute_sql", "arguments": arguments, "_meta": object{
			"io.modelcontextprotocol/protocolVersion":    "2026-07-28",
			"io.modelcontextprotocol/clientCapabilities": object{"elicitation": object{}},
		}}
		var pending struct{ RequestState string }
		must(t, json.Unmarshal(c.await(c.request("tools/call", params)), &pending))
		u.save("notes.csv", content)
		params["requestState"] = pending.RequestState
		params["inputResponses"] = object{"approval": object{"action": "accept", "content": object{"approve": true}}}
		return c.reply(c.await(c.request("tools/call", params)))
	}
	loadAs("id\n2\n").fails("PREVIEW_STALE")
	loadAs("id\n1\n").ok()
	equal(t, db.Native(t, "SELECT id FROM notes;"), "1")
}

func TestALoadsArgumentsAreChecked(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, sqlite)
	db.Native(t, `CREATE TABLE "Order Lines" (id int PRIMARY KEY ON CONFLICT REPLACE);`)
	u := connected(t, db, source.Write)
	c := u.mcp(nil)
	u.save("a.csv", "id\n1\n")
	u.save("../outside.csv", "id\n2\n")
	c.load("item", "a.csv").fails("INVALID_INPUT", "Nearest: items", `CREATE TABLE "item"`)
	c.load("items", "../outside.csv").fails("INVALID_INPUT", "not in the workspace")
	c.load("", "a.csv").fails("INVALID_INPUT", "a load takes into")
	c.sql("SELECT 1", "into", "items").fails("INVALID_INPUT", "a load takes into")
	c.load("items", "a.csv", "export", "csv").fails("INVALID_INPUT", "a load takes into")
	u.save("empty.csv", "id\n")
	c.load("Order Lines", "empty.csv").ok("(0 rows affected)").lacks("undo")
	c.load("Order Lines", "a.csv").ok("(1 row affected)")
	c.load(`main."order lines"`, "a.csv").fails("EXECUTION_ERROR", "line 2, column id:")
}

func TestALoadPastTheLimitsSaysThatItCannotBeUndone(t *testing.T) {
	eachAtOnce(t, []source.Engine{postgres, sqlite}, func(t *testing.T, db *testdb.Database) {
		db.Native(t, "CREATE TABLE many (id int PRIMARY KEY);")
		u := connected(t, db, source.Ask)
		u.save("many.csv", numberedLines("id", "%d", 100_001))
		c := u.mcp(always("accept"))
		const final = "It cannot be undone: the call changes more than 100,000 rows"
		c.load("many", "many.csv").ok("(100001 rows affected)", final).lacks("undo: ")
		reply{t, c.questions[0], false}.has("Inserts 100,001 rows", final)
		equal(t, db.Native(t, "SELECT count(*), max(id) FROM many;"), "100001\t100001")
	})
}

func TestALoadSaysWhatATableWithoutTransactionsKept(t *testing.T) {
	eachAtOnce(t, mysqlFamily, func(t *testing.T, db *testdb.Database) {
		db.Native(t, "CREATE TABLE old (id int PRIMARY KEY) ENGINE = MyISAM;")
		u := connected(t, db, source.Write)
		c := u.mcp(nil)
		u.save("old.csv", "id\n1\n2\nx\n")
		c.load("old", "old.csv").fails("INVALID_INPUT", "line 4", "Nothing was changed.")
		u.save("old.csv", "id\n1\n2\n1\n3\n")
		c.load("old", "old.csv", "dryRun", true).ok("those before it stay", "It cannot be undone")
		c.load("old", "old.csv").fails("EXECUTION_ERROR", "line 4, column id:", "keeps the first 2 rows.")
		equal(t, db.Native(t, "SELECT count(*) FROM old;"), "2")
	})
}

func TestALaxServerStillChangesNoValue(t *testing.T) {
	eachAtOnce(t, mysqlFamily, func(t *testing.T, db *testdb.Database) {
		db.Native(t, "CREATE TABLE lax (id int PRIMARY KEY, a varchar(9) CHARACTER SET latin1, b set('x', 'y'));")
		u := newUser(t)
		u.add("db", db.URL()+"?sql_mode=NO_BACKSLASH_ESCAPES", "--access", "write")
		c := u.mcp(nil)
		for row, column := range map[string]string{"2,张,x": "a", "2,a,z": "b"} {
			u.save("lax.csv", "id,a,b\n1,a,x\n"+row+"\n")
			equal(t, c.load("lax", "lax.csv").has("line 3, column "+column).failed, true)
		}
		u.save("lax.csv", "id,a,b\n1,\\' é\\,x\n")
		c.load("lax", "lax.csv").ok().kept()
		equal(t, db.Native(t, "SELECT HEX(a) FROM lax;"), "5C2720E95C")
	})
}

func TestALoadOnPostgreSQLObeysViewsRulesAndRowSecurity(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, postgres)
	role := "app" + db.Target.Database
	db.Native(t, strings.ReplaceAll(`CREATE TABLE base (id serial PRIMARY KEY, n int);
		CREATE VIEW seen AS TABLE base;
		CREATE TABLE ruled (id int, n int);
		CREATE RULE r AS ON INSERT TO ruled DO INSTEAD INSERT INTO base VALUES (NEW.id + 10);
		CREATE TABLE own (id serial PRIMARY KEY, n int, parent int REFERENCES base DEFERRABLE INITIALLY DEFERRED);
		ALTER TABLE own ENABLE ROW LEVEL SECURITY; CREATE POLICY p ON own USING (n < 5);
		CREATE ROLE ROLE_ LOGIN PASSWORD 'pw-of-app'; GRANT SELECT, INSERT ON own, base TO ROLE_;
		GRANT USAGE ON own_id_seq TO ROLE_;`, "ROLE_", role))
	u := connected(t, db, source.Write)
	u.save("a.csv", "id,n\n3,1\n4,9\n")
	c := u.mcp(nil)
	c.load("seen", "a.csv").ok("(2 rows affected)")
	c.load("ruled", "a.csv").ok()
	equal(t, db.Native(t, "SELECT sum(id) FROM base;"), "34")

	db.Native(t, "CREATE TABLE hosts (id serial PRIMARY KEY, name text, address inet);")
	u.save("hosts.csv", "name,address\n\"é,('\",::1\n\",\",bad\n")
	c.load("hosts", "hosts.csv").fails("EXECUTION_ERROR", "line 3, column address:").lacks("at character")

	app := *db
	app.Login.User, app.Login.Password = role, "pw-of-app"
	u = connected(t, &app, source.Write)
	c = u.mcp(nil)
	u.save("a.csv", "id,n,parent\n3,1,3\n4,9,3\n")
	c.load("own", "a.csv").fails("EXECUTION_ERROR", "line 3", "row-level security")
	u.save("a.csv", "id,n,parent\n3,1,3\n40,1,5\n")
	c.load("own", "a.csv").fails("EXECUTION_ERROR", "line 3, column parent:")
	u.save("a.csv", "id,n,parent\n3,1,3\n40,1,4\n")
	c.load("own", "a.csv").ok("(2 rows affected)")
	equal(t, db.Native(t, "SELECT nextval('own_id_seq');"), "41")
}

func TestALongLoadReportsProgressAndStopsOnTheServer(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, postgres)
	db.Native(t, `CREATE TABLE slow (id int PRIMARY KEY);
		CREATE FUNCTION nap() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(600); RETURN NULL; END';
		CREATE TRIGGER nap AFTER INSERT ON slow EXECUTE FUNCTION nap();`)
	u := connected(t, db, source.Write)
	u.save("slow.csv", numberedLines("id", "%d", 3))
	c := u.mcp(nil)
	id := c.request("tools/call", object{"name": "dbhub_execute_sql", "_meta": object{"progressToken": 1},
		"arguments": object{"source": "db", "into": "slow", "file": "slow.csv"}})
	line, err := c.stdout.ReadString('\n')
	must(t, err)
	reply{t, line, false}.has("notifications/progress", "rows so far: 3")

	isCopying := func() bool {
		return db.Native(t, `SELECT count(*) FROM pg_stat_activity
			WHERE datname = current_database() AND state = 'active' AND query LIKE 'COPY%';`) == "1"
	}
	equal(t, isCopying(), true)
	c.cancel(id)
	eventually(t, "the COPY stops", func() bool { return !isCopying() })
	equal(t, db.Native(t, "SELECT count(*) FROM slow;"), "0")
}
