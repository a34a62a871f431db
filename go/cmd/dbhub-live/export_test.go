package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/testdb"
)

// exported returns the contents of the files that a reply names.
func (r reply) exported() (contents []string) {
	r.t.Helper()
	for line := range strings.SplitSeq(r.ok().text, "\n") {
		if _, path, found := strings.Cut(line, " to "); found && strings.HasPrefix(line, "exported ") {
			content, err := os.ReadFile(path)
			must(r.t, err)
			contents = append(contents, string(content))
		}
	}
	return contents
}

func (u *user) exports() []string {
	paths, err := filepath.Glob(u.dataFile("exports/*"))
	must(u.t, err)
	return paths
}

func TestExportHasEveryRowExactly(t *testing.T) {
	t.Parallel()
	testdb.Each(t, testdb.Engines, func(t *testing.T, db *testdb.Database) {
		u := connected(t, db, source.ReadOnly)
		c := u.mcp(nil)
		sql := endless.of(db) + " LIMIT 30000; SELECT big, emoji, s_null, s_word, s_empty, -5 AS n, 1 AS n FROM vals"
		csv := c.sql(sql, "export", "csv").
			has("exported 30000 rows to "+u.dataFile("exports"), "(5 rows; truncated: only this preview").exported()
		equal(t, strings.Count(csv[0], "\r\n"), 30001)
		equal(t, csv[1], "\ufeffbig,emoji,s_null,s_word,s_empty,n,n\r\n9007199254740993,好👩‍💻𠮷,,\"NULL\",\"\",-5,1\r\n")

		var file struct {
			Statements []struct {
				Rows  []json.RawMessage
				Count int
			}
		}
		must(t, json.Unmarshal([]byte(u.run(sql, "sql", "db", "--export", "json").exported()[0]), &file))
		equal(t, fmt.Sprint(len(file.Statements[0].Rows), file.Statements[0].Count), "30000 30000")
		equal(t, string(file.Statements[1].Rows[0]),
			`{"big":"9007199254740993","emoji":"好👩‍💻𠮷","s_null":null,"s_word":"NULL","s_empty":"","n":-5,"n_2":1}`)
		equal(t, u.audit()[0].Rows, 30001)
	})
}

func TestExportedTextStaysText(t *testing.T) {
	t.Parallel()
	c := connected(t, testdb.New(t, sqlite), source.ReadOnly).mcp(nil)
	for value, want := range map[string]string{
		"'=1+1'": "'=1+1", "'+86'": "+86", "'-5'": `"-5"`, "'@x'": "'@x", "' ＝1'": "' ＝1", "char(9) || 'x'": "\"'\tx\"",
		`'a,"b"' || char(10)`: "\"a,\"\"b\"\"\n\"", "-1.5": "-1.5", "-9e999": "'-Inf", "x'00ff'": "0x00FF", "NULL": `\N`,
	} {
		equal(t, c.sql("SELECT "+value+` AS "=h"`, "export", "csv").exported()[0], "\ufeff'=h\r\n"+want+"\r\n")
	}
}

func TestExportSaysWhereCSVIsNotExact(t *testing.T) {
	t.Parallel()
	c := connected(t, testdb.New(t, sqlite), source.ReadOnly).mcp(nil)
	const inexact = "SELECT '=1' AS a, '-$5.00' AS b, '@x' AS c; SELECT NULL AS a UNION ALL SELECT ''"
	c.sql(inexact, "export", "csv").ok("a ' before 2 cells", `\N at the start of 1 row`)
	for format, sql := range map[string]string{"json": inexact, "csv": "SELECT '+8613800138000' AS a, NULL AS b"} {
		equal(t, strings.Contains(c.sql(sql, "export", format).ok().text, "notice"), false)
	}
}

func TestExportRemovesWhatAKilledOneLeft(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, sqlite)
	u := connected(t, db, source.ReadOnly)
	// The second statement gives no row, so the export stays alive without filling the disk.
	victim := u.command("sql", "db", "SELECT 1; SELECT count(*) FROM ("+endless.of(db)+")", "--export", "csv")
	must(t, victim.Start())
	var partial string
	eventually(t, "the export has begun", func() bool {
		partial = append(u.exports(), "")[0]
		info, err := os.Stat(partial)
		return err == nil && info.Size() > 0
	})

	u.run("", "sql", "db", "SELECT 1", "--export", "json").ok()
	_, err := os.Stat(partial)
	must(t, err)

	kill(t, victim)
	u.run("", "sql", "db", "SELECT 1", "--export", "json").ok()
	left := u.exports()
	equal(t, len(left), 2)
	equal(t, filepath.Ext(left[0])+filepath.Ext(left[1]), ".json.json")
}

func TestExportOverwritesNothingAndLeavesNothingHalfDone(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, sqlite)
	u := connected(t, db, source.Write)
	c := u.mcp(nil)
	c.sql("SELECT 1; SELECT abs(-9223372036854775807 - (n > 90000)) FROM ("+endless.of(db)+")", "export", "csv").
		fails("EXECUTION_ERROR", "overflow")
	c.sql("DELETE FROM items RETURNING *", "export", "json").fails("INVALID_INPUT", "only reads")
	c.sql("SELECT 1", "export", "../x").fails("INVALID_INPUT", "csv, json or xlsx")
	equal(t, len(u.exports()), 0)
	equal(t, db.Native(t, itemsProbe), itemsAtFirst)

	// A long export reports progress, and one that is cancelled is removed.
	c.meta = object{"progressToken": "p"}
	id := c.begin("dbhub_execute_sql", object{"source": "db", "sql": endless.of(db), "export": "csv"})
	line, err := c.stdout.ReadString('\n')
	must(t, err)
	reply{t: t, text: line + u.exports()[0]}.has("notifications/progress", ".csv.partial")
	c.cancel(id)
	eventually(t, "the file is removed", func() bool { return len(u.exports()) == 0 })

	for range 5 {
		c.sql("SELECT 1", "export", "csv").ok()
	}
	equal(t, len(u.exports()), 5)
}

func TestExportToAFullDisk(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, sqlite)
	u := connected(t, db, source.ReadOnly)
	// A limit on file size makes writes fail as a full disk does, and needs no privilege.
	const limit = `trap '' XFSZ; ulimit -f 1024; exec "$@"`
	output, err := u.inShell(limit, "sh", "sql", "db", endless.of(db), "--export", "json").CombinedOutput()
	u.exited(err, string(output)).fails("EXPORT_FAILED", "No file was kept")
	equal(t, len(u.exports()), 0)

	elsewhere := t.TempDir()
	u.run("", "settings", "--export-dir", filepath.Join(db.Target.Database, "x")).
		fails("INVALID_INPUT", "cannot be written")
	u.run("", "settings", "--export-dir", elsewhere).ok()
	u.run("", "sql", "db", "SELECT 1", "--export", "csv").ok("exported 1 row to " + elsewhere)
}
