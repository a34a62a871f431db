package main

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/testdb"
)

const sessionEnded = "notice: each call is a new session"

// statements splits a table's cell, in which a line is one call.
func statements(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\t' })
}

func TestSQLThatWouldEndWithTheCallIsRefusedUnasked(t *testing.T) {
	t.Parallel()
	testdb.Each(t, testdb.Engines, func(t *testing.T, db *testdb.Database) {
		c := connected(t, db, source.Ask).mcp(always("accept"))
		for _, sql := range statements(`BEGIN
			COMMIT
			ROLLBACK
			SAVEPOINT s
			ROLLBACK TO s
			BEGIN; COMMIT
			CREATE TEMPORARY TABLE orders (id int, name varchar(9))
			CREATE TEMPORARY TABLE kept AS SELECT * FROM items
			` + per{
			postgres: `SET search_path TO staging
				SET ROLE postgres; SET session_replication_role = replica
				RESET ALL
				SELECT set_config('search_path', 'staging', false)
				LOCK TABLE items
				PREPARE d AS DELETE FROM items
				DECLARE c CURSOR WITH HOLD FOR SELECT 1
				LISTEN news`,
			mysql: `USE staging
				SET autocommit = 0
				SET @id = 7, foreign_key_checks = 0
				SET sql_log_bin = 0
				/*!40101 SET NAMES utf8 */
				LOCK TABLES items WRITE
				UNLOCK TABLES
				PREPARE d FROM 'DELETE FROM items'`,
			sqlite: `PRAGMA foreign_keys = on
				PRAGMA query_only = 1
				BEGIN IMMEDIATE
				ATTACH 'other.db' AS other`,
		}.of(db)) {
			c.sql(sql).fails("INVALID_INPUT", "each call is a new session")
		}
		equal(t, len(c.questions), 0)
	})
}

func TestTheReplySaysThatItsSessionHasEnded(t *testing.T) {
	t.Parallel()
	testdb.Each(t, testdb.Engines, func(t *testing.T, db *testdb.Database) {
		c := connected(t, db, source.Write).mcp(nil)
		setting := per{postgres: "SET search_path TO public", mysql: "USE " + db.Target.Database,
			sqlite: "PRAGMA cache_size = 99"}.of(db)
		for _, sql := range statements(setting + "; SELECT 1\nUPDATE items SET qty = 1; " + setting + `
			BEGIN; SELECT 1
			CREATE TEMPORARY TABLE kept AS SELECT * FROM items; SELECT count(*) FROM kept
			` + per{postgres: "SELECT pg_advisory_lock(1)\nSELECT set_config('app.id', '1', false); SELECT 1\nDO $$BEGIN SET " +
			"work_mem = '5MB'; END$$", mysql: "SELECT get_lock('a', 0)\nSELECT @n := 1"}.of(db)) {
			c.sql(sql).ok(sessionEnded)
		}
		for _, sql := range []string{"SELECT 1", "BEGIN; SELECT 1; COMMIT", "UPDATE items SET qty = 2",
			per{postgres: "SET LOCAL work_mem = '5MB'; SELECT 1", mysql: "SET GLOBAL max_connect_errors = DEFAULT",
				sqlite: "PRAGMA user_version = 1"}.of(db)} {
			c.sql(sql).ok().lacks("notice")
		}
	})
}

func TestAnInsertGivesItsIDAndTheNextCallCannotAskForIt(t *testing.T) {
	t.Parallel()
	testdb.Each(t, []source.Engine{mariadb, mysql, sqlite}, func(t *testing.T, db *testdb.Database) {
		db.Native(t, "CREATE TABLE parents (id integer PRIMARY KEY"+per{mysql: " AUTO_INCREMENT"}.of(db)+
			", name text); INSERT INTO parents VALUES (6, 'a')")
		c := connected(t, db, source.Ask).mcp(always("accept"))
		c.sql("INSERT INTO parents (name) VALUES ('b')").is("(1 row affected; last insert id 7)", "committed")
		for _, earlier := range statements(per{
			mysql:  "LAST_INSERT_ID()\n@@identity\n@@session.last_insert_id\nROW_COUNT()\nFOUND_ROWS()\n@parent",
			sqlite: "last_insert_rowid()\nchanges()",
		}.of(db)) {
			c.sql("UPDATE orders SET item_id = "+earlier).fails("INVALID_INPUT", "each call is a new session")
		}
		c.sql("UPDATE flags SET id = 2; UPDATE orders SET item_id = "+
			per{mysql: "LAST_INSERT_ID()", sqlite: "last_insert_rowid()"}.of(db)).fails("INVALID_INPUT", "no earlier insert")
		if family(db) == mysql {
			c.sql("SELECT REPLACE('a', 'a', 'b'); UPDATE orders SET item_id = LAST_INSERT_ID()").
				fails("INVALID_INPUT", "no earlier insert")
			c.sql("DELETE FROM flags; UPDATE orders SET item_id = @parent").fails("INVALID_INPUT", "no earlier SET")
			c.sql("SHOW WARNINGS").fails("INVALID_INPUT", "no earlier statement")
		}
		equal(t, len(c.questions), 1)
		equal(t, db.Native(t, "SELECT sum(item_id) FROM orders"), "3")
	})
}

func TestTheIDOfAPoolersOtherClientIsNotGivenOut(t *testing.T) {
	t.Parallel()
	pooled := testdb.New(t, postgres).PgBouncer(t)
	pooled.Native(t, "SELECT nextval('ticket_seq')")
	c := connected(t, pooled, source.Write).mcp(nil)
	c.sql("SELECT lastval()").fails("INVALID_INPUT", "no earlier insert")
	c.sql("UPDATE orders SET item_id = currval('ticket_seq')").fails("INVALID_INPUT", "no earlier insert")
	c.sql("SELECT nextval('ticket_seq'); SELECT lastval() AS id").ok(`["id"]` + "\n[2]")
}

func TestALargeResultIsCutForAnAccountWithOneConnection(t *testing.T) {
	t.Parallel()
	testdb.Each(t, mysqlFamily, func(t *testing.T, db *testdb.Database) {
		single := *db
		single.Login.User = "one_" + db.Target.Database
		db.Native(t, fmt.Sprintf(
			"CREATE USER %[1]s IDENTIFIED BY '%[2]s' WITH MAX_USER_CONNECTIONS 1; GRANT SELECT ON *.* TO %[1]s",
			single.Login.User, single.Login.Password))
		u := newUser(t)
		u.add("db", single.URL(), "--no-test")
		for _, sql := range []string{endless.of(db), endless.of(db) + " LIMIT 300000; SELECT 'after'"} {
			u.run("", "sql", "db", sql).ok("(200 rows; truncated")
			eventually(t, "the session ends", func() bool { return sessions(t, db) == "0" })
		}
	})
}

func TestAWriteDoesNotFindWhatItsAttemptAsAReadHadSet(t *testing.T) {
	t.Parallel()
	testdb.Each(t, mysqlFamily, func(t *testing.T, db *testdb.Database) {
		connected(t, db, source.Write).mcp(nil).sql("SET @n = IFNULL(@n, 0) + 1; SELECT @n AS n, done FROM restock_view").
			ok("[1,1]", "committed")
	})
}

func TestASettingOfOursIsNotPassedOffAsTheServers(t *testing.T) {
	t.Parallel()
	testdb.Each(t, testdb.Servers, func(t *testing.T, db *testdb.Database) {
		c := connected(t, db, source.ReadOnly).mcp(nil)
		c.sql(per{postgres: "SHOW transaction_read_only", mysql: "SHOW VARIABLES LIKE '%read_only%'"}.of(db)).
			ok("not the server's own")
		c.sql(per{postgres: "SHOW work_mem", mysql: "SELECT @@time_zone"}.of(db)).ok().lacks("notice")
	})
}

func TestAReadScriptCannotLiftTheServersTimeLimit(t *testing.T) {
	t.Parallel()
	testdb.Each(t, testdb.Servers, func(t *testing.T, db *testdb.Database) {
		c := connected(t, db, source.ReadOnly).mcp(nil)
		script := per{postgres: "SET statement_timeout = %d000; SHOW statement_timeout",
			mysql:   "SET max_execution_time = %d000; SELECT @@max_execution_time",
			mariadb: "SET max_statement_time = %d; SELECT @@max_statement_time"}.of(db)
		for seconds, want := range map[int]string{0: "61", 900: "61", 37: "37"} {
			rows := strings.Split(c.sql(fmt.Sprintf(script, seconds)).ok().text, "\n")
			equal(t, strings.Trim(rows[3], `["`)[:2], want)
		}
	})
}

func TestMistakesAreNamedAndRaiseNoQuestion(t *testing.T) {
	t.Parallel()
	testdb.Each(t, testdb.Engines, func(t *testing.T, db *testdb.Database) {
		c := connected(t, db, source.Ask).mcp(always("accept"))
		c.sql("selct 1").fails("INVALID_INPUT", `"selct"`, "Did you mean SELECT?")
		c.sql("DELETE FROM orders;\nUPDAET items SET qty = 0").fails("INVALID_INPUT", "line 2", "Did you mean UPDATE?")
		for _, sql := range []string{`\dt`, `\d items`, ".tables", ".schema items", "list the tables", "42",
			per{postgres: "DESCRIBE items", mysql: "source dump.sql", sqlite: "SHOW TABLES"}.of(db),
			per{"": `\l`, postgres: `SELECT 1 \gset`}.of(db)} {
			c.sql(sql).fails("INVALID_INPUT", "dbhub_search_objects")
		}
		if closer := (per{postgres: ` \gx`, mysql: `\G`}).of(db); closer != "" {
			c.sql("SELECT name FROM items WHERE id = 1"+closer+"\nSELECT 2 AS n"+closer+";").
				is(`["name"]`, `["bolt"]`, "(1 row)", `["n"]`, "[2]", "(1 row)")
		}
		equal(t, len(c.questions), 0)
		equal(t, db.Native(t, "SELECT count(*) FROM orders"), "2")
	})
}

func TestAListIsAParameter(t *testing.T) {
	t.Parallel()
	testdb.Each(t, testdb.Engines, func(t *testing.T, db *testdb.Database) {
		c := connected(t, db, source.ReadOnly).mcp(nil)
		count := func(condition string, params any) reply {
			return c.sql("SELECT count(*) FROM items WHERE "+condition, "params", params)
		}
		count("id IN (?) AND qty > ?", []any{[]int{1, 2, 9}, 10}).ok("[1]")
		count("name NOT IN :names AND name NOT IN (:names)", object{"names": []string{"nut", "'), ('bolt"}}).ok("[2]")
		count("(id, name) IN (?)", []any{[]any{[]any{1, "bolt"}, []any{2, "bolt"}}}).ok("[1]")
		count("id IN (?)", []any{[]int{}}).fails("INVALID_INPUT", "empty array")
		count("name = ?", []any{[]string{"nut"}}).fails("INVALID_INPUT", "fits only IN")
		if db.Target.Engine == postgres {
			count("id = ANY($1) AND name <> ALL($2)", []any{[]int{1, 2}, []string{`a"b\`, "nut"}}).ok("[1]")
			count("ARRAY[id] <@ ?", []any{[]int{1, 3}}).ok("[2]")
			count("id = ANY(?)", []any{[]int{}}).ok("[0]")
			c.sql("SELECT ?::text[] AS a", "params", []any{[]any{"a,b", nil, "NULL"}}).ok(`["{\"a,b\",NULL,\"NULL\"}"]`)
		}
		tooMany := make([]int, 70_000)
		count("id IN (?)", []any{tooMany}).fails("INVALID_INPUT", "70000 parameters")
	})
}

// A prepared statement's numbers and times come in binary, so their text is ours.
func TestValuesReadTheSameWithParameters(t *testing.T) {
	t.Parallel()
	testdb.Each(t, mysqlFamily, func(t *testing.T, db *testdb.Database) {
		db.Native(t, `SET sql_mode = ''; CREATE TABLE odd (zip int(5) zerofill, rate float(6,2) zerofill, y year,
				low tinyint, medium mediumint, t time(6));
			INSERT INTO odd VALUES (2134, 1.5, 0, -128, -8388608, '00:00:00')`)
		c := connected(t, db, source.Write).mcp(nil)
		const query = "SELECT *, sec_to_time(1.5e0), from_unixtime(1e0), addtime(dt, '0:0:0.25'), NULL FROM odd, vals"
		want := c.sql(query).ok(`["02134","001.50","0000",-128,-8388608,"00:00:00.000000",`).text
		equal(t, c.sql(query+" WHERE ?", "params", []bool{true}).ok().text, want)

		c.sql("UPDATE items SET qty = ?; INSERT INTO orders SELECT ROW_COUNT(), ?, NULL", "params", []int{0, 1}).ok()
		equal(t, db.Native(t, "SELECT min(id) FROM orders"), "3")
		// Three uses of one parameter make a request of more than one packet.
		c.sql("SELECT length(:s) + length(:s) + length(:s)", "params", object{"s": strings.Repeat("x", 6_000_000)}).
			ok("[18000000]")
		c.sql("SELECT repeat('x', 20000000) AS s, 7").ok(`…[truncated, 20000000 bytes]",7]`)
	})
}

func TestTheServersRowLimitCutsNoCatalog(t *testing.T) {
	// Not parallel: it changes global settings of the shared servers.
	testdb.Each(t, mysqlFamily, func(t *testing.T, db *testdb.Database) {
		u := connected(t, db, source.ReadOnly)
		db.Native(t, "SET GLOBAL sql_select_limit = 1")
		defer db.Native(t, "SET GLOBAL sql_select_limit = DEFAULT")
		u.mcp(nil).call("dbhub_search_objects", object{"source": "db", "object_type": "column", "table": "items"}).
			ok("(4 columns)")
	})
}

func TestBytesThatAreNotUTF8InASQLASCIIDatabaseAreHex(t *testing.T) {
	t.Parallel()
	db := *testdb.New(t, postgres)
	name := db.Target.Database + "_ascii"
	db.Native(t, "CREATE DATABASE "+name+" ENCODING 'SQL_ASCII' TEMPLATE template0")
	db.Native(t, `\c `+name+`
		CREATE TABLE people (name text); INSERT INTO people VALUES (E'Ren\xe9e'), ('张三');
		COMMENT ON TABLE people IS E'caf\xe9'`)
	db.Target.Database = name
	for _, route := range []*testdb.Database{&db, db.PgBouncer(t)} {
		c := connected(t, route, source.Write).mcp(nil)
		c.sql("SELECT name FROM people ORDER BY 1").is(`["name"]`, `["0x52656EE965"]`, `["张三"]`, "(2 rows)")
		c.sql("SELECT name FROM people", "export", "json").ok("exported 2 rows")
		c.sql("UPDATE people SET name = name RETURNING name").ok("0x52656EE965", "committed")
		c.call("dbhub_search_objects", object{"source": "db", "object_type": "table", "detail_level": "full"}).
			ok("0x636166E9")
	}
}

// holdLock has the native client lock the table items until the test ends.
func holdLock(t *testing.T, db *testdb.Database) {
	t.Helper()
	client := child(t, lifetime, db.Client...)
	stdin, err := client.StdinPipe()
	must(t, err)
	must(t, client.Start())
	t.Cleanup(func() { must(t, errors.Join(stdin.Close(), client.Wait())) })
	_, err = io.WriteString(stdin, per{postgres: "BEGIN; LOCK items;\n", mysql: "LOCK TABLES items WRITE;\n"}.of(db))
	must(t, err)
	eventually(t, "the table is locked", func() bool {
		return db.Fails(per{postgres: "SET lock_timeout = 1", mysql: "SET lock_wait_timeout = 1"}.of(db) +
			"; SELECT 1 FROM items")
	})
}

func TestAWaitForALockIsNotBlamedOnTheSQL(t *testing.T) {
	t.Parallel()
	testdb.Each(t, testdb.Servers, func(t *testing.T, db *testdb.Database) {
		u := connected(t, db, source.Write)
		u.run("", "set", "db", "--read-timeout", "1s", "--write-timeout", "1s").ok()
		holdLock(t, db)
		c := u.mcp(nil)
		for _, sql := range []string{"SELECT * FROM items", "DELETE FROM items",
			per{postgres: "LOCK items; SELECT 1", mysql: "ALTER TABLE items ADD n int"}.of(db)} {
			c.sql(sql).fails("LOCK_TIMEOUT", "Another session holds a lock").lacks("Ask for less", "Correct the SQL")
		}
	})
}

func TestAMissingPermissionIsNotBlamedOnTheSQL(t *testing.T) {
	t.Parallel()
	testdb.Each(t, testdb.Servers, func(t *testing.T, db *testdb.Database) {
		reader := *db
		reader.Login.User = "guest_" + db.Target.Database
		db.Native(t, fmt.Sprintf(
			per{postgres: "CREATE ROLE %[1]s LOGIN PASSWORD '%[2]s'", mysql: "CREATE USER %[1]s IDENTIFIED BY '%[2]s'"}.of(db)+
				"; GRANT SELECT ON orders TO %[1]s", reader.Login.User, reader.Login.Password))
		connected(t, &reader, source.ReadOnly).mcp(nil).sql("SELECT * FROM items").
			fails("EXECUTION_ERROR", "lacks a permission").lacks("Correct the SQL")
	})
}

func TestAServerOfAnotherKindIsNamedAsTheCause(t *testing.T) {
	t.Parallel()
	wrong := testdb.New(t, mariadb)
	wrong.Target.Engine = postgres
	for _, options := range []string{"", "?sslmode=disable", "?sslmode=require"} {
		newUser(t).run(wrong.URL()+options, "add", "db").fails("SOURCE_UNREACHABLE", "port").lacks("%!", "<nil>")
	}
}
