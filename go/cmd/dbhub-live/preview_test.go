package main

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"

	"gotest.tools/v3/golden"

	"dsh-dbhub-live/internal/app"
	"dsh-dbhub-live/internal/audit"
	"dsh-dbhub-live/internal/cli"
	"dsh-dbhub-live/internal/mcpserver"
	"dsh-dbhub-live/internal/page"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/testdb"
)

// withoutHurry makes the child one whose MCP calls give a preview the time that it may need on a busy machine.
const withoutHurry = "unhurried"

var unhurriedServers = cli.Servers{MCP: func(ctx context.Context, a *app.App, workspace string) error {
	a.Queries.PreviewTime = patience
	return mcpserver.Serve(ctx, a, workspace)
}, Page: page.Serve}

var oneOfEachFamily = []source.Engine{postgres, mariadb, sqlite}

func unhurried(t *testing.T, db *testdb.Database, access source.Access) *user {
	t.Helper()
	u := connected(t, db, access)
	u.env = append(u.env, asProgram+"="+withoutHurry)
	return u
}

// club makes members, whose posts and their votes go with them, and whose badges stay.
func club(t *testing.T, db *testdb.Database) {
	t.Helper()
	db.Native(t, `
		CREATE TABLE members (id int PRIMARY KEY, name varchar(40) UNIQUE, karma int, password varchar(40));
		CREATE TABLE posts (id int PRIMARY KEY, member int, title varchar(40),
			FOREIGN KEY (member) REFERENCES members (id) ON DELETE CASCADE ON UPDATE CASCADE);
		CREATE TABLE votes (id int PRIMARY KEY, post int, FOREIGN KEY (post) REFERENCES posts (id) ON DELETE CASCADE);
		CREATE TABLE badges (id int PRIMARY KEY, member int,
			FOREIGN KEY (member) REFERENCES members (id) ON DELETE SET NULL);
		CREATE TABLE tree (id int PRIMARY KEY, up int, FOREIGN KEY (up) REFERENCES tree (id) ON DELETE CASCADE);
		INSERT INTO tree VALUES (1, NULL), (2, 1), (3, 2), (4, 3), (5, 1);
		INSERT INTO members VALUES (1, 'ann', 10, 'hunter-one'), (2, 'bob', 20, 'hunter-two'), (3, '张三', 30, NULL),
			(4, 'dee', 40, NULL), (5, 'eve', 50, NULL), (6, 'fay', 60, NULL), (7, 'gus', 70, NULL);
		INSERT INTO posts VALUES (1, 1, 'a'), (2, 1, 'b'), (3, 2, 'c'), (4, 7, 'd');
		INSERT INTO votes VALUES (1, 1), (2, 1), (3, 3), (4, 4);
		INSERT INTO badges VALUES (1, 1), (2, 7);`+per{
		"":     `CREATE TRIGGER on_badge AFTER INSERT ON badges FOR EACH ROW UPDATE items SET qty = qty + 1`,
		sqlite: `CREATE TRIGGER on_badge AFTER INSERT ON badges BEGIN UPDATE items SET qty = qty + 1; END`,
		postgres: `CREATE FUNCTION bump() RETURNS trigger LANGUAGE plpgsql AS
			'BEGIN UPDATE items SET qty = qty + 1; RETURN NULL; END';
			CREATE TRIGGER on_badge AFTER INSERT ON badges FOR EACH ROW EXECUTE FUNCTION bump()`,
	}.of(db))
}

var standIns = regexp.MustCompile(`\[masked:\w+\]`)

func (c *client) dryRun(sql string, more ...any) reply {
	return c.sql(sql, append([]any{"dryRun", true}, more...)...).ok("nothing was changed")
}

const clubProbe = "SELECT count(*), sum(karma), (SELECT count(*) FROM posts) FROM members"

func TestADryRunShowsWhatAWriteWouldDo(t *testing.T) {
	t.Parallel()
	testdb.Each(t, testdb.Engines, func(t *testing.T, db *testdb.Database) {
		club(t, db)
		u := unhurried(t, db, source.ReadOnly)
		c := u.mcp(nil)
		var out strings.Builder
		for line := range strings.Lines(string(golden.Get(t, "preview/"+string(family(db))+".sql"))) {
			text := c.dryRun(line).lacks("hunter").text
			// What every dry run here starts and ends with is left out.
			_, text, _ = strings.Cut(standIns.ReplaceAllString(text, "[masked]"), "nothing was changed.\n")
			text, _, _ = strings.Cut(text, "The write itself")
			out.WriteString(text + "\n")
		}
		golden.Assert(t, out.String(), "preview/"+string(db.Target.Engine)+".golden")

		c.dryRun("UPDATE members SET karma = karma + ? WHERE name IN (?) AND id > ?",
			"params", []any{5, []string{"ann", "bob"}, 1}).
			has("Updates 1 of 7 rows in members", "id = 2, karma: 20 → 25", "would be refused")
		u.run("", "sql", "db", "--dry-run", "DELETE FROM votes").ok("nothing was changed", "1 DELETE")
		equal(t, db.Native(t, clubProbe), "7\t280\t4")
		equal(t, db.Native(t, itemsProbe), itemsAtFirst)
		for _, entry := range u.audit() {
			equal(t, entry.Kind, audit.Read)
		}
	})
}

func TestANewValueIsWhatTheDatabaseThenHolds(t *testing.T) {
	t.Parallel()
	testdb.Each(t, testdb.Engines, func(t *testing.T, db *testdb.Database) {
		c := unhurried(t, db, source.Write).mcp(nil)
		for i, pair := range strings.Split(per{
			postgres: `int = 2.5; numeric(6,2) = 10 / 3.0; date = '2024-3-1'; timestamp(0) = '2024-03-01 04:05:06.7'; ` +
				`bool = 'yes'; jsonb = '{"b":1,  "a":2}'; char(4) = 'a'; varchar(2) = 'a  '; ` +
				`int[] = '{ 1, 2 }'; mood = 'calm'; text = 1.50`,
			mysql: `int = '2.5'; bigint unsigned = 18446744073709551615; decimal(6,2) = 10 / 3; date = '2024-3-1'; ` +
				`datetime = '2024-03-01 04:05:06.7'; time(1) = '1:2:3.45'; char(4) = 'a '; varchar(9) = 1.50; double = 1 / 4; ` +
				`enum('Calm','cross') = 'calm'; enum('a','b') = 2; json = '{"b":1,  "a":2}'; binary(2) = 'a'`,
			sqlite: `int = '2.0'; int = 2.5; int = 'abc'; int = '12abc'; real = 2; real = 'x'; text = 1.50; text = x'00'; ` +
				`decimal(6,2) = '1.50'; date = '2024-03-01'; blob = '1'`,
		}.of(db), "; ") {
			kind, value, _ := strings.Cut(pair, " = ")
			db.Native(t, fmt.Sprintf("CREATE TABLE v%d (id int PRIMARY KEY, v %s); INSERT INTO v%[1]d (id) VALUES (1)", i, kind))
			update := fmt.Sprintf("UPDATE v%d SET v = %s", i, value)
			_, foreseen, _ := strings.Cut(c.dryRun(update).text, "v: NULL → ")
			c.sql(update).ok()
			_, held, _ := strings.Cut(c.dryRun(fmt.Sprintf("DELETE FROM v%d", i)).has("v = ").text, "v = ")
			equal(t, pair+" "+strings.Split(foreseen, "\n")[0], pair+" "+strings.Split(held, "\n")[0])
		}
	})
}

func TestAWriteThatOutgrowsItsPreviewIsRolledBack(t *testing.T) {
	t.Parallel()
	testdb.Each(t, oneOfEachFamily, func(t *testing.T, db *testdb.Database) {
		club(t, db)
		meanwhile := "INSERT INTO members (id, karma) VALUES (8, 0)"
		c := unhurried(t, db, source.Ask).mcp(func(string) string {
			db.Native(t, meanwhile)
			return "accept"
		})
		const script = "DELETE FROM posts WHERE id = 4; UPDATE members SET karma = karma + 1 WHERE id > 2"
		c.sql(script).fails("PREVIEW_STALE", "6 rows", "5 rows", "rolled back")
		equal(t, db.Native(t, clubProbe), "8\t280\t4")

		// One more in ten is let through, and so is what the script itself adds or what the engine counts twice.
		db.Native(t, "INSERT INTO members (id, karma) VALUES (9, 0), (10, 0)")
		meanwhile = "INSERT INTO members (id, karma) VALUES (11, 0)"
		c.sql("UPDATE members SET karma = karma + 1").ok("11 rows affected")
		meanwhile = "SELECT 1"
		c.sql("INSERT INTO votes VALUES (8, 1), (9, 1); DELETE FROM votes WHERE id > 7").ok("committed")
		c.sql("INSERT INTO votes VALUES (1, 2), (2, 2) " + per{
			"": "ON CONFLICT (id) DO UPDATE SET post = 2", mysql: "ON DUPLICATE KEY UPDATE post = 2",
		}.of(db)).ok("committed")
	})
}

func TestCascadesThatOutgrowTheirPreviewAreRolledBack(t *testing.T) {
	t.Parallel()
	testdb.Each(t, oneOfEachFamily, func(t *testing.T, db *testdb.Database) {
		club(t, db)
		meanwhile := "INSERT INTO votes VALUES (8, 4), (9, 4)"
		c := unhurried(t, db, source.Ask).mcp(func(string) string {
			db.Native(t, meanwhile)
			return "accept"
		})
		c.sql("DELETE FROM members WHERE id = 7").fails("PREVIEW_STALE", "reached 6 rows", "approved 4 rows")
		equal(t, db.Native(t, clubProbe), "7\t280\t4")
		if meanwhile = "INSERT INTO votes VALUES (10, 4)"; family(db) == postgres {
			c.sql("WITH gone AS (DELETE FROM votes WHERE post = 4) SELECT 1").
				fails("PREVIEW_STALE", "reached 4 rows", "approved 3 rows")
		}
		meanwhile = "SELECT 1"
		c.sql("DELETE FROM members WHERE id = 7").ok("committed")
		c.sql("INSERT INTO votes VALUES (20, 3), (21, 3); DELETE FROM members WHERE id = 2").ok("committed")
		asked := strings.Join(c.questions, "\n")
		reply{t: t, text: asked}.has("Its cascades depend on statement 1").lacks("When it was last sent")
	})
}

func TestACountThatIsWrongDoesNotBarAWriteForGood(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, postgres)
	db.Native(t, "CREATE TABLE front (id int); CREATE RULE r AS ON DELETE TO front DO INSTEAD DELETE FROM items")
	db.Native(t, "INSERT INTO front VALUES (1)")
	c := unhurried(t, db, source.Ask).mcp(always("accept"))
	c.sql("DELETE FROM front").fails("PREVIEW_STALE")
	c.sql("DELETE FROM front").ok("3 rows affected")
	c.sql("DELETE FROM front").ok()
	reply{t: t, text: c.questions[1]}.has("it reached 3 rows and was rolled back")
	reply{t: t, text: c.questions[2]}.lacks("rolled back")
}

func TestAPromiseThatWasBrokenIsNotMadeAgain(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, sqlite)
	db.Native(t, "CREATE TABLE kept (id int PRIMARY KEY); INSERT INTO kept VALUES (1)")
	meanwhile := "ALTER TABLE kept RENAME TO was; CREATE VIEW kept AS SELECT * FROM was;" +
		"CREATE TRIGGER d INSTEAD OF DELETE ON kept BEGIN SELECT 1; END"
	c := unhurried(t, db, source.Ask).mcp(func(string) string {
		db.Native(t, meanwhile)
		return "accept"
	})
	c.sql("DELETE FROM kept").fails("PREVIEW_STALE", "can be undone")
	db.Native(t, "DROP VIEW kept; ALTER TABLE was RENAME TO kept")
	c.sql("DELETE FROM kept").ok("committed")
	reply{t: t, text: c.questions[1]}.has("Whether it can be undone shows only when it runs")
}

func TestAPreviewSaysWhatWillFailAndWhatWillNotHappen(t *testing.T) {
	t.Parallel()
	testdb.Each(t, oneOfEachFamily, func(t *testing.T, db *testdb.Database) {
		club(t, db)
		db.Native(t, `CREATE TABLE pins (post int, FOREIGN KEY (post) REFERENCES posts (id));
			INSERT INTO pins VALUES (1), (2)`)
		c := unhurried(t, db, source.Write).mcp(nil)
		c.dryRun("DELETE FROM members WHERE id = 1").
			has("It will fail, since what it deletes from posts is referred to by 2 rows in pins.")
		c.sql("DELETE FROM members WHERE id = 1").fails("EXECUTION_ERROR")
		c.dryRun("DELETE FROM members WHERE id = 2").lacks("fail")
		c.dryRun("DELETE FROM pins; DELETE FROM posts WHERE id = 1").has("as it is now by 1 row in pins").lacks("will fail")
		c.dryRun("DELETE FROM members WHERE nothing_ = 1").has("Not counted", "nothing_").lacks("at character")
		c.dryRun("UPDATE members SET id = 2, karma = 0 WHERE id = 2").lacks("ascades")
		c.dryRun("UPDATE members SET id = 9 WHERE id = 2").has("update 1 row in posts")
		if family(db) == mysql {
			c.dryRun("REPLACE INTO members (id, name) VALUES (4, 'x')").has("karma: 40 → (computed: DEFAULT)")
			return
		}
		db.Native(t, "CREATE TRIGGER renamed AFTER UPDATE OF name, password ON members "+
			per{sqlite: "BEGIN SELECT 1; END", postgres: "EXECUTE FUNCTION bump()"}.of(db))
		c.dryRun("UPDATE members SET karma = 1").lacks("Triggers that fire")
		c.dryRun("UPDATE members SET password = NULL").has("Triggers that fire: renamed")
		c.dryRun("INSERT INTO members (id) VALUES (8), (9) ON CONFLICT (lower(name)) DO NOTHING").has("Offers 2 rows")
		long := strings.Repeat("x", 41)
		c.dryRun("UPDATE members SET name = '" + long + "' WHERE id = 1").has(long)
	})
}

func TestARepeatedCallIsHeldToTheCountThatWasShown(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, sqlite)
	c := unhurried(t, db, source.Ask).start()
	arguments := object{"source": "db", "sql": "DELETE FROM items"}
	params := object{"name": "dbhub_execute_sql", "arguments": arguments, "_meta": object{
		"io.modelcontextprotocol/protocolVersion":    "2026-07-28",
		"io.modelcontextprotocol/clientCapabilities": object{"elicitation": object{}},
	}}
	var pending struct{ RequestState string }
	must(t, json.Unmarshal(c.await(c.request("tools/call", params)), &pending))
	db.Native(t, "INSERT INTO items VALUES (4, 'screw', 40, NULL)")
	params["requestState"] = pending.RequestState
	params["inputResponses"] = object{"approval": object{"action": "accept", "content": object{"approve": true}}}
	c.reply(c.await(c.request("tools/call", params))).fails("PREVIEW_STALE")
	equal(t, db.Native(t, itemsProbe), "4\t100")
}

func TestALongScriptIsFoldedAroundItsWorstStatement(t *testing.T) {
	t.Parallel()
	testdb.Each(t, oneOfEachFamily, func(t *testing.T, db *testdb.Database) {
		club(t, db)
		var script strings.Builder
		for i := range 300 {
			if fmt.Fprintf(&script, "UPDATE items SET note = 'note %d' WHERE id = %d;", i, i); i == 200 {
				script.WriteString("DELETE FROM members WHERE karma > 10;")
			}
		}
		script.WriteString("INSERT INTO orders (id) VALUES (0)")
		for i := range 2000 {
			fmt.Fprintf(&script, ", (%d)", 1000+i)
		}
		c := unhurried(t, db, source.Ask).mcp(always("decline"))
		c.sql(script.String()).fails("APPROVAL_DENIED")
		lines := strings.Split(c.questions[0], "\n")
		reply{t: t, text: lines[1]}.has("300 UPDATE of ", "1 DELETE of ", "1 INSERT of 2,001 rows")
		equal(t, lines[2], "■ [202] DELETE FROM members WHERE karma > 10")
		equal(t, len(utf16.Encode([]rune(c.questions[0]))) < 4000, true)
	})
}

func TestAWriteToMoreTablesThanAQuestionHoldsNeedsAYesToEachPart(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, sqlite)
	var sql strings.Builder
	for i := range 150 {
		fmt.Fprintf(&sql, "CREATE TABLE t%d_1_with_a_name_that_is_rather_long (n);", i)
	}
	answers := []string{"accept", "decline", "accept", "accept"}
	c := connected(t, db, source.Ask).mcp(func(string) (answer string) {
		answer, answers = answers[0], answers[1:]
		return answer
	})
	c.sql(sql.String()).fails("APPROVAL_DENIED")
	c.sql(sql.String()).ok("committed")
	reply{t: t, text: c.questions[3]}.has("part 2 of 2", "t149_1_with")
}

func TestAPreviewDoesNotWaitForASlowCount(t *testing.T) {
	t.Parallel()
	testdb.Each(t, oneOfEachFamily, func(t *testing.T, db *testdb.Database) {
		c := connected(t, db, source.ReadOnly).mcp(nil)
		db.Native(t, "CREATE TABLE n (n int); INSERT INTO n VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)")
		c.dryRun("DELETE FROM items WHERE id = (SELECT sum(a.n + b.n + c.n + d.n + e.n + f.n + g.n + h.n + i.n + j.n + k.n) "+
			"FROM n a, n b, n c, n d, n e, n f, n g, n h, n i, n j, n k)").
			has("Deletes an unknown number of rows from items", "it would take too long")
	})
}
