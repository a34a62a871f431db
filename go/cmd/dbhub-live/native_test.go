package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/testdb"
)

// The differential test runs each script of testdata/native through us and through the engine's own client, on twin
// databases. Both must return the same values, fail or succeed alike, and leave the same data.
//
// A case starts with "-- case: NAME [TAGS]". The tag "read" says that it must raise no question, "fails" that it ends
// in an error, an engine's name that it runs only there, and "since-14" that it needs PostgreSQL 14.
// What stands before "-- script:" sets up both twins natively.
type script struct {
	name, setup, sql string
	tags             []string
}

func scriptsFor(t *testing.T, db *testdb.Database) (scripts []script) {
	t.Helper()
	corpus, err := os.ReadFile(filepath.Join("testdata", "native", string(family(db))+".sql"))
	must(t, err)
	for _, text := range strings.Split(string(corpus), "-- case: ")[1:] {
		title, body, _ := strings.Cut(text, "\n")
		name, tags, _ := strings.Cut(strings.TrimSuffix(title, "]"), " [")
		s := script{name: name, sql: body, tags: strings.Fields(tags)}
		if setup, sql, found := strings.Cut(body, "-- script:\n"); found {
			s.setup, s.sql = setup, sql
		}
		if other := (per{mysql: "mariadb", mariadb: "mysql"}).of(db); !slices.Contains(s.tags, other) {
			scripts = append(scripts, s)
		}
	}
	return scripts
}

func TestScriptsBehaveAsInTheNativeClient(t *testing.T) {
	t.Parallel()
	testdb.Each(t, testdb.Engines, func(t *testing.T, ours *testdb.Database) {
		t.Parallel()
		compareWithNative(t, ours, ours)
	})
}

func TestScriptsBehaveAsInTheNativeClientThroughPgBouncer(t *testing.T) {
	t.Parallel()
	ours := testdb.New(t, postgres)
	compareWithNative(t, ours, ours.PgBouncer(t))
}

// compareWithNative reaches our twin by the route, which may be a pooler.
func compareWithNative(t *testing.T, ours, route *testdb.Database) {
	t.Helper()
	theirs := testdb.New(t, ours.Target.Engine)
	c := connected(t, route, source.Ask).mcp(always("accept"))
	for _, s := range scriptsFor(t, ours) {
		t.Run(s.name, func(t *testing.T) {
			if slices.Contains(s.tags, "since-14") {
				ours.SkipBefore(t, postgres, 14)
			}
			for _, twin := range []*testdb.Database{ours, theirs} {
				twin.Native(t, named(s.setup, twin))
			}
			leftBefore := leftovers(t, route)
			c.questions = nil
			result := c.in(t).sql(named(s.sql, ours))
			// We enforce SQLite's foreign keys, as applications do.
			output, err := theirs.Try(per{sqlite: "PRAGMA foreign_keys = on;\n"}.of(theirs) + named(s.sql, theirs))

			if fails := slices.Contains(s.tags, "fails"); result.failed != fails || (err != nil) != fails {
				t.Fatalf("natively: %v\nwe said: %.2000s", err, result.text)
			}
			equal(t, len(c.questions) == 0, slices.Contains(s.tags, "read"))
			if isRead := len(c.questions) == 0; isRead || !result.failed {
				sameRows(t, unnamed(result.text, ours), unnamed(output, theirs))
			}
			sameLines(t, strings.Split(contents(t, ours), "\n"), strings.Split(contents(t, theirs), "\n"))
			equal(t, leftovers(t, route), leftBefore)
		})
	}
}

func named(sql string, db *testdb.Database) string {
	return strings.ReplaceAll(sql, "{db}", db.Target.Database)
}

func unnamed(text string, db *testdb.Database) string {
	return strings.ReplaceAll(text, db.Target.Database, "{db}")
}

// sameRows compares a result's rows with the native client's lines. One result set may be cut, and say so.
func sameRows(t *testing.T, result, native string) {
	t.Helper()
	var lines []string
	cutAt, inSet := -1, false
	for line := range strings.SplitSeq(result, "\n") {
		switch {
		case strings.HasPrefix(line, "[") && inSet:
			lines = append(lines, strings.Split(asNativeLine(t, line), "\n")...)
		case strings.HasPrefix(line, "["):
			inSet = true
		case strings.HasPrefix(line, "("):
			if inSet = false; strings.Contains(line, "truncated") {
				cutAt = len(lines)
			}
		}
	}
	want := strings.Split(native, "\n")
	if surplus := len(want) - len(lines); cutAt >= 0 && surplus > 0 {
		want = slices.Delete(want, cutAt, cutAt+surplus)
	}
	sameLines(t, lines, want)
}

// sameLines shows both sides from the first line that differs.
func sameLines(t *testing.T, got, want []string) {
	t.Helper()
	at := 0
	for at < min(len(got), len(want)) && got[at] == want[at] {
		at++
	}
	if rest := strings.Join(got[at:], "\n"); rest != strings.Join(want[at:], "\n") {
		t.Errorf("from line %d, got:\n%.400s\nnatively:\n%.400s", at+1, rest, strings.Join(want[at:], "\n"))
	}
}

func asNativeLine(t *testing.T, row string) string {
	t.Helper()
	var values []any
	decoder := json.NewDecoder(strings.NewReader(row))
	decoder.UseNumber()
	must(t, decoder.Decode(&values))
	cells := make([]string, len(values))
	for i, value := range values {
		if cells[i] = fmt.Sprint(value); value == nil {
			cells[i] = "NULL"
		}
	}
	return strings.Join(cells, "\t")
}

// contents lists every table of the database, and of its second schema, with its rows in order.
func contents(t *testing.T, db *testdb.Database) string {
	t.Helper()
	queries := db.Native(t, per{
		postgres: `SELECT format('SELECT %L; SELECT t FROM %s t ORDER BY t::text;', oid::regclass, oid::regclass)
			FROM pg_class WHERE relkind = 'r' AND relpersistence <> 't'
			AND relnamespace::regnamespace::text IN ('public', 'other') ORDER BY 1`,
		mysql: "SELECT CONCAT('SELECT ''', table_name, '''; SELECT * FROM `', table_schema, '`.`', table_name, '` ORDER " +
			"BY 1;') " +
			"FROM information_schema.tables WHERE table_type = 'BASE TABLE' AND table_schema LIKE CONCAT(DATABASE(), '%') " +
			"ORDER BY 1",
		sqlite: "SELECT '.dump'",
	}.of(db))
	return db.Native(t, queries)
}

// leftovers shows what the next client of a pooler would find in its session.
func leftovers(t *testing.T, db *testdb.Database) string {
	t.Helper()
	return db.Native(t, per{postgres: `SELECT current_user, md5(string_agg(name || setting, '' ORDER BY name)),
		coalesce(current_setting('app.tenant', true), ''), (SELECT count(*) FROM pg_prepared_statements),
		(SELECT count(*) FROM pg_cursors), (SELECT count(*) FROM pg_class WHERE relnamespace = pg_my_temp_schema()),
		(SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid())
		FROM pg_settings WHERE name NOT LIKE 'plpgsql.%'`}.of(db))
}
