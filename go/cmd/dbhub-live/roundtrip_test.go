package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/testdb"
)

// exportedPath returns the first file that a reply names.
func (r reply) exportedPath() string {
	r.t.Helper()
	_, rest, _ := strings.Cut(r.ok("exported ").text, " to ")
	path, _, _ := strings.Cut(rest, "\n")
	return path
}

// awkwardTexts are what a careless format would turn into NULL, a number, bytes, a formula or other text.
var awkwardTexts = []string{
	"", " ", "NULL", `\N`, `a\nb`, "=1+1", "'=1+1", "''@x", "'tis", "-5", "+86 138 0013 8000", "007", "12", "1.0",
	"1.23457E+17", "110101199003077777", "0x00FF", "2024-01-31", "TRUE", "a,b;c|d", `"q"`, "a\r\nb\rc\nd", "\tx ",
	"好👩‍💻", "_x0041_ _x0041\x01", "<&>]]>", "\x01\x1b\ufffe\ufeff",
}

func textLiteral(db *testdb.Database, text string) string {
	return fmt.Sprintf(per{
		source.Postgres: `convert_from('\x%x', 'UTF8')`, source.MySQL: "CONVERT(X'%x' USING utf8mb4)",
		source.SQLite: "CAST(X'%x' AS TEXT)",
	}.of(db), text)
}

// awkwardColumns has a type and some values for each column.
var awkwardColumns = map[source.Engine][][]string{
	source.Postgres: {
		{"bigint", "9007199254740993", "-9223372036854775808", "13800138000"},
		{"numeric", "10.50", "1.500", "12345678901234567890.123456789", "'NaN'", "1e-20", "-0.000000000000001"},
		{"float8", "0.1::float8 + 0.2", "1e300", "5e-324", "'-Infinity'", "'NaN'", "'-0'", "1e15", "1.5e-7"},
		{"real", "0.1", "3.4028235e38", "16777216"},
		{"boolean", "true", "false"},
		{"bytea", `'\x00ff'`, "''"},
		{"json", `'{"a":  [1, "x"]}'`, "'null'", `'"12"'`, "'12'", `'""'`, "'-1e400'"},
		{"jsonb", `'{"a": 12345678901234567890.10}'`, "'true'"},
		{"date", "'2024-02-29'", "'infinity'", "'-infinity'", "'0044-03-15 BC'"},
		{"timestamp", "'2024-01-31 10:00:00.123456'", "'0001-01-01'", "'12000-01-01'"},
		{"timestamptz", "'2024-01-31 10:00:00.5+05:30'", "'1850-01-01 00:00+00'"},
		{"time", "'24:00:00'", "'00:00:00.000001'"},
		{"timetz", "'10:00:00-03:30'"},
		{"interval", "'-1 year 2 days -00:00:01.5'"},
		{"text[]", `ARRAY['a"b', NULL, '']`, "'{}'"},
		{"char(3)", "'a'", "''"},
		{"bit(3)", "B'010'", "B'101'"},
		{"money", "-1234.5"},
		{"inet", "'::1'"},
	},
	source.MySQL: {
		{"bigint unsigned", "18446744073709551615", "0"},
		{"int(5) zerofill", "42"},
		{"decimal(30,10)", "10.5", "-12345678901234567890.123456789"},
		{"double", "0.1e0 + 0.2e0", "1e300", "5e-324", "1e15"},
		{"float", "0.1", "1.5e30"},
		{"boolean", "true", "false", "7"},
		{"bit(1)", "1", "0"},
		{"bit(12)", "4095", "10"},
		{"blob", "X'00ff'", "''", "'text'"},
		{"binary(2)", "X'00'"},
		{"json", `'{"a": [1, "x"]}'`, "'null'", `'"12"'`},
		{"date", "'2024-02-29'", "'1000-01-01'"},
		{"datetime(6)", "'2024-01-31 10:00:00.123456'"},
		{"timestamp(3) NULL", "'2024-01-31 10:00:00.5'"},
		{"time(1)", "'-838:59:59'", "'00:00:00.5'"},
		{"year", "2024", "0"},
		{"enum('2', '1', '', 'it''s')", "'1'", "''", "'it''s'"},
		{"set('a', 'b')", "'a,b'", "''"},
		{"point", "POINT(1, 2)"},
	},
	source.SQLite: {
		{"INTEGER", "9007199254740993", "-9223372036854775808", "''"},
		{"REAL", "0.1 + 0.2", "1e300", "5e-324", "-9e999", "1.0", "1e15"},
		{"NUMERIC(10,2)", "10.5", "1.005", "9007199254740993", "0.1 + 0.2"},
		{"BOOLEAN", "1", "0"},
		{"BLOB", "X'00ff'", "X''", "'text'", "12"},
		{"DATETIME", "'2024-01-31T10:00:00.000Z'", "'2024-01-31'", "1706695200", "2460340.5", "0"},
		{"JSON", `'{"a": 1}'`, "12"},
		// SQLite lets any value into any column.
		{"INT", "1.5", "1.234", "'n/a'", "'1,234.50'", "X'00ff'", "'0x10'", "'NULL'", "'true'", "1e30", "'=1'", "' '"},
		{"DECIMAL", "'$1,200'", "'1,5'", "'''a,b'", "'''a'", "'Infinity'", "9e999", "'😀'", "'a' || char(10)", "X''"},
		{"BOOL", "'t'", "'false'", "0.5"},
		{"DATE", "'never'", "'01/02/2024'", "'2024/1/5'", "'Wed, 31 Jan 2024'", "'2024-02-30'", "45322", "' 2024-01-31'",
			"'2024-01-31 10:00:00 +0000 UTC'", "'2024-01-31 10:00:00+05:30'", "'2024-01-31 10:00'", "40000.5"},
		{"VARCHAR(9)", "X'00ff'", "X'6869'", "X''", "CAST(X'52e9' AS TEXT)", "'0X00FF'", `'\X00'`, "'0x00FF'"},
		{"LONGBLOB", "'0x00FF'", `'\x00ff'`, "'0X00'", "CAST(X'e9' AS TEXT)", "'12'", "''"},
		{"", "12", "'12'", "1.0", "'1.0'", "X'00'", "'0x00'", "9007199254740993", "'9007199254740993'", "''", "1e30"},
	},
}

// createAwkward fills the table "outgoing", whose last row is all NULL, and leaves "incoming" empty. It returns a query
// that shows every bit of the table that is named after it.
func createAwkward(t *testing.T, db *testdb.Database) (query string) {
	texts := []string{per{"": "text", source.MySQL: "text CHARACTER SET utf8mb4"}.of(db)}
	for _, text := range awkwardTexts {
		texts = append(texts, textLiteral(db, text))
	}
	columns := append([][]string{texts}, awkwardColumns[family(db)]...)
	var declared, shown []string
	for i, column := range columns {
		declared = append(declared, fmt.Sprintf("c%d %s", i, column[0]))
		shown = append(shown, fmt.Sprintf(per{
			source.Postgres: "encode(convert_to(quote_nullable(c%d), 'UTF8'), 'hex')",
			source.MySQL:    "HEX(CAST(c%d AS BINARY))", source.SQLite: "typeof(c%d) || hex(quote(c%[1]d))",
		}.of(db), i))
	}
	script := fmt.Sprintf("CREATE TABLE outgoing (%s); CREATE TABLE incoming (%[1]s);", strings.Join(declared, ", "))
	for row := 1; row <= len(texts); row++ {
		var values []string
		for _, column := range columns {
			values = append(values, append(column[min(row, len(column)):len(column):len(column)], "NULL")[0])
		}
		script += "INSERT INTO outgoing VALUES (" + strings.Join(values, ", ") + ");"
	}
	db.Native(t, script)
	return "SELECT " + strings.Join(shown, ", ") + " FROM "
}

func TestEveryExportLoadsBackExactly(t *testing.T) {
	t.Parallel()
	testdb.Each(t, testdb.Engines, func(t *testing.T, db *testdb.Database) {
		query := createAwkward(t, db)
		c := connected(t, db, source.Write).mcp(nil)
		want := strings.Split(db.Native(t, query+"outgoing"), "\n")
		for _, format := range []string{"csv", "json", "xlsx", "copy"} {
			t.Run(format, func(t *testing.T) {
				c := c.in(t)
				db.Native(t, "DELETE FROM incoming")
				if format == "copy" {
					c.sql("SELECT * FROM outgoing", "into", "incoming", "from", "db").ok()
				} else {
					path := c.sql("SELECT * FROM outgoing", "export", format).exportedPath()
					c.call("dbhub_execute_sql", object{"source": "db", "into": "incoming", "file": path}).ok()
				}
				got := strings.Split(db.Native(t, query+"incoming"), "\n")
				equal(t, len(got), len(awkwardTexts)+1)
				for i := range want {
					equal(t, got[i], want[i])
				}
			})
		}
	})
}

func TestImportLoadsIntoTheTableThatItProposes(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "people.csv")
	must(t, os.WriteFile(path, []byte("\ufeffPeople\r\n\r\nid;Zip Code;order;price;ok;at\r\n"+
		"1;01234;好;1.50;yes;2024-01-31 10:00:00.25\r\n2;;b;12;no;2024-02-01\r\n"), 0o600))
	testdb.Each(t, testdb.Engines, func(t *testing.T, db *testdb.Database) {
		u := connected(t, db, source.Write)
		refusal := u.run("", "import", "db", "people", path).has("CREATE TABLE").text
		_, create, _ := strings.Cut(refusal, "CREATE TABLE")
		db.Native(t, "CREATE TABLE"+create[:strings.LastIndex(create, ")")+1])

		u.run("", "import", "db", "people", path, "--dry-run").ok("2 rows")
		equal(t, db.Native(t, "SELECT count(*) FROM people"), "0")
		u.run("", "import", "db", "people", path).ok("2 rows")
		zip := per{"": `"Zip Code"`, source.MySQL: "`Zip Code`"}.of(db)
		const first = " FROM people WHERE price = 1.5 AND ok AND at > '2024-01-31 10:00:00.2'"
		equal(t, db.Native(t, "SELECT "+zip+first), "01234")
		u.run("id\n3\n", "import", "db", "people", "-").fails("INVALID_INPUT", "stdin")
	})
}

func TestAnArrayInJSONFillsAnArrayColumn(t *testing.T) {
	t.Parallel()
	db, path := testdb.New(t, postgres), filepath.Join(t.TempDir(), "a.json")
	db.Native(t, `CREATE TABLE lists (tags text[], grid int[]); CREATE TABLE back (LIKE lists);
		INSERT INTO lists VALUES (ARRAY['a"b\', NULL, 'NULL', '', '{好}'], '{{1,2},{3,4}}'), ('{}', NULL);`)
	must(t, os.WriteFile(path, []byte(db.Native(t, "SELECT json_agg(lists) FROM lists")), 0o600))
	connected(t, db, source.Write).run("", "import", "db", "back", path).ok("2 rows")
	equal(t, db.Native(t, "TABLE back"), db.Native(t, "TABLE lists"))
}

func TestImportRefusesWhatTheServerWouldChangeSilently(t *testing.T) {
	t.Parallel()
	cases := map[source.Engine]map[string]string{
		source.Postgres: {
			"numeric(5,2)": "1.005", "cents": "1.005", "varchar(2)": "ab ", "timestamp(0)": "2024-01-31 10:00:00.5",
			"timestamp": "2024-01-31 10:00:00+08", "date": "01/02/2024", "real": "16777217", "money": `"12,5"`,
			"name": strings.Repeat("n", 64), "numeric(5,1)[]": "{1.25}", "date[]": "{01/02/2024}",
		},
		source.MySQL: {
			"int": "1.5", "decimal(5,2)": "1.005", "datetime": "2024-01-31 10:00:00.5", "enum('a', 'b')": "2",
			"set('a', 'b')": "3", "year": "24", "binary(2)": "0x00", "float(5,1)": "1.25",
		},
		source.SQLite: {"INTEGER": "abc", "NUMERIC": "12345678901234567890.1", "STRING": "007", "DATE": "45293"},
	}
	testdb.Each(t, testdb.Engines, func(t *testing.T, db *testdb.Database) {
		db.Native(t, per{source.Postgres: "CREATE DOMAIN cents AS numeric(5,2)", "": "SELECT 1"}.of(db))
		u, path := connected(t, db, source.Write), filepath.Join(t.TempDir(), "a.csv")
		for typeName, cell := range cases[family(db)] {
			db.Native(t, "DROP TABLE IF EXISTS narrow; CREATE TABLE narrow (id int, v "+typeName+")")
			must(t, os.WriteFile(path, []byte("id,v\n1,\n2,"+cell+"\n"), 0o600))
			u.run("", "import", "db", "narrow", path).fails("INVALID_INPUT", "line 3, column v")
			equal(t, db.Native(t, "SELECT count(*) FROM narrow"), "0")
		}
	})
}
