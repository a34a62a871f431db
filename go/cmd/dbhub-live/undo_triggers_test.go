package main

import (
	"fmt"
	"testing"

	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/testdb"
)

// stampedDocs has the usual triggers that keep a time and count versions.
func stampedDocs(db *testdb.Database) string {
	return "CREATE TABLE docs (id int PRIMARY KEY, body varchar(9), version int, fee int, updated_at timestamp NULL);" +
		"INSERT INTO docs VALUES (1, 'old', 1, 0, '2020-02-03 04:05:06');" +
		docsTrigger(db, "count_versions", "UPDATE", "version", "OLD.version + 1") +
		docsTrigger(db, "touch", "UPDATE", "updated_at", "CURRENT_TIMESTAMP") +
		docsTrigger(db, "birth", "INSERT", "updated_at", "CURRENT_TIMESTAMP")
}

func docsTrigger(db *testdb.Database, name, event, column, value string) string {
	if event == "UPDATE" && family(db) == sqlite {
		event += " OF body"
	}
	return fmt.Sprintf(per{
		postgres: `CREATE FUNCTION %[1]s() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.%[3]s := %[4]s; RETURN NEW; END';
			CREATE TRIGGER %[1]s BEFORE %[2]s ON docs FOR EACH ROW EXECUTE FUNCTION %[1]s();`,
		mysql:  "CREATE TRIGGER %[1]s BEFORE %[2]s ON docs FOR EACH ROW SET NEW.%[3]s = %[4]s;",
		sqlite: "CREATE TRIGGER %[1]s AFTER %[2]s ON docs BEGIN UPDATE docs SET %[3]s = %[4]s WHERE id = NEW.id; END;",
	}.of(db), name, event, column, value)
}

func TestAnUndoSetsATriggersStampsBackWhereItMay(t *testing.T) {
	eachAtOnce(t, []source.Engine{postgres, sqlite}, func(t *testing.T, db *testdb.Database) {
		db.Native(t, stampedDocs(db))
		c, dump := connected(t, db, source.Write).mcp(nil), dumper(t, db, "docs")
		id := c.sql("UPDATE docs SET body = 'new'").lacks("the old value").kept()
		c.undo(id, "dryRun", true).ok("count_versions").lacks("does not come back")
		c.undo(id).ok("version, updated_at of docs anew, so that was set back")
		equal(t, db.Native(t, "SELECT body, version, updated_at FROM docs;"), "old\t1\t2020-02-03 04:05:06")
		undoesExactly(t, c, dump, "DELETE FROM docs")
		undoesExactly(t, c, dump, "INSERT INTO docs (id, version) VALUES (2, 1); UPDATE docs SET body = 'both'")

		db.Native(t, docsTrigger(db, "charge", "UPDATE", "fee", "OLD.fee + 1"))
		c.undo(c.sql("UPDATE docs SET body = 'newer'").kept()).fails("UNDO_CONFLICT", "would not get its old fee back")
		equal(t, db.Native(t, "SELECT body, fee FROM docs;"), "newer\t1")
	})
}

func TestAStampThatStaysIsForetoldAndBarsNoEarlierUndo(t *testing.T) {
	eachAtOnce(t, []source.Engine{postgres, mariadb}, func(t *testing.T, db *testdb.Database) {
		db.Native(t, stampedDocs(db))
		limited := owner(t, db)
		db.Native(t, per{postgres: "GRANT ALL ON docs TO " + limited.Login.User, "": "SELECT 1"}.of(db))
		c := connected(t, limited, source.Ask).mcp(always("accept"))
		first, second := c.sql("UPDATE docs SET body = 'one'").kept(), c.sql("UPDATE docs SET body = 'two'").kept()
		const foretold = "the old value of version, updated_at of docs, if a trigger sets that anew"
		reply{t, c.questions[0], false}.has(foretold)
		c.undo(second).ok(foretold, "A trigger has set version", "not as it was")
		reply{t, c.questions[2], false}.has("If a trigger sets version, updated_at of docs anew")
		again := c.undo(first).kept()
		equal(t, db.Native(t, "SELECT body, version FROM docs"), "old\t5")

		db.Native(t, "UPDATE docs SET body = body")
		c.undo(again).fails("UNDO_CONFLICT", "has a new version")
	})
}

func TestAnUndoMasksTheValuesThatATriggerRepeats(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, postgres)
	db.Native(t, `CREATE TABLE accounts (id int PRIMARY KEY, password text, pin int, born date, secret bytea);
		INSERT INTO accounts VALUES (1, 'hun"ter2', 4711, '1987-06-05', 'xyzzy');
		CREATE TABLE vault (api_key text); INSERT INTO vault VALUES ('plugh');
		CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS
			$$BEGIN RAISE 'closed for % and %', NEW, (SELECT api_key FROM vault); END$$;
		CREATE TRIGGER refuse BEFORE INSERT ON accounts FOR EACH ROW EXECUTE FUNCTION refuse()`)
	u := connected(t, db, source.Write)
	u.run("", "set", "db", "--mask-column", "accounts.pin", "--mask-column", "accounts.born").ok()
	c := u.mcp(nil)
	id := c.sql(`DELETE FROM accounts WHERE password = 'hun"ter2' AND pin = 4711 AND born = '1987-06-05'`).kept()
	for _, shown := range []reply{
		c.undo(id).fails("EXECUTION_ERROR", "closed for", "[masked:"), c.undo(id, "dryRun", true).ok("[masked:"),
		u.run("", "changes", "--json").ok("DELETE FROM accounts"),
	} {
		shown.lacks("ter2", "4711", "1987", "78797a7a79", "plugh")
	}
}
