package main

import (
	"encoding/json"
	"strings"
	"testing"

	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/testdb"
)

func TestResultText(t *testing.T) {
	t.Parallel()
	testdb.Each(t, testdb.Engines, func(t *testing.T, db *testdb.Database) {
		u := newUser(t)
		handle := u.add("db", db.URL())
		c := u.mcp(nil)
		const sql = "SELECT id, note FROM items WHERE id > 1 ORDER BY id; SELECT name FROM items WHERE id < 0"
		result := c.sql(sql)
		result.matches("result")
		want := result.text
		equal(t, strings.Split(want, "\n")[0], handle+" "+db.Target.String())
		equal(t, c.sql(sql, "source", " "+strings.ToUpper(handle)).ok().text, want)
		equal(t, u.run("", "sql", "db", sql).ok().text, want)
		equal(t, u.run("\ufeff"+sql+"\r\n", "sql", handle).ok().text, want)
	})
}

func TestParamsAreBound(t *testing.T) {
	t.Parallel()
	testdb.Each(t, testdb.Engines, func(t *testing.T, db *testdb.Database) {
		c := connected(t, db, source.ReadOnly).mcp(nil)
		const hostile = `'); DROP TABLE items; -- \' ? :id 好`
		c.sql("SELECT name FROM items WHERE id = ? AND note <> '?'; SELECT ? AS s LIMIT?", "params", []any{2, hostile, 1}).
			is(`["name"]`, `["nut"]`, "(1 row)", `["s"]`, `["'); DROP TABLE items; -- \\' ? :id 好"]`, "(1 row)")
		c.sql("SELECT name FROM items WHERE id = :id OR qty = :id * 10 + :一 ORDER BY id", "params", object{"id": 1, "一": 20}).
			is(`["name"]`, `["bolt"]`, `["washer"]`, "(2 rows)")
		c.sql("SELECT count(*) AS n FROM items WHERE qty > ? AND ? AND COALESCE(?, name) <> ?", "params",
			[]any{10.5, true, nil, ""}).
			is(`["n"]`, "[2]", "(1 row)")
		for number, rows := range map[any]string{json.Number("9007199254740993"): "[1]",
			json.Number("9007199254740992"): "[0]", "9007199254740993": "[1]", "9007199254740992": "[0]"} {
			c.sql("SELECT count(*) FROM vals WHERE big = ?", "params", []any{number}).ok(rows)
		}
		own := per{postgres: "$2 AND qty = $1 AND '{\"a\":1}'::jsonb ? 'a'", sqlite: "?2 AND qty = ?1"}.of(db)
		if own != "" {
			c.sql("SELECT name FROM items WHERE id = "+own, "params", []int{20, 2}).ok(`["nut"]`)
		}
		c.sql("SELECT count(*) FROM items WHERE (:a IS NULL OR name = :a) AND :b IS NOT NULL AND name LIKE concat('%', :c)",
			"params", object{"a": nil, "b": "", "c": "t"}).ok("[2]")
		if db.Target.Engine != sqlite {
			c.sql("SELECT dec_wide + ?, 3 * ? FROM vals", "params", []json.Number{"0.01", "1.1"}).
				ok(`["123456789012345678901234567890.0223456789",3.3]`)
		}
		c.sql("SELECT ?, ?", "params", []int{1}).fails("INVALID_INPUT", "has no value")
		c.sql("SELECT :a").fails("INVALID_INPUT", "has no value")
		c.sql("SELECT '?'", "params", []int{1}).fails("INVALID_INPUT", "has no placeholder")
	})
}

func TestNumbersThatDSHMayHaveRoundedAreRefused(t *testing.T) {
	t.Parallel()
	c := connected(t, testdb.New(t, sqlite), source.ReadOnly).mcp(nil).asDSH(object{})
	for _, number := range []json.Number{"9007199254740992", "1e+21", "1234567890.12345678"} {
		c.sql("SELECT ?", "params", []any{number}).fails("INVALID_INPUT", "as a string")
	}
	c.sql("SELECT 1 IN (?)", "params", []any{[]json.Number{"1", "9007199254740992"}}).fails("INVALID_INPUT", "as a string")
	c.sql("SELECT ?, ?", "params", []json.Number{"9007199254740991", "0.00001234"}).ok("9007199254740991")
}

// endless has no last row, so only a read that stops the server ever returns.
var endless = per{
	postgres: "SELECT generate_series(1, 1000000000000) AS n",
	mariadb:  "SELECT seq AS n FROM seq_1_to_1000000000000",
	mysql: "SELECT /*+ NO_BNL() */ 1 AS n FROM mysql.help_relation a, mysql.help_relation b, mysql.help_relation c, " +
		"mysql.help_relation d",
	sqlite: "WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c) SELECT n FROM c",
}

func TestRowLimit(t *testing.T) {
	t.Parallel()
	testdb.Each(t, testdb.Engines, func(t *testing.T, db *testdb.Database) {
		c := connected(t, db, source.ReadOnly).mcp(nil)
		sql := endless.of(db)
		c.sql(sql).ok("(200 rows; truncated: ")
		// A LIMIT of its own overrides the server-side row limit, so this one must be cancelled.
		c.sql(sql+" LIMIT 100000000000; SELECT 'after' AS s", "maxRows", 5).ok("(5 rows; truncated: ", `["after"]`)
		c.sql(sql, "maxRows", 0).ok("truncated")
		c.sql("SELECT id FROM items", "maxRows", 3).ok("(3 rows)").lacks("truncated")
		c.sql("-- x\nSELECT 1 UNION ALL SELECT 2 UNION ALL SELECT 3 UNION ALL SELECT 4", "maxRows", 3).
			ok("(3 rows; truncated: ")
		c.sql("SELECT count(*) FROM (SELECT id FROM items UNION ALL SELECT id FROM orders) t", "maxRows", 1).ok("[5]")
		eventually(t, "the server is idle", func() bool { return running(t, db, " AS n") == 0 })
	})
}

func TestByteLimit(t *testing.T) {
	t.Parallel()
	testdb.Each(t, testdb.Engines, func(t *testing.T, db *testdb.Database) {
		c := connected(t, db, source.ReadOnly).mcp(nil)
		text := func(length string) string {
			return per{"": "repeat('好', " + length + ")", sqlite: "replace(hex(zeroblob(" + length + ")), '00', '好')"}.of(db)
		}
		c.sql("SELECT " + text("13000") + " AS s").ok(strings.Repeat("好", 13000)).lacks("truncated")
		cut := c.sql("SELECT id, "+text("1000000 * (id % 2)")+" AS s FROM items ORDER BY id").
			ok(`好…[truncated, 3000000 bytes]"]`, `[2,""]`, "(3 rows; 2 cells truncated")
		if len(cut.text) > 40000 || len(cut.text) < 39000 {
			t.Errorf("the result has %d bytes", len(cut.text))
		}
	})
}

func TestNoticesAndWarningsArePassedOn(t *testing.T) {
	t.Parallel()
	testdb.Each(t, testdb.Servers, func(t *testing.T, db *testdb.Database) {
		c := connected(t, db, source.ReadOnly).mcp(nil)
		if db.Target.Engine == postgres {
			db.Native(t, `CREATE FUNCTION chatty() RETURNS int LANGUAGE plpgsql
				AS $$BEGIN RAISE NOTICE E'hello\n[%]', current_user; RETURN 1; END$$`)
			c.sql("SELECT chatty()").ok(`notice: NOTICE: hello⟨\n⟩[***]`).lacks(db.Login.User)
			return
		}
		c.sql("SELECT CAST('12abc' AS signed) AS n").ok("[12]", "notice: Warning 1292: Truncated incorrect")
		c.sql("SELECT CAST('12abc' AS signed); SELECT 1; SELECT 2").ok("(1 row)\n[\"2\"]")
	})
}

func TestStringsAreReadAsTheSessionReadsThem(t *testing.T) {
	// Not parallel: it changes global settings of the shared servers.
	const backslashEndsIt, backslashEscapes = `SELECT 'C:\' AS dir, '; DELETE FROM items' AS s`,
		`SELECT 'it\'s; DELETE FROM items' AS s`
	testdb.Each(t, onlyPostgres, func(t *testing.T, db *testdb.Database) {
		db.Native(t, "ALTER DATABASE "+db.Target.Database+" SET standard_conforming_strings = off")
		c := connected(t, db, source.ReadOnly).mcp(nil)
		c.sql(backslashEscapes).ok(`["it's; DELETE FROM items"]`)
		c.sql(`SELECT 'a\'', pg_advisory_lock(1) -- '`).fails("READONLY_VIOLATION")
	})
	testdb.Each(t, mysqlFamily, func(t *testing.T, db *testdb.Database) {
		u := connected(t, db, source.ReadOnly)
		u.mcp(nil).sql(backslashEscapes).ok(`["it's; DELETE FROM items"]`)
		defer db.Native(t, "SET GLOBAL sql_mode = DEFAULT")
		db.Native(t, "SET GLOBAL sql_mode = 'NO_BACKSLASH_ESCAPES'")
		c := u.mcp(nil)
		c.sql(backslashEndsIt).ok(`["C:\\","; DELETE FROM items"]`)
		c.sql(`SELECT 'a\', get_lock('a', 0) -- '`).fails("READONLY_VIOLATION")
		db.Native(t, "SET GLOBAL sql_mode = 'ANSI'")
		c = u.mcp(nil)
		c.sql(`SELECT 1 AS "a\", get_lock('a', 0) -- "`).fails("READONLY_VIOLATION")
		c.sql(`SELECT "tune_server"()`).fails("READONLY_VIOLATION")
	})
}
