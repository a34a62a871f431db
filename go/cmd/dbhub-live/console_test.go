package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"dsh-dbhub-live/internal/console"
	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/page"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/testdb"
)

// inConsole runs an operation of the console on the environment "db".
func (c *client) inConsole(operation string, arguments object) page.Ran {
	c.t.Helper()
	arguments["source"] = "db"
	return decoded[page.Ran](c.call(operation, arguments))
}

func (c *client) outline(name string) console.TableOutline {
	c.t.Helper()
	return decoded[console.TableOutline](c.call("describeTable", object{"source": "db", "name": name}))
}

// firstColumn gives its values, and then "more" if the rows were cut.
func firstColumn(t *testing.T, ran page.Ran) string {
	t.Helper()
	if ran.Failure != nil {
		t.Fatal(ran.Failure.Text.En)
	}
	var values []string
	set := ran.Result.Sets[0]
	for _, row := range set.Table.Rows {
		values = append(values, *row[0])
	}
	if set.Cuts != nil {
		values = append(values, "more")
	}
	return strings.Join(values, " ")
}

func codeOfRun(ran page.Ran) fault.Code {
	if ran.Failure == nil {
		return ""
	}
	return ran.Failure.Code
}

func TestTheConsolePagesSortsAndFiltersATableWhateverItsNames(t *testing.T) {
	t.Parallel()
	testdb.Each(t, testdb.Engines, func(t *testing.T, db *testdb.Database) {
		const name, column = "Odd \"`.? :x", "the ? \"`text"
		quote := func(name string) string {
			mark := per{mysql: "`", "": `"`}.of(db)
			return mark + strings.ReplaceAll(name, mark, mark+mark) + mark
		}
		db.Native(t, fmt.Sprintf(`CREATE TABLE %[1]s (id bigint PRIMARY KEY, %[2]s varchar(20), n int);
			INSERT INTO %[1]s VALUES (9007199254740993, '100%%', 10), (9007199254740992, 'It''s', 9),
				(3, NULL, 9), (4, '张_三', 9);
			CREATE VIEW totals AS SELECT count(*) AS total FROM %[1]s GROUP BY n`, quote(name), quote(column)))
		c := connected(t, db, source.ReadOnly).pageDoor(nil)

		listed := decoded[console.Outline](c.call("tables", object{"source": "db", "withColumns": true}))
		table := c.outline(name)
		for _, other := range listed.Tables {
			if other.Name == name {
				other.Key, other.Rows = table.Key, table.Rows
				equal(t, fmt.Sprint(other), fmt.Sprint(table))
				listed.Tables = nil
			}
		}
		equal(t, len(listed.Tables), 0)
		equal(t, table.SQL+table.Columns[1].SQL, quote(name)+quote(column))

		rows := func(maxRows int, browse console.Browse) string {
			browse.Table = table
			return firstColumn(t, c.inConsole("run", object{"browse": browse, "maxRows": maxRows}))
		}
		byN := &console.Sort{Column: "n", IsDescending: true}
		equal(t, rows(2, console.Browse{Sort: byN}), "9007199254740993 9007199254740992 more")
		equal(t, rows(2, console.Browse{Sort: byN, Offset: 2}), "4 3")
		for filter, want := range map[console.Filter]string{
			{Column: "id", Test: "=", Value: "9007199254740993"}: "9007199254740993",
			{Column: "n", Test: ">", Value: "9"}:                 "9007199254740993",
			{Column: "n", Test: "contains", Value: "0"}:          "9007199254740993",
			{Column: column, Test: "contains", Value: "%"}:       "9007199254740993",
			{Column: column, Test: "contains", Value: "iT'"}:     "9007199254740992",
			{Column: column, Test: "contains", Value: "张_"}:      "4",
			{Column: column, Test: "=", Value: "x' OR '1' = '1"}: "",
			{Column: column, Test: "null"}:                       "3",
		} {
			equal(t, rows(10, console.Browse{Filters: []console.Filter{filter}}), want)
		}
		table = c.outline("totals")
		equal(t, rows(10, console.Browse{Filters: []console.Filter{{Column: "total", Test: ">", Value: "2"}}}), "3")
		c.call("describeTable", object{"source": "db", "name": "nosuch"}).fails("INVALID_INPUT", "no table nosuch")
	})
}

func TestTheConsoleShowsEveryWriteFirstAndHoldsItToWhatWasShown(t *testing.T) {
	t.Parallel()
	testdb.Each(t, testdb.Engines, func(t *testing.T, db *testdb.Database) {
		const update = "UPDATE items SET qty = 0 WHERE qty = 10"
		u := connected(t, db, source.Write)
		c := u.pageDoor(nil)
		write := func(action, meanwhile string) page.Ran {
			c.shim = func(asked question) object {
				equal(t, asked.Kind, door.Review)
				rows, _ := json.Marshal(asked.Review.Tables)
				reply{t: t, text: string(rows)}.has(`{"before":{"text":"10"},"after":{"text":"0"}}`)
				db.Native(t, meanwhile)
				return object{"action": action}
			}
			return c.inConsole("run", object{"sql": update})
		}
		equal(t, codeOfRun(write("decline", "SELECT 1")), fault.ApprovalDenied)
		equal(t, db.Native(t, itemsProbe), itemsAtFirst)

		equal(t, codeOfRun(write("accept", "UPDATE items SET qty = 10")), fault.PreviewStale)
		equal(t, db.Native(t, itemsProbe), "3\t30")

		c.call("undo", object{"source": "db", "id": write("accept", "SELECT 1").Result.Undo}).ok()
		equal(t, db.Native(t, itemsProbe), "3\t30")

		u.run("", "set", "db", "--access", "read-only").ok()
		equal(t, codeOfRun(u.pageDoor(nil).inConsole("run", object{"sql": update})), fault.ReadOnlyViolation)
	})
}

func TestTheConsoleShowsTheFirstRowsOfALongScriptInOneTable(t *testing.T) {
	t.Parallel()
	var script strings.Builder
	for id := range 300 {
		fmt.Fprintf(&script, "INSERT INTO items (id, name, qty) VALUES (%d, 'new', 1);", 100+id)
	}
	c := connected(t, testdb.New(t, sqlite), source.Ask).pageDoor(nil)
	c.shim = func(asked question) object {
		equal(t, len(asked.Review.Tables), 1)
		rows := len(asked.Review.Tables[0].Rows)
		equal(t, rows > 1 && rows <= 20, true)
		return object{"action": "decline"}
	}
	equal(t, codeOfRun(c.inConsole("run", object{"sql": script.String()})), fault.ApprovalDenied)
}

func TestOnlyTheConsoleRevealsAndItSaysSoInTheAuditLog(t *testing.T) {
	t.Parallel()
	const sql, secret = "SELECT password FROM accounts", "correct-horse"
	db := testdb.New(t, sqlite)
	db.Native(t, "CREATE TABLE accounts (password text); INSERT INTO accounts VALUES ('"+secret+"')")
	u := connected(t, db, source.ReadOnly)
	c, folder := u.pageDoor(nil), t.TempDir()
	exported := func(reveal bool) reply {
		ran := c.inConsole("exportFiles", object{"sql": sql, "format": "csv", "folder": folder, "reveal": reveal})
		equal(t, filepath.Dir(ran.Result.Files[0].Path), folder)
		text, err := os.ReadFile(ran.Result.Files[0].Path)
		must(t, err)
		return reply{t: t, text: string(text)}
	}
	c.call("run", object{"source": "db", "sql": sql}).ok("password").lacks(secret)
	exported(false).has("password").lacks(secret)
	u.run("", "audit").ok().lacks("reveal")

	equal(t, firstColumn(t, c.inConsole("run", object{"sql": sql, "reveal": true})), secret)
	exported(true).has(secret)
	u.run("", "audit").ok("reveal masked values").lacks(secret)

	model := u.mcp(nil).asDSH(object{"workspace": u.workspace})
	model.sql(sql, "reveal", true).fails("INVALID_INPUT")
	reply{t: t, text: string(model.await(model.request("tools/list", nil)))}.lacks(`"run"`, "reveal")
	equal(t, len(decoded[[]console.PastSQL](c.call("history", object{"source": "db"}))), 1)

	must(t, os.Remove(u.dataFile("audit.jsonl")))
	must(t, os.Mkdir(u.dataFile("audit.jsonl"), 0o700))
	equal(t, c.call("run", object{"source": "db", "sql": sql, "reveal": true}).has("audit log").lacks(secret).failed, true)

	u.env = append(u.env, "DSH_SHELL=1")
	u.run("", "page").fails("INVALID_INPUT", "not for the model's shell")
}

func TestAnExportThatIsTooLargeToDownloadIsStopped(t *testing.T) {
	t.Parallel()
	const endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT hex(zeroblob(50000)) FROM n"
	c, folder := connected(t, testdb.New(t, sqlite), source.ReadOnly).pageDoor(nil), t.TempDir()
	ran := c.inConsole("exportFiles", object{"sql": endless, "format": "csv", "folder": folder, "reveal": true})
	reply{t: t, text: ran.Failure.Text.En}.has("larger than 100 MiB")
	left, err := os.ReadDir(folder)
	must(t, err)
	equal(t, len(left), 0)
}

func TestAFilterFindsAValueAsTheGridShowsIt(t *testing.T) {
	t.Parallel()
	testdb.Each(t, testdb.Engines, func(t *testing.T, db *testdb.Database) {
		db.Native(t, per{
			mysql: "CREATE TABLE shown (id int PRIMARY KEY, uid binary(2), flag bit(1), ratio float);" +
				"INSERT INTO shown VALUES (1, X'00FF', 1, 1.1), (2, X'FFFE', 0, 2.5)",
			postgres: "CREATE TABLE shown (id int PRIMARY KEY, uid bytea, flag bit(1), ratio real);" +
				`INSERT INTO shown VALUES (1, '\x00FF', B'1', 1.1), (2, '\xFFFE', B'0', 2.5)`,
			"": "CREATE TABLE shown (id int PRIMARY KEY, uid BLOB, flag boolean, ratio float);" +
				"INSERT INTO shown VALUES (1, X'00FF', 1, 1.1), (2, X'FFFE', 0, 2.5)",
		}.of(db))
		c := connected(t, db, source.ReadOnly).pageDoor(nil)
		browse := console.Browse{Table: c.outline("shown")}
		for i, cell := range c.inConsole("run", object{"browse": browse}).Result.Sets[0].Table.Rows[0] {
			for test, want := range map[string]string{"=": "1", "<>": "2"} {
				browse.Filters = []console.Filter{{Column: browse.Table.Columns[i].Name, Test: test, Value: *cell}}
				equal(t, *cell+": "+firstColumn(t, c.inConsole("run", object{"browse": browse})), *cell+": "+want)
			}
		}
	})
}

func TestTheConsoleBindsTheParametersInTheFirstLine(t *testing.T) {
	t.Parallel()
	c := connected(t, testdb.New(t, sqlite), source.ReadOnly).pageDoor(nil)
	for sql, want := range map[string]string{
		"-- params: [\"it's\", 2]\nSELECT ? || ?":             "it's2",
		"\n-- params: {\"n\": 9007199254740993}\r\nSELECT :n": "9007199254740993",
		"-- params: [id], name\nSELECT 1":                     "1",
	} {
		equal(t, firstColumn(t, c.inConsole("run", object{"sql": sql})), want)
	}
}

func TestAHistoryGoesWithTheLastConnectionToItsDatabase(t *testing.T) {
	t.Parallel()
	u := connected(t, testdb.New(t, sqlite), source.ReadOnly)
	u.pageDoor(nil).inConsole("run", object{"sql": "SELECT 1"})
	u.run("", "copy", "db", "twin").ok()
	for i, name := range []string{"twin", "db"} {
		u.run("", "remove", name).ok()
		files, _ := filepath.Glob(filepath.Join(u.dataFile("history"), "*"))
		equal(t, len(files), 1-i)
	}
}

func TestOnlyAWriteThatCannotBeUndoneMayHaveChangedTheTables(t *testing.T) {
	t.Parallel()
	c := connected(t, testdb.New(t, sqlite), source.Write).pageDoor(nil)
	var shown []byte
	c.shim = func(asked question) object {
		shown, _ = json.Marshal(asked.Review.Tables)
		return object{"action": "accept"}
	}
	equal(t, c.inConsole("run", object{"sql": "UPDATE items SET qty = 10 WHERE qty = 10"}).MayHaveChangedTables, false)
	reply{t: t, text: string(shown)}.has(`{"before":{"text":"10"}}`).lacks("after")
	for sql, want := range map[string]bool{
		"SELECT 1": false, "CREATE TABLE a (n int)": true, "UPDATE items SET qty = 1; CREATE TABLE b (n int)": true,
	} {
		equal(t, c.inConsole("run", object{"sql": sql}).MayHaveChangedTables, want)
	}
}
