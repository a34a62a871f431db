package statement_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	mysqlengine "dsh-dbhub-live/internal/engine/mysql"
	postgresengine "dsh-dbhub-live/internal/engine/postgres"
	sqliteengine "dsh-dbhub-live/internal/engine/sqlite"
	sqlserverengine "dsh-dbhub-live/internal/engine/sqlserver"
	"dsh-dbhub-live/internal/statement"
)

var (
	postgres  = postgresengine.Dialect(true)
	mysql     = mysqlengine.Dialect(mysqlengine.FlavorMySQL8, "", "")
	mariadb   = mysqlengine.Dialect(mysqlengine.FlavorMariaDB, "", "")
	sqlite    = sqliteengine.Dialect()
	sqlserver = sqlserverengine.Dialect()

	everyDialect = []*statement.Dialect{
		postgres, postgresengine.Dialect(false), mysql, sqlite, sqlserver,
		mysqlengine.Dialect(mysqlengine.FlavorMariaDB, "ANSI_QUOTES,NO_BACKSLASH_ESCAPES,MSSQL", ""),
	}
)

func parse(t *testing.T, d *statement.Dialect, sql string, params statement.Params) []*statement.Statement {
	t.Helper()
	script, err := d.Parse(sql, params)
	if err != nil {
		t.Fatalf("%s: %v", sql, err)
	}
	return script
}

func TestSplitting(t *testing.T) {
	t.Parallel()
	// Each ¦ marks a place where the text must be split, and stands for nothing itself.
	for _, test := range []struct {
		dialect *statement.Dialect
		sql     string
	}{
		{postgres, "SELECT ';', $a$;$a$, \"a;\" /* /* ; */ ; */;¦ ; SELECT 2; -- ;"},
		{postgres, "CREATE FUNCTION f() RETURNS int BEGIN ATOMIC SELECT CASE WHEN true THEN 1 END; END;¦ END"},
		{postgres, "CREATE PROCEDURE p() BEGIN ATOMIC END;¦ SELECT 1;¦ END"},
		{sqlite, "BEGIN;¦ CREATE TRIGGER g AFTER DELETE ON t BEGIN SELECT 1; SELECT 2; END;¦ END"},
		{mysql, "CREATE FUNCTION f() RETURNS int RETURN 1;¦ SELECT 1;¦ " +
			"CREATE PROCEDURE p() BEGIN BEGIN DO 1; END; DO 2; END;¦ DO 3"},
		{mysql, "CREATE PROCEDURE p() BEGIN CREATE TEMPORARY TABLE t (event int); " +
			"ALTER TABLE t ADD event int; DO 1; END;¦ DO 2"},
		{mysql, "DELIMITER ;;\n/*!50003 CREATE*/ /*!50003 TRIGGER g AFTER DELETE ON t FOR EACH ROW BEGIN DO 1; END */" +
			";;¦\nDELIMITER ;\nDO 2;¦ DO 3"},
		{mysql, "SELECT 1 AS\ndelimiter FROM t;¦ SELECT 2"},
		{mariadb, "IF 1 THEN DO 1; ELSE DO 2; END IF;¦ DO 3"},
		{sqlserver, "DECLARE @a int; SELECT @a AS go\n  go -- next\r\n¦SELECT '\nGO\n'"},
	} {
		sql := strings.ReplaceAll(test.sql, "¦", "")
		parts := strings.Split(test.sql, "¦")
		script := parse(t, test.dialect, sql, nil)
		if !slices.EqualFunc(script, parts, func(st *statement.Statement,
			part string) bool {
			return strings.Contains(part, st.SQL)
		}) {
			t.Errorf("%s: got %q", test.sql, script)
		}
	}
}

func TestABackslashGEndsAStatementWhereThereAreNoBatches(t *testing.T) {
	t.Parallel()
	for _, dialect := range everyDialect {
		script := parse(t, dialect, `SELECT 1\G SELECT '\G' \g`, nil)
		if dialect.Batches {
			assert.Assert(t, len(script) == 1 && !script[0].IsRead())
			continue
		}
		assert.Equal(t, fmt.Sprint(script), `[SELECT 1 SELECT '\G']`)
		assert.Assert(t, len(script) == 2 && script[0].IsRead() && script[1].IsRead())
	}
	_, err := postgres.Parse(`SELECT 1 \gexec`, nil)
	assert.ErrorContains(t, err, "command of the native client")
}

func TestADialectHasOnlyTheFeaturesThatItNames(t *testing.T) {
	t.Parallel()
	toy := &statement.Dialect{Syntax: statement.Syntax{LineEnds: "\n"}, Grammar: &statement.Grammar{
		Queries:  "find, look up",
		Writes:   "and * burn",
		Controls: []statement.ControlRule{{Control: statement.OutsideTransaction, Starts: "compact"}},
	}}
	for sql, want := range map[string]string{
		"FIND a; LOOK UP b":      "",
		"find a and then burn b": "it uses AND * BURN",
		"find burn, nd x burn":   "",
		"look down":              "it starts with LOOK",
		"up":                     "it starts with UP",
		"SELECT 1":               "it starts with SELECT",
		"SET a = 1":              "it starts with SET",
		"PRAGMA user_version":    "it starts with PRAGMA",
	} {
		for _, st := range parse(t, toy, sql, nil) {
			assert.Equal(t, st.Write.String(), want, sql)
		}
	}
	assert.Equal(t, parse(t, toy, "COMPACT a", nil)[0].Control(), statement.OutsideTransaction)
}

func TestAMistypedVerbIsNamed(t *testing.T) {
	t.Parallel()
	for sql, want := range map[string]string{
		"selec 1":    `no statement starts with "selec" (line 1). Did you mean SELECT?`,
		"settings a": `no statement of this database starts with "settings" (line 1).`,
	} {
		_, err := postgres.Parse(sql, nil)
		assert.Error(t, err, "INVALID_INPUT: "+want)
	}
}

func TestPlaceholdersTakeTheEnginesStyle(t *testing.T) {
	t.Parallel()
	two, named := statement.Params{"1": "a", "2": "b"}, statement.Params{"x": "a"}
	for _, test := range []struct {
		dialect   *statement.Dialect
		params    statement.Params
		sql, want string
	}{
		{postgres, two, "SELECT ?; SELECT '?' LIMIT?", "SELECT $1[a]SELECT '?' LIMIT $1[b]"},
		{postgres, two, "SELECT $2, j ? $2; SELECT $1", "SELECT $1, j ? $1[b]SELECT $1[a]"},
		{postgres, named, "SELECT :x::x, j ? 'k', a[1:x], a[:n], a[:x]", "SELECT $1::x, j ? 'k', a[1:x], a[:n], a[$1][a]"},
		{mysql, named, "SELECT :x, @x := :x", "SELECT ?, @x := ?[a a]"},
		{sqlite, named, "SELECT :x, @x, $x", "SELECT ?1, ?1, ?1[a]"},
		{sqlite, two, "SELECT ?1, ?", "SELECT ?1, ?2[a b]"},
		{sqlserver, two, "SELECT @p2, @p1, @local", "SELECT @dbhub1, @dbhub2, @local[b a]"},
		{sqlserver, named, "SELECT @x, :x, geo::Point(1)", "SELECT @dbhub1, @dbhub1, geo::Point(1)[a]"},
	} {
		var got string
		for _, st := range parse(t, test.dialect, test.sql, test.params) {
			got += st.SQL + fmt.Sprint(st.Args)
		}
		if got != test.want {
			t.Errorf("got %s, want %s", got, test.want)
		}
	}
}

func TestWarnings(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		dialect   *statement.Dialect
		sql, want string
	}{
		{postgres, "UPDATE t SET a = (SELECT b FROM u WHERE c)", "UPDATE without WHERE"},
		{postgres, "WITH gone AS (DELETE FROM t RETURNING *) SELECT * FROM gone WHERE a", "DELETE without WHERE"},
		{postgres, "EXPLAIN ANALYZE DELETE FROM t", "DELETE without WHERE"},
		{postgres, "truncate t", "TRUNCATE"},
		{postgres, "ALTER TABLE t DROP COLUMN a", "drops"},
		{postgres, "DO $$BEGIN DELETE FROM t; END$$", "DELETE without WHERE"},
		{postgres, "UPDATE t SET a = (SELECT b FROM u FOR UPDATE) WHERE c", ""},
		{postgres, "WITH u AS (SELECT 1 FOR UPDATE) INSERT INTO t SELECT 1 ON CONFLICT (a) DO UPDATE SET a = 1", ""},
		{postgres, "GRANT UPDATE, DELETE, TRUNCATE ON t TO r", ""},
		{mysql, "DELETE FROM t /*!999999 WHERE a = 1 */", "DELETE without WHERE"},
		{mariadb, "SET STATEMENT max_statement_time = 1 FOR DROP TABLE t", "DROP"},
		{mariadb, "SET STATEMENT max_statement_time = 1 FOR DELETE FROM t", "DELETE without WHERE"},
		{mariadb, "BEGIN NOT ATOMIC DROP TABLE t; END", "DROP"},
		{sqlserver, "SELECT 1 DELETE t SELECT 2 WHERE 1 = 1", "DELETE without WHERE"},
		{sqlserver, "DELETE t WHERE a = 1 UPDATE t SET a = 2 WHERE a = 3", ""},
	} {
		got := parse(t, test.dialect, test.sql, nil)[0].Warning().String()
		if !strings.HasPrefix(got, test.want) || (got == "") != (test.want == "") {
			t.Errorf("%s: got %q", test.sql, got)
		}
	}
}

func TestSummaryMasksWhatMayBeAPassword(t *testing.T) {
	t.Parallel()
	for sql, dialect := range map[string]*statement.Dialect{
		"ALTER ROLE r PASSWORD $$hunter2$$":                    postgres,
		"DO 'BEGIN ALTER ROLE r PASSWORD ''hunter2''; END'":    postgres,
		"SELECT dblink('postgres://u:hunter2@h', 'SELECT 1')":  postgres,
		"ALTER ROLE r PASSWORD 'hunter2":                       postgres,
		`CREATE USER u IDENTIFIED WITH p BY "hunter2"`:         mysql,
		"CHANGE MASTER TO MASTER_PASSWORD = 'hunter2'":         mysql,
		"/*!50000 SET PASSWORD = 'hunter2' */ -- was hunter2":  mysql,
		"CREATE LOGIN l WITH PASSWORD = N'hunter2'":            sqlserver,
		"EXEC sp_addlinkedsrvlogin 's', 'f', NULL, 'hunter2'":  sqlserver,
		"CREATE LOGIN l WITH PASSWORD = 0x68756E746572 HASHED": sqlserver,
	} {
		got := dialect.Summary(sql, strings.Clone, 500)
		if strings.Contains(got, "hunter2") || strings.Contains(got, "68756E") || got == "" {
			t.Errorf("got %s", got)
		}
	}
}

func TestInputThatIsRefused(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		dialect    *statement.Dialect
		sql, cause string
	}{
		{mysql, "SET sql_mode = 'NO_BACKSLASH_ESCAPES'; SELECT 'a\\', ' -- ', tune()", "backslash"},
		{mysql, "SELECT 1 /*!50000 , 2", "comment"},
		{sqlite, "DELETE FROM t -- one row\rWHERE a = 1", "carriage return"},
		{sqlserver, "SELECT 1 -- c\r'\nDELETE t --'", "carriage return"},
		{postgres, "SELECT 1,\na\u00a0FROM t", "line 2 has the invisible character U+00A0"},
		{postgres, "SELECT $a$ $b$", "dollar-quoted"},
		{sqlserver, "DELETE TOP (1) t\nGO 5", "line 2 would repeat"},
	} {
		if _, err := test.dialect.Parse(test.sql, nil); err == nil || !strings.Contains(err.Error(), test.cause) {
			t.Errorf("%s: got %v", test.sql, err)
		}
	}
}

func TestSQLServerWritesThatLexingCouldHide(t *testing.T) {
	t.Parallel()
	for _, sql := range []string{
		"SELECT 0xA\\\nBKILL 55", "SELECT * FROM t, ::fn_trace_gettable('f', 1)",
		"SELECT * FROM sys.ｆn_trace_gettable('f', 1)",
	} {
		if parse(t, sqlserver, sql, nil)[0].IsRead() {
			t.Errorf("%s passes as a read", sql)
		}
	}
}

func TestOnlyTheLastResultOfABatchMayBeCutShort(t *testing.T) {
	t.Parallel()
	for sql, isLast := range map[string]bool{
		"SELECT * FROM (SELECT 1) t WHERE a IN (SELECT 2) UNION ALL (SELECT 3)": true,
		"(SELECT 1) SELECT 2":  false,
		"SELECT 1; (SELECT 2)": false,
		"SELECT 1 PRINT 'a'":   false,
		"WHILE 1 = 1 SELECT 1": false,
	} {
		if parse(t, sqlserver, sql, nil)[0].IsLastResult(1) != isLast {
			t.Errorf("%s: want %v", sql, isLast)
		}
	}
}

func TestAColonAfterAJSONKeyIsNoPlaceholder(t *testing.T) {
	t.Parallel()
	const sql = `SELECT JSON_OBJECT('id':id, 'a' :a, "k" :b, name :c, 'f':f(1), 'p': :id) FROM t`
	for _, dialect := range []*statement.Dialect{postgres, sqlserver} {
		st := parse(t, dialect, sql, statement.Params{"id": "x"})[0]
		if want := strings.Replace(sql, " :id)", " "+dialect.PlaceholderPrefix+"1)", 1); st.SQL != want || len(st.Args) != 1 {
			t.Errorf("got %s", st.SQL)
		}
	}
}
