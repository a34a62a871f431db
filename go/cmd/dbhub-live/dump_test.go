package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/testdb"
)

// pgDump runs the server's own pg_dump, or the one that TESTDB_PG_DUMP names.
func pgDump(t *testing.T, db *testdb.Database, options ...string) string {
	t.Helper()
	program := cmp.Or(os.Getenv("TESTDB_PG_DUMP"), filepath.Join(filepath.Dir(db.Client[0]), "pg_dump"))
	argv := append([]string{program, "--dbname", db.Client[len(db.Client)-1]}, options...)
	output, err := child(t, patience, argv...).Output()
	must(t, err)
	return string(output)
}

var restrictKey = regexp.MustCompile(`(?m)^\\(un)?restrict \w+$`)

func sameDumps(t *testing.T, got, want *testdb.Database) {
	t.Helper()
	equal(t, restrictKey.ReplaceAllString(pgDump(t, got), ""), restrictKey.ReplaceAllString(pgDump(t, want), ""))
}

func awkwardDatabase(t *testing.T) *testdb.Database {
	t.Helper()
	script, err := os.ReadFile("testdata/awkward.sql")
	must(t, err)
	db := emptyBeside(t, testdb.New(t, postgres), "a")
	db.Native(t, string(script))
	return db
}

func TestADumpLoadsAsItWas(t *testing.T) {
	t.Parallel()
	original := awkwardDatabase(t)
	original.Native(t, "SELECT lo_from_bytea(4242, '\\x00ff')")
	original.Native(t, "CREATE TABLE no_columns (); INSERT INTO no_columns DEFAULT VALUES")
	dump := pgDump(t, original)

	byTool := emptyBeside(t, original, "t")
	u := connected(t, byTool, source.Ask)
	c := u.mcp(always("accept"))
	c.sql(dump).ok("(13 rows affected)", "committed")
	reply{t: t, text: c.questions[0]}.has("COPY of 24 rows", "public.texts (6)")
	sameDumps(t, byTool, original)

	byHand := emptyBeside(t, original, "h")
	u.add("hand", byHand.URL(), "--access", "write")
	u.run(dump, "sql", "hand").ok("committed")
	sameDumps(t, byHand, original)
	u.run(dump, "sql", "hand").fails("EXECUTION_ERROR", "already exists", "rolled back").lacks("except")
	u.run(pgDump(t, original, "--clean", "--table", "texts"), "sql", "hand").ok("committed")
	sameDumps(t, byHand, original)
}

func TestTheRowsOfADumpArePreviewedKeptAndNeverLogged(t *testing.T) {
	t.Parallel()
	original := awkwardDatabase(t)
	db := emptyBeside(t, original, "b")
	connected(t, db, source.Write).run(pgDump(t, original, "--schema-only"), "sql", "db").ok()
	db.Native(t, "INSERT INTO texts VALUES ('was here')")
	const counts = `SELECT (SELECT count(*) FROM "a b"."Odd; ""name"""), (SELECT count(*) FROM texts),
		(SELECT count(*) FROM types), (SELECT count(*) FROM parts)`
	u := connected(t, db, source.Ask)
	c := u.mcp(always("accept"))
	data := pgDump(t, original, "--data-only")

	bad := strings.Replace(data, "\tNaN\t", "\tmany\t", 1)
	before, _, _ := strings.Cut(bad, "\tmany\t")
	line := 1 + strings.Count(before, "\n")
	c.sql(bad).fails("EXECUTION_ERROR", fmt.Sprintf("line %d of the script, column n: ", line), "rolled back")
	c.sql(data[:strings.Index(data, "row-secret")+12]).fails("INVALID_INPUT", "cut short")
	equal(t, db.Native(t, counts), "0\t1\t0\t0")

	loaded := c.sql(strings.ReplaceAll(data, "\n", "\r\n")).
		ok("cannot be undone: what setval may change is not kept.\nundo: ")
	equal(t, db.Native(t, counts), "13\t7\t2\t2")
	_, id, _ := strings.Cut(loaded.text, "undo: ")
	c.call("dbhub_execute_sql", object{"source": "db", "undo": id}).ok("committed")
	equal(t, db.Native(t, counts), "0\t1\t0\t0")

	c.sql("COPY texts FROM stdin;\nrow-secret\na\\tb\n\\.", "dryRun", true).
		ok("Inserts 2 rows into texts, which has 1 row.", "It can be undone.", "row-secret")
	c.sql(data, "dryRun", true).ok("COPY of 23 rows").lacks("depends on", "texts may change")
	c.sql("COPY texts FROM stdin (FORMAT csv, HEADER);\nk\n\"two\nlines\"\n\\.").ok("(1 row affected)", "undo: ")
	log, err := os.ReadFile(u.dataFile("audit.jsonl"))
	must(t, err)
	reply{t: t, text: string(log)}.has("COPY texts FROM stdin;").lacks("row-secret", "lines")
}

func TestTheCommandLineTakesADumpThatIsTooLongForTheModel(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, postgres)
	u := connected(t, db, source.Write)
	script := "CREATE TABLE big (s text);\nCOPY big FROM stdin;\n" +
		strings.Repeat(strings.Repeat("x", 99)+"\n", 30_000) + `\.`
	u.mcp(nil).sql(script).fails("INVALID_INPUT", "1 MiB", "dbhub-live sql SOURCE < FILE")
	u.run(script, "sql", "db").ok("(30000 rows affected)")
	equal(t, db.Native(t, "SELECT sum(length(s)) FROM big"), "2970000")

	u.run("", "sql", "db", `\copy big from 'a.csv'`).fails("INVALID_INPUT", "dbhub-live import SOURCE TABLE FILE")
	huge, err := os.Create(filepath.Join(u.workspace, "huge.sql"))
	must(t, err)
	defer huge.Close()
	must(t, huge.Truncate(2<<30))
	command := u.command("sql", "db")
	command.Stdin = huge
	output, err := command.CombinedOutput()
	u.exited(err, string(output)).fails("INVALID_INPUT", "1 GiB")
}
