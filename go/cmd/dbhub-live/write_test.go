package main

import (
	"slices"
	"strings"
	"testing"

	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/testdb"
)

func TestTheReplySaysWhatWasCommitted(t *testing.T) {
	t.Parallel()
	const bad, ids = "INSERT INTO nope VALUES (1)", "SELECT id FROM t ORDER BY id"
	insert := func(id string) string { return "INSERT INTO t VALUES (" + id + "); " }
	transactionalDDL := []source.Engine{postgres, sqlite}
	tests := []struct {
		name    string
		engines []source.Engine
		sql     string
		// code is empty for success. kept lists the ids in the table afterwards.
		code, says, kept string
	}{
		{"counts and own writes", nil, insert("1), (2") + "UPDATE t SET id = 3 WHERE id = 9; SELECT count(*) AS n FROM t", "",
			"(0 rows affected)\n[\"n\"]\n[2]\n(1 row)\ncommitted", "1 2"},
		{"all or nothing", nil, insert("1") + bad + ";" + insert("2"), "EXECUTION_ERROR",
			"Outcome: statements 1-2 rolled back; statement 3 not run.", ""},
		{"own commit", nil, "BEGIN;" + insert("1") + "COMMIT;", "", "\ncommitted", "1"},
		{"own rollback", nil, "BEGIN;" + insert("1") + "ROLLBACK", "", "\nrolled back", ""},
		{"commit without begin", nil, insert("1") + "COMMIT; COMMIT", "", "\ncommitted", "1"},
		{"failure after own commit", nil, "BEGIN;" + insert("1") + "COMMIT;" + insert("2") + bad, "EXECUTION_ERROR",
			"statements 1-3 committed; statements 4-5 rolled back", "1"},
		{"a rollback of unclear reach", nil, insert("1") + "ROLLBACK;" + insert("2"), "INVALID_INPUT",
			"ROLLBACK with no BEGIN", ""},
		{"what no transaction may precede", mysqlFamily, insert("1") + "SET sql_log_bin = 1", "EXECUTION_ERROR",
			"put COMMIT before", ""},
		{"left open", nil, "BEGIN;" + insert("1"), "TRANSACTION_LEFT_OPEN", "Outcome: rolled back.", ""},
		{"left open by a chain", testdb.Servers, "BEGIN;" + insert("1") + "COMMIT AND CHAIN;" + insert("2"),
			"TRANSACTION_LEFT_OPEN", "statement 4 rolled back", "1"},
		{"a chain with nothing after it", testdb.Servers, "BEGIN;" + insert("1") + "COMMIT AND CHAIN", "", "\ncommitted",
			"1"},
		{"work before a begin joins it", nil, insert("1") + "BEGIN;" + bad + "; COMMIT", "EXECUTION_ERROR",
			"statements 1-3 rolled back", ""},
		{"work before a begin survives its rollback", nil, insert("1") + "BEGIN;" + insert("2") + "ROLLBACK", "",
			"statement 1 committed; statements 2-4 rolled back", "1"},
		{"a pragma that reads commits nothing", onlySQLite, insert("1") + "PRAGMA foreign_keys;" + bad, "EXECUTION_ERROR",
			"Outcome: rolled back.", ""},
		{"a sequence stays moved", onlyPostgres, "SELECT setval('ticket_seq', 9);" + bad, "EXECUTION_ERROR",
			"statement 1 rolled back, except for effects", ""},
		{"a setting stays", mysqlFamily, "SET GLOBAL max_connect_errors = DEFAULT;" + bad, "EXECUTION_ERROR",
			"statement 1 rolled back, except for effects", ""},
		{"two-phase commit", mysqlFamily, "XA START 'a';" + insert("1"), "INVALID_INPUT", "two-phase", ""},
		{"missing procedure", onlyPostgres, "CALL nope()", "EXECUTION_ERROR", "Outcome: rolled back.", ""},
		{"make a procedure that commits", onlyPostgres,
			"CREATE PROCEDURE batches() LANGUAGE plpgsql AS $$BEGIN " + insert("1") + "COMMIT; END$$", "", "\ncommitted", ""},
		{"call it alone", onlyPostgres, "CALL batches()", "", "\ncommitted", "1"},
		{"count of a new table", onlyPostgres, "CREATE TABLE made AS SELECT * FROM flags", "", "(1 row affected)", ""},
		{"nested begin", nil, "BEGIN;" + insert("1") + "BEGIN; ROLLBACK", "EXECUTION_ERROR", "statements 1-2 rolled back",
			""},
		{"savepoints", nil, insert("1") + "SAVEPOINT a;" + insert("2") + "ROLLBACK TO SAVEPOINT a;" + insert("3"), "",
			"\nstatements 1, 5 committed; statements 2-4 rolled back", "1 3"},
		{"all back to a savepoint", nil, "SAVEPOINT s;" + insert("1") + "ROLLBACK TO s", "", "\nrolled back", ""},
		{"savepoints of one name", transactionalDDL, "SAVEPOINT s;" + insert("1") + "SAVEPOINT S;" + insert("2") +
			"RELEASE s;" + insert("3") + "ROLLBACK TO s", "", "\nrolled back", ""},
		{"a savepoint left for later", nil, "SAVEPOINT s;" + insert("1"), "TRANSACTION_LEFT_OPEN", "set a savepoint", ""},
		{"a savepoint and no transactions in the table", mysqlFamily,
			"SAVEPOINT s; INSERT INTO legacy_log VALUES (1); ROLLBACK TO s", "", "except in tables without transactions", ""},
		{"autocommit off and no commit", mysqlFamily, "SET autocommit = 0;" + insert("1"), "TRANSACTION_LEFT_OPEN",
			"turned autocommit off", ""},
		{"a procedure that commits, checked late", mysqlFamily,
			insert("1") + "CALL nightly_purge(); SELECT ROW_COUNT();" + insert("2"), "",
			"statements 1-2 ran under transaction control of its own, which decided what was kept; statements 3-4 committed",
			"1 2"},
		{"a procedure that does not, checked late", mysqlFamily,
			insert("1") + "CALL purge_items(); SELECT ROW_COUNT();" + bad, "EXECUTION_ERROR", "Outcome: rolled back.", ""},
		{"what was committed is shown with the error", nil, insert("1") + "COMMIT;" + bad, "EXECUTION_ERROR",
			"\n(1 row affected", "1"},
		{"isolation level", onlyPostgres, "BEGIN; SET TRANSACTION ISOLATION LEVEL SERIALIZABLE;" + insert("1") + "END", "",
			"\ncommitted", "1"},
		{"isolation level", mysqlFamily, "SET TRANSACTION ISOLATION LEVEL SERIALIZABLE; START TRANSACTION;" + insert("1") +
			"COMMIT", "", "\ncommitted", "1"},
		{"DDL rolls back", transactionalDDL, insert("1") + "CREATE TABLE u (a int);" + bad, "EXECUTION_ERROR",
			"Outcome: rolled back.", ""},
		{"DDL commits", mysqlFamily, insert("1") + "CREATE TABLE u (a int);" + insert("2") + bad, "EXECUTION_ERROR",
			"statements 1-2 committed; statements 3-4 rolled back", "1"},
		{"failed DDL commits too", mysqlFamily, insert("1") + "CREATE TABLE t (a int)", "EXECUTION_ERROR",
			"statement 1 committed; statement 2 failed", "1"},
		{"unparsed DDL does not", mysqlFamily, insert("1") + "CREATE TABEL u", "EXECUTION_ERROR", "Outcome: rolled back.",
			""},
		{"autocommit cannot be turned on", mysqlFamily, "SET autocommit = 1;" + insert("1") + bad, "EXECUTION_ERROR",
			"statements 2-3 rolled back", ""},
		{"procedure rolls back", testdb.Servers, insert("1") + "CALL purge_items();" + bad, "EXECUTION_ERROR",
			"Outcome: rolled back.", ""},
		{"procedure that commits", mysqlFamily, insert("1") + "CALL nightly_purge();" + insert("2") + bad, "EXECUTION_ERROR",
			"statements 1-2 ran under transaction control of its own", "1"},
		{"block that commits", onlyPostgres, "DO $$BEGIN " + insert("1") + "COMMIT; END$$", "", "\ncommitted", "1"},
		{"outside a transaction", transactionalDDL, insert("1") + "VACUUM;" + insert("2") + bad, "EXECUTION_ERROR",
			"statements 1-2 committed; statements 3-4 rolled back", "1"},
		{"concurrent index", onlyPostgres, "CREATE INDEX CONCURRENTLY ON t (id)", "", "(done)\ncommitted", ""},
		{"commit is refused", onlyPostgres, "ALTER TABLE t ADD UNIQUE (id) INITIALLY DEFERRED;" + insert("1), (1"),
			"EXECUTION_ERROR", "Outcome: rolled back.", ""},
		{"copy needs no client", onlyPostgres, insert("1") + "COPY t TO STDOUT; COPY t FROM STDIN", "INVALID_INPUT",
			"pass into and file", ""},
		{"nor does LOAD DATA", mysqlFamily, insert("1") + "LOAD DATA LOW_PRIORITY LOCAL INFILE 'a.csv' INTO TABLE t",
			"INVALID_INPUT", "pass into and file", ""},
		{"pragma takes effect", onlySQLite, "PRAGMA foreign_keys = ON; INSERT INTO orders VALUES (9, 99, '')",
			"EXECUTION_ERROR", "FOREIGN KEY", ""},
		{"no transactions in the table", mysqlFamily, insert("1") + "INSERT INTO legacy_log VALUES (1);" + bad,
			"EXECUTION_ERROR", "except in tables without transactions", ""},

		{"trigger body", onlySQLite, "CREATE TRIGGER g AFTER INSERT ON flags BEGIN " + insert("1") +
			insert("CASE WHEN 1 THEN 2 END") + "END; INSERT INTO flags (id) VALUES (5)", "", "\ncommitted", "1 2"},
		{"atomic body", onlyPostgres, "CREATE PROCEDURE p(n int) BEGIN ATOMIC " + insert("$1") + insert("2") +
			"END; CALL p(1)", "", "\ncommitted", "1 2"},
		{"rule body", onlyPostgres, "CREATE RULE r AS ON UPDATE TO flags DO (" + insert("1") + insert("2") +
			"); UPDATE flags SET id = 5", "", "\ncommitted", "1 2"},
		{"procedure body", mysqlFamily, "CREATE PROCEDURE p() x:BEGIN IF 1 THEN BEGIN " + insert("1") +
			"END; END IF; REPEAT " + insert("2") + "UNTIL 1 END REPEAT; SELECT 'a'; SELECT 'b'; END x; CALL p()", "",
			"[\"a\"]\n(1 row)\n[\"b\"]\n[\"b\"]\n(1 row)\ncommitted", "1 2"},
		{"bare IF body", mysqlFamily, "CREATE TRIGGER g AFTER INSERT ON flags FOR EACH ROW IF 1 THEN " + insert("1") +
			"ELSE " + insert("2") + "END IF; INSERT INTO flags (id) VALUES (5)", "", "\ncommitted", "1"},
		{"DELIMITER", mysqlFamily, "DELIMITER $$\r\nCREATE PROCEDURE q() BEGIN " + insert("1") + insert("2") +
			"END$$\r\nDELIMITER ;\r\nCALL q();", "", "\ncommitted", "1 2"},
	}
	testdb.Each(t, testdb.Engines, func(t *testing.T, db *testdb.Database) {
		t.Parallel()
		c := connected(t, db, source.Write).mcp(nil)
		for _, test := range tests {
			if test.engines != nil && !slices.Contains(test.engines, db.Target.Engine) {
				continue
			}
			t.Run(test.name, func(t *testing.T) {
				db.Native(t, "DROP TABLE IF EXISTS t"+per{postgres: " CASCADE"}.of(db)+"; CREATE TABLE t (id int)")
				if result := c.in(t).sql(test.sql); test.code == "" {
					result.ok(test.says)
				} else {
					result.fails(test.code, test.says)
				}
				equal(t, strings.ReplaceAll(db.Native(t, ids), "\n", " "), test.kept)
			})
		}
	})
}

func TestAWriteCompletesPastTheRowLimit(t *testing.T) {
	t.Parallel()
	testdb.Each(t, []source.Engine{postgres, mariadb, sqlite}, func(t *testing.T, db *testdb.Database) {
		db.Native(t, "CREATE TABLE t (id int); INSERT INTO t SELECT n FROM ("+endless.of(db)+" LIMIT 20000) e")
		connected(t, db, source.Write).mcp(nil).
			sql("DELETE FROM t WHERE id > ? RETURNING id", "params", []int{1}, "maxRows", 2).
			ok("(2 rows; truncated: it ran to its end", "19999 rows affected)\ncommitted")
		equal(t, db.Native(t, "SELECT count(*) FROM t"), "1")
	})
}

func TestAReadThatTheEngineFindsToWriteRunsOnceAsAWrite(t *testing.T) {
	t.Parallel()
	testdb.Each(t, testdb.Servers, func(t *testing.T, db *testdb.Database) {
		c := connected(t, db, source.Write).mcp(nil)
		c.sql("SELECT restock() FROM orders", "maxRows", 1).ok("committed")
		equal(t, db.Native(t, itemsProbe), "3\t66")
		c.sql("SELECT count(*) FROM items").ok().lacks("committed")
	})
}

func TestTheOutcomeOfThousandsOfTransactionsIsShort(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, postgres)
	sql := strings.Repeat("BEGIN; UPDATE flags SET id = id + 1; COMMIT; BEGIN; DELETE FROM flags; ROLLBACK;", 300) +
		"SELECT 1 / 0"
	result := connected(t, db, source.Write).mcp(nil).sql(sql).
		fails("EXECUTION_ERROR", "Outcome: statements 1-3, 7-9, ", ", …, 1795-1797 (900 in all) committed; statements 4-6, ",
			"1798-1801 (901 in all) rolled back.")
	if cause, _, _ := strings.Cut(result.text, "\n"); len(cause) > 1000 || len(result.text) > 40000 {
		t.Errorf("the error has %d bytes, and %d with the results", len(cause), len(result.text))
	}
	equal(t, db.Native(t, "SELECT id FROM flags"), "301")
}
