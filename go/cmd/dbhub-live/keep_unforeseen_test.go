package main

import (
	"fmt"
	"strings"
	"testing"

	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/testdb"
)

// These tests are of writes whose rows no query can tell beforehand.

var serversWithMySQL57 = []source.Engine{postgres, mariadb, mysql, testdb.MySQL57}

func TestAWriteWhoseRowsCannotBeForeseenIsKept(t *testing.T) {
	eachAtOnce(t, serversWithMySQL57, func(t *testing.T, db *testdb.Database) {
		c, dump := league(t, db)
		random := per{postgres: "random()", mysql: "RAND()"}.of(db)
		for _, forms := range []per{
			{"": "UPDATE teams SET points = 7 WHERE id BETWEEN 2 AND 4 AND RAND < 2"},
			{"": "DELETE FROM teams WHERE id = 1 OR RAND > 2"},
			{"": "UPDATE teams SET points = 9 WHERE twice(id) = 4"},
			{"": "UPDATE teams SET id = 1000 * id + RAND * 900 WHERE id > 3"},
			{"": "UPDATE copies SET id = 1000 * id + RAND * 900"},
			{"": "UPDATE seats SET seat = 1000 * seat + RAND * 900 WHERE RAND < 2"},
			{
				postgres: "DELETE FROM seats WHERE (team, seat) IN (SELECT team, seat FROM seats ORDER BY RAND LIMIT 2)",
				mysql:    "DELETE FROM seats ORDER BY RAND LIMIT 2",
			},
			{
				postgres: "UPDATE teams t SET id = t.id + 10 * c.id FROM copies c WHERE c.id + 2 = t.id",
				mysql:    "UPDATE teams t JOIN copies c ON c.id + 2 = t.id SET t.id = t.id + 10 * c.id",
			},
			{postgres: "WITH u AS (UPDATE teams SET points = 7 WHERE RAND < 2 AND id < 3 RETURNING id) TABLE u"},
			{postgres: `WITH u AS (UPDATE teams SET points = 7 WHERE id = 1 RETURNING id)
				UPDATE seats SET label = 'u' FROM u WHERE team = u.id`},
			{mysql: "UPDATE teams SET points = 8 /*!50000 WHERE id = 2 */"},
		} {
			if sql := forms.of(db); sql != "" {
				undoesExactly(t, c, dump, strings.ReplaceAll(sql, "RAND", random))
			}
		}
	})
}

func TestAnUpsertIsKeptWhateverItCollidesOn(t *testing.T) {
	eachAtOnce(t, serversWithMySQL57, func(t *testing.T, db *testdb.Database) {
		db.Native(t, "CREATE TABLE tags (name varchar(9) PRIMARY KEY, mail varchar(9), n int);"+per{
			postgres: "CREATE UNIQUE INDEX ON tags (lower(mail));", mysql: "CREATE UNIQUE INDEX mails ON tags (mail(2));",
		}.of(db)+`CREATE TABLE words (word varchar(9) PRIMARY KEY, code int UNIQUE, n int);
			INSERT INTO tags VALUES ('a', 'ab', 0), ('b', 'cd', 0); INSERT INTO words VALUES ('a', 1, 0), ('b', 2, 0)`)
		c, dump := connected(t, db, source.Write).mcp(nil), dumper(t, db, "tags", "words")
		const tags, words = "INSERT INTO tags VALUES ('x', 'AB', 1), ('y', 'ef', 1) ", "INSERT INTO words VALUES "
		for _, forms := range []per{
			{postgres: tags + "ON CONFLICT (lower(mail)) DO UPDATE SET n = 5", mysql: tags + "ON DUPLICATE KEY UPDATE n = 5"},
			{
				postgres: tags + "ON CONFLICT (lower(mail)) DO UPDATE SET name = excluded.name",
				mysql:    "REPLACE INTO tags VALUES ('x', 'abc', 1)",
			},
			{
				postgres: words + "('z', 1, 1), ('c', 3, 1) ON CONFLICT (code) DO UPDATE SET word = excluded.word",
				mysql:    words + "('A', 1, 1), ('c', 3, 1) ON DUPLICATE KEY UPDATE word = VALUES(word)",
			},
			{mysql: words + "('a', 1, 1), ('a', 1, 1), ('c', 3, 1), ('c', 3, 1) ON DUPLICATE KEY UPDATE n = n + 1"},
			{mysql: "INSERT INTO words SELECT 'c', 3, 0 FROM tags ON DUPLICATE KEY UPDATE n = words.n + 1"},
			{mysql: "REPLACE INTO words VALUES ('c', 3, 1), ('c', 3, 2), ('a', 1, 5)"},
		} {
			if sql := forms.of(db); sql != "" {
				undoesExactly(t, c, dump, sql)
			}
		}
	})
}

func TestOnlyTheRowsThatChangedAreKeptAndCounted(t *testing.T) {
	eachAtOnce(t, []source.Engine{postgres, mariadb}, func(t *testing.T, db *testdb.Database) {
		db.Native(t, numbers(db, 5000)+`; CREATE TABLE notes (id int PRIMARY KEY,
			FOREIGN KEY (id) REFERENCES numbers (id) ON DELETE CASCADE); INSERT INTO notes VALUES (2), (3)`)
		u := unhurried(t, db, source.Ask)
		c := u.mcp(always("accept"))
		id := c.sql("DELETE FROM numbers WHERE twice(id) = 4").kept()
		reply{t: t, text: c.questions[0]}.has("all that it might change are locked")
		u.run("", "changes").ok().lacks("5,000", "5000")
		db.Native(t, "UPDATE numbers SET n = -1")
		c.undo(id).ok("Put 1 row back into numbers", "Put 1 row back into notes")

		// A long script leaves each statement a share of the rows that may be read.
		c.sql(strings.Repeat("DELETE FROM notes WHERE id = 0;", 500)+"DELETE FROM numbers WHERE twice(id) = 4").
			ok("Statement 501 cannot be undone", "too many could be among them")
	})
}

func TestAQueueIsServedWithoutAWaitAndKept(t *testing.T) {
	eachAtOnce(t, testdb.Servers, func(t *testing.T, db *testdb.Database) {
		db.SkipBefore(t, mysql, 8) // for SKIP LOCKED
		// A server would scan a table of three rows, and so wait whatever the statement says.
		db.Native(t, familiesDDL+numbers(db, 300)+"; INSERT INTO parents SELECT id, 0 FROM numbers WHERE id > 3")
		c := connected(t, db, source.Write).mcp(nil)
		newRival(t, db, "BEGIN; UPDATE parents SET n = 1 WHERE id = 1;")
		const next = "(SELECT id FROM parents ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED)"
		for _, forms := range []per{
			{
				postgres: "UPDATE parents SET n = 2 WHERE id = " + next,
				mysql:    "UPDATE " + next + " free STRAIGHT_JOIN parents p ON p.id = free.id SET n = 2",
			},
			{
				postgres: "DELETE FROM parents WHERE id = " + next,
				mysql:    "DELETE p FROM " + next + " free STRAIGHT_JOIN parents p ON p.id = free.id",
			},
			{"": "INSERT INTO children SELECT id + 9, id FROM parents ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED"},
			{postgres: "WITH taken AS (UPDATE parents SET n = 2 WHERE id = " + next + " RETURNING id) TABLE taken"},
		} {
			if sql := forms.of(db); sql != "" {
				undoesExactly(t, c, dumper(t, db, "parents", "children"), sql)
			}
		}
	})
}

func TestKeepingDrawsNoRandomNumberOfTheScript(t *testing.T) {
	eachAtOnce(t, []source.Engine{postgres, mariadb}, func(t *testing.T, db *testdb.Database) {
		db.Native(t, numbers(db, 200)+"; CREATE TABLE twins AS SELECT * FROM numbers")
		sql := per{
			postgres: "SELECT setseed(0.5); UPDATE numbers SET n = -1 WHERE id > 9 AND random() < 0.5",
			mysql:    "SET rand_seed1 = 7, rand_seed2 = 9; UPDATE numbers SET n = -1 WHERE id > 9 AND RAND() < 0.5",
		}.of(db)
		connected(t, db, source.Write).mcp(nil).sql(sql).kept()
		db.Native(t, strings.Replace(sql, "numbers", "twins", 1))
		equal(t, db.Native(t, "SELECT count(*) FROM numbers JOIN twins USING (id, n)"), "200")
	})
}

func TestARowThatChangedUnderTheStatementIsNotKeptStale(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, postgres)
	c, _ := league(t, db)
	whileLocked(t, db, c, "UPDATE teams SET points = 70 WHERE id = 4",
		"UPDATE teams SET points = points + 1 WHERE random() < 2", "SELECT 1").ok("cannot be undone").lacks("undo:")
}

// secured gives an account its own notes, as Supabase does, and lets it post to an inbox that it cannot read.
func secured(t *testing.T) (db *testdb.Database, c *client) {
	t.Helper()
	db = testdb.New(t, postgres)
	limited := owner(t, db)
	db.Native(t, fmt.Sprintf(`
		CREATE TABLE notes (id int PRIMARY KEY DEFAULT 1000 + random() * 1e9, who name DEFAULT current_user, body text);
		CREATE TABLE likes (id serial PRIMARY KEY, who name DEFAULT current_user,
			note int REFERENCES notes ON DELETE CASCADE);
		CREATE TABLE inbox (id serial PRIMARY KEY, is_public boolean, n int);
		INSERT INTO notes VALUES (1, '%[1]s', 'a'), (2, '%[1]s', 'b'), (3, 'other', 'c');
		INSERT INTO likes (who, note) VALUES ('%[1]s', 1), ('other', 2); INSERT INTO inbox VALUES (-1, true), (-2, false);
		ALTER TABLE notes ENABLE ROW LEVEL SECURITY; CREATE POLICY own ON notes USING (who = current_user);
		ALTER TABLE likes ENABLE ROW LEVEL SECURITY; CREATE POLICY own ON likes USING (who = current_user);
		ALTER TABLE inbox ENABLE ROW LEVEL SECURITY; CREATE POLICY reads ON inbox FOR SELECT USING (is_public);
		CREATE POLICY posts ON inbox FOR INSERT WITH CHECK (true); CREATE POLICY edits ON inbox FOR UPDATE USING (true);
		GRANT ALL ON notes, likes, inbox, likes_id_seq, inbox_id_seq TO %[1]s`, limited.Login.User))
	return db, unhurried(t, limited, source.Ask).mcp(always("accept"))
}

func TestAWriteUnderRowSecurityIsKept(t *testing.T) {
	t.Parallel()
	db, c := secured(t)
	for _, sql := range []string{
		"INSERT INTO notes (body) VALUES ('new'), ('newer')", "UPDATE notes SET body = 'all'",
		"UPDATE notes SET body = 'one' WHERE id = 2", "DELETE FROM notes WHERE id = 1", "DELETE FROM likes",
		"INSERT INTO notes (id, body) VALUES (1, 'up'), (4, 'in') ON CONFLICT (id) DO UPDATE SET body = excluded.body",
		"UPDATE notes SET body = 'any' WHERE id > 0 AND random() < 2", "UPDATE inbox SET n = 1 WHERE id < 0",
	} {
		undoesExactly(t, c, dumper(t, db, "notes", "likes", "inbox"), sql)
	}
}

func TestWhatRowSecurityHidesIsWrittenAsNativelyAndSaid(t *testing.T) {
	t.Parallel()
	db, c := secured(t)
	says := func(sql, what string) reply {
		t.Helper()
		written := c.sql(sql).ok(what)
		reply{t: t, text: c.questions[len(c.questions)-1]}.lacks("It can be undone")
		return written
	}
	// With RETURNING the first would fail, and the second would pass over the hidden rows.
	says("INSERT INTO inbox (is_public) VALUES (false)", "cannot be undone: row security hides")
	c.sql("UPDATE inbox SET n = 7").fails("PREVIEW_STALE")
	says("UPDATE inbox SET n = 7", "cannot be undone: row security hides")
	equal(t, db.Native(t, "SELECT count(*) FROM inbox WHERE n = 7"), "3")

	id := says("INSERT INTO inbox (is_public) VALUES (true)", "No policy on inbox lets this role take").kept()
	c.undo(id).fails("UNDO_CONFLICT", "kept from this account by row security")
	db.Native(t, "CREATE POLICY removes ON inbox FOR DELETE USING (true); DROP POLICY edits ON inbox")
	c.undo(id).ok("Took 1 row out of inbox")
	c.undo(says("DELETE FROM notes WHERE id = 2", "rows of likes that row security hides").kept()).ok()
}
