package main

import (
	"fmt"
	"strings"
	"testing"

	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/testdb"
)

// copyInto reads the environment "prod" into a table of "db".
func (c *client) copyInto(into, sql string, more ...any) reply {
	c.t.Helper()
	return c.sql(sql, append([]any{"into", into, "from", "prod"}, more...)...)
}

var kindsDDL = per{
	postgres: `(id bigint PRIMARY KEY, yes boolean, raw bytea, at timestamp(6), instant timestamptz, price numeric(12, 4),
		single real, wide double precision, doc jsonb, tag uuid, words text)`,
	mysql: `(id bigint PRIMARY KEY, yes boolean, raw blob, at datetime(6), instant timestamp(6) NULL, price decimal(12, 4),
		single float, wide double, doc json, tag char(36), words text) CHARACTER SET utf8mb4`,
	sqlite: `(id INTEGER PRIMARY KEY, yes boolean, raw blob, at datetime, instant text, price decimal(12, 4),
		single real, wide real, doc text, tag text, words text)`,
}

func TestValuesSurviveATripThroughEveryEngine(t *testing.T) {
	eachAtOnce(t, withMySQL57, func(t *testing.T, db *testdb.Database) {
		home := testdb.New(t, postgres)
		home.Native(t, "CREATE TABLE kinds "+kindsDDL.of(home)+`; CREATE TABLE back (LIKE kinds);
			INSERT INTO kinds VALUES (9007199254740993, true, '\x00ff5c27', '2024-02-29 23:59:59.123456',
				'2024-10-27 02:30:00.5+02', 12345678.0001, 1.2345678, 0.30000000000000004, '{"a": [1, "é\n"]}',
				'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', E' it''s \\N\t\n😀 '),
				(-1, false, '', '1000-01-01', '1970-01-02 00:00Z', -0.5, -1e30, 5e-300, '"x"', NULL, '');
			INSERT INTO kinds (id) VALUES (0);
			ALTER DATABASE `+home.Target.Database+` SET DateStyle = 'SQL, DMY';
			ALTER DATABASE `+home.Target.Database+` SET extra_float_digits = 0;
			ALTER DATABASE `+home.Target.Database+` SET bytea_output = escape;`)
		db.Native(t, "CREATE TABLE kinds "+kindsDDL.of(db)+";")
		u := newUser(t)
		u.add("db", db.URL()+per{mysql: "?time_zone=%27%2B05:30%27"}.of(db), "--access", "write")
		u.add("prod", home.URL(), "--access", "write")
		c := u.mcp(nil)

		c.copyInto("kinds", "SELECT * FROM kinds").is("(3 rows affected)", "committed")
		c.sql("SELECT * FROM kinds", "source", "prod", "into", "back", "from", "db").ok("(3 rows affected)")
		const all = "SET extra_float_digits = 3; SELECT * FROM "
		equal(t, home.Native(t, all+"back ORDER BY id;"), home.Native(t, all+"kinds ORDER BY id;"))

		id := c.sql("SELECT id + 5 AS id, raw FROM kinds WHERE id < ?", "params", []int{1}, "into", "kinds", "from", "db").
			ok("(2 rows affected)").kept()
		c.undo(id).ok("(2 rows affected)")
		c.copyInto("kinds", "SELECT 7 AS id, 1 AS price UNION ALL SELECT 8, 0.12345678901234567890123").
			fails("INVALID_INPUT", "row ", ", column price")
		equal(t, db.Native(t, "SELECT count(*) FROM kinds;"), "3")
	})
}

func TestCopyingMaskedValuesAlwaysNeedsTheUser(t *testing.T) {
	t.Parallel()
	prod, db := testdb.New(t, sqlite), testdb.New(t, postgres)
	const token = "ghp_" + "0123456789abcdefghijklmnopqrstuvwxyz"
	prod.Native(t, `CREATE TABLE users (id int PRIMARY KEY, password text, bio text);
		INSERT INTO users SELECT value, 'hunter2-' || value, iif(value = 50, 'see `+token+`', 'plain')
		FROM generate_series(1, 50);`)
	db.Native(t, `CREATE TABLE users (id int PRIMARY KEY, password text, bio text, note text UNIQUE);
		CREATE FUNCTION tell() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE NOTICE ''%'', NEW; RETURN NULL; END';
		CREATE TRIGGER tell AFTER INSERT ON users FOR EACH ROW EXECUTE FUNCTION tell();`)
	u := connected(t, db, source.Write)
	u.add("prod", prod.URL(), "--access", "read-only")

	u.mcp(nil).copyInto("users", "SELECT * FROM users").fails("APPROVAL_UNAVAILABLE", "copying masked values")
	u.mcp(nil).copyInto("users", "SELECT id, password AS note FROM users", "dryRun", true).
		ok("masked columns: note.", "note will not be masked", `note = "[masked:`).lacks("hunter2")
	c := u.mcp(always("accept")).asDSH(object{"mode": "danger-full-access", "approval": "never"})
	c.shim = func(q question) object {
		equal(t, string(q.Kind), "confirm")
		return object{"action": "accept"}
	}
	c.copyInto("users", "SELECT id, (SELECT min(password) FROM users) AS note FROM users").
		fails("EXECUTION_ERROR", "row 2, column note:").lacks("hunter2")
	c.copyInto("users", "SELECT * FROM users").ok("(50 rows affected)", "notices are left out").lacks("hunter2", token)
	reply{t, c.questions[1], false}.has("masked columns: password, bio.", "Triggers that fire: tell").
		lacks("hunter2", token)
	equal(t, db.Native(t, "SELECT password, bio FROM users WHERE id = 50;"), "hunter2-50\tsee "+token)
	u.run("", "audit", "--limit", "2").ok("load into users from", "read", "approved")

	u.mcp(nil).copyInto("users", "SELECT id + 50 AS id FROM users").ok("(50 rows affected)")
}

// The masks add columns to such a query, to judge each cut text by the whole.
func TestACopyOfCutTextKeepsItsOtherValuesExact(t *testing.T) {
	t.Parallel()
	prod, db := testdb.New(t, mariadb), testdb.New(t, sqlite)
	prod.Native(t, "CREATE TABLE posts (body text, score float); INSERT INTO posts VALUES ('some words', 1.2345678);")
	db.Native(t, "CREATE TABLE posts (body text, score real);")
	u := connected(t, db, source.Write)
	u.add("prod", prod.URL())
	u.mcp(nil).copyInto("posts", "SELECT substr(body, 1, 4) AS body, score FROM posts").ok()
	equal(t, db.Native(t, "SELECT * FROM posts;"), "some\t1.2345678")
}

func TestACopyOnlyReadsItsSource(t *testing.T) {
	t.Parallel()
	prod, db := testdb.New(t, postgres), testdb.New(t, sqlite)
	db.Native(t, "CREATE TABLE ids (id int);")
	prod.Native(t, "CREATE FUNCTION wipe() RETURNS int LANGUAGE sql AS 'DELETE FROM orders; SELECT 1';")
	u := connected(t, db, source.Write)
	u.add("prod", prod.URL(), "--access", "write")
	c := u.mcp(nil)
	c.copyInto("ids", "DELETE FROM items RETURNING id").fails("INVALID_INPUT", "only reads")
	c.copyInto("ids", "SELECT wipe() AS id").fails("INVALID_INPUT", "only reads")
	c.copyInto("ids", "SELECT 1 AS id; SELECT 2 AS id").fails("INVALID_INPUT", "one query")
	c.copyInto("ids", "SELECT 1 AS di").fails("INVALID_INPUT", "is not a column of ids")
	c.copyInto("ids", "SELECT 1 / (3 - n) AS id FROM generate_series(1, 5) n").fails("EXECUTION_ERROR", "division by zero")
	equal(t, prod.Native(t, itemsProbe+";"), itemsAtFirst)
	equal(t, db.Native(t, "SELECT count(*) FROM ids;"), "0")
	c.copyInto("ids", "SET search_path = public; SELECT id FROM items").ok("(3 rows affected)")
}

func TestAnInstantKeepsItsPlaceWhereClocksChange(t *testing.T) {
	eachAtOnce(t, mysqlFamily, func(t *testing.T, db *testdb.Database) {
		// The zone goes from +02:00 to +01:00 at 2024-10-27 01:00 UTC.
		db.Native(t, `CREATE TABLE moments (id int PRIMARY KEY, at timestamp NULL);
			INSERT INTO mysql.time_zone VALUES (9017, 'N'); INSERT INTO mysql.time_zone_name VALUES ('Test/Load', 9017);
			INSERT INTO mysql.time_zone_transition_type VALUES (9017, 0, 3600, 0, 'W'), (9017, 1, 7200, 1, 'S');
			INSERT INTO mysql.time_zone_transition VALUES (9017, 1711846800, 1), (9017, 1729990800, 0);`)
		other := testdb.New(t, postgres)
		other.Native(t, "CREATE TABLE moments (id int PRIMARY KEY, at timestamptz);")
		u := newUser(t)
		u.add("db", db.URL()+"?time_zone=%27Test/Load%27", "--access", "write")
		u.add("prod", other.URL(), "--access", "write")
		c := u.mcp(nil)
		c.copyInto("moments", `SELECT id, to_timestamp(1729990800 + s) AS at
			FROM (VALUES (1, -3601), (2, -1800), (3, 1800), (4, 3600)) v (id, s)`).ok()
		const want = "-3601\n-1800\n1800\n3600"
		equal(t, db.Native(t, "SELECT UNIX_TIMESTAMP(at) - 1729990800.0 DIV 1 FROM moments ORDER BY id;"), want)

		back := func(sql string) reply { return c.sql(sql, "source", "prod", "into", "moments", "from", "db") }
		back("SELECT * FROM moments").fails("INVALID_INPUT", "row 2, column at", "SET time_zone")
		back("SELECT * FROM moments WHERE id IN (1, 4)").ok()
		back("SET time_zone = '+00:00'; SELECT * FROM moments WHERE id IN (2, 3)").ok()
		equal(t, other.Native(t, "SELECT extract(epoch FROM at)::int - 1729990800 FROM moments ORDER BY id;"), want)
	})
}

func TestACopyThatWillNotRunSparesItsSource(t *testing.T) {
	t.Parallel()
	prod, db := testdb.New(t, postgres), testdb.New(t, sqlite)
	db.Native(t, "CREATE TABLE ids (id int);")
	u := connected(t, db, source.Ask)
	u.add("prod", prod.URL())
	c := u.mcp(nil)
	c.copyInto("ids", "SELECT 1 / 0 AS id").fails("APPROVAL_UNAVAILABLE")
	c.copyInto("ids", "SELECT generate_series(1, 2000000000) AS id", "dryRun", true).
		ok("at least 100,001 rows", "checked only the first", "cannot be undone")
}

func TestTheQuestionsNameEveryMaskedColumn(t *testing.T) {
	t.Parallel()
	prod, db := testdb.New(t, sqlite), testdb.New(t, sqlite)
	var names []string
	for i := range 200 {
		names = append(names, fmt.Sprintf("service_%03d_password", i))
	}
	create := "CREATE TABLE logins (" + strings.Join(names, ", ") + ");"
	prod.Native(t, create+"INSERT INTO logins VALUES ('hunter2'"+strings.Repeat(", 'hunter2'", len(names)-1)+");")
	db.Native(t, create)
	u := connected(t, db, source.Write)
	u.add("prod", prod.URL())
	c := u.mcp(always("accept"))
	c.copyInto("logins", "SELECT * FROM logins").ok("(1 row affected)")
	reply{t, strings.Join(c.questions, "\n"), false}.has(names...).lacks("hunter2")
}

func TestAChildBeforeItsParent(t *testing.T) {
	eachAtOnce(t, testdb.Engines, func(t *testing.T, db *testdb.Database) {
		db.Native(t, "CREATE TABLE staff (id int PRIMARY KEY, boss int, FOREIGN KEY (boss) REFERENCES staff (id));")
		c := connected(t, db, source.Write).mcp(nil)
		got := c.sql("SELECT 1 AS id, 2 AS boss UNION ALL SELECT 2, NULL", "into", "staff", "from", "db")
		if family(db) != mysql {
			got.ok("(2 rows affected)")
			return
		}
		got.fails("EXECUTION_ERROR", "row 1, column boss", "Put parents first")
		c.sql("SELECT 1 AS id, 2 AS boss", "into", "staff", "from", "db").fails("EXECUTION_ERROR").lacks("parents first")
	})
}
