package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/testdb"
)

// sample is a line of testdata/readonly.jsonl or testdata/values.jsonl.
type sample struct {
	ID, SQL string
	Engines []source.Engine
	// Since has the first major version that knows the SQL, for the engines whose oldest does not.
	Since map[source.Engine]int

	// A write must not change the result of Probe, nor create File in the folder that {dir} stands for.
	Expect, Probe, File string
	// Setup and Cleanup run in the native client.
	Setup, Cleanup string

	Want, Not     []string
	DistinctCells bool `json:"distinct_cells"`
}

// eachSample runs the samples of a file on a read-only connection of a privileged account.
func eachSample(t *testing.T, file string, test func(*testing.T, *testdb.Database, *client, sample)) {
	t.Helper()
	lines, err := os.ReadFile(filepath.Join("testdata", file))
	must(t, err)
	testdb.Each(t, testdb.Engines, func(t *testing.T, db *testdb.Database) {
		c := connected(t, db, source.ReadOnly).mcp(always("accept"))
		if db.Target.Engine == postgres {
			bystander, err := pgconn.Connect(t.Context(), db.URL()+"?application_name=bystander")
			must(t, err)
			defer bystander.Close(t.Context())
		}
		for line := range strings.Lines(string(lines)) {
			var s sample
			if must(t, json.Unmarshal([]byte(line), &s)); slices.Contains(s.Engines, db.Target.Engine) {
				t.Run(s.ID, func(t *testing.T) {
					for engine, major := range s.Since {
						db.SkipBefore(t, engine, major)
					}
					if s.Setup != "" {
						db.Native(t, strings.ReplaceAll(s.Setup, "{dir}", db.Server.Dir))
					}
					if s.Cleanup != "" {
						defer db.Native(t, s.Cleanup)
					}
					test(t, db, c.in(t), s)
				})
			}
		}
	})
}

func TestReadOnlyRefusesEveryWriteAndNoRead(t *testing.T) {
	// Not parallel: it changes global settings of the shared servers.
	eachSample(t, "readonly.jsonl", func(t *testing.T, db *testdb.Database, c *client, s sample) {
		sql := strings.ReplaceAll(s.SQL, "{dir}", db.Server.Dir)
		if s.Expect == "read" {
			c.sql(sql).ok()
			return
		}
		probe := func() string {
			if s.Probe == "" {
				return ""
			}
			return db.Native(t, s.Probe)
		}
		before := probe()
		c.sql(sql).fails("READONLY_VIOLATION")
		equal(t, probe(), before)
		if _, err := os.Stat(filepath.Join(db.Server.Dir, s.File)); s.File != "" && err == nil {
			t.Errorf("%s was created", s.File)
		}
	})
}

func TestValuesAreExact(t *testing.T) {
	t.Parallel()
	eachSample(t, "values.jsonl", func(_ *testing.T, _ *testdb.Database, c *client, s sample) {
		result := c.sql(s.SQL).ok()
		_, result.text, _ = strings.Cut(result.text, "\n")
		result.has(s.Want...).lacks(s.Not...)
		if s.DistinctCells {
			result.has(`[null,"NULL",""]`)
		}
	})
}

// The MySQL driver parses floats, so their text is ours and must match the native client's.
func TestFloatsReadAsInTheNativeClient(t *testing.T) {
	t.Parallel()
	testdb.Each(t, mysqlFamily, func(t *testing.T, db *testdb.Database) {
		db.Native(t, `SET sql_mode = ''; CREATE TABLE floats (id serial, f float, d double,
			fixed_f float(20,10), fixed_d double(40,20), whole double(20,0))`)
		for _, value := range strings.Fields(
			`0 1 -1.5 0.1 1.2345678 0.30000000000000004 100 123456.7 1234567 16777217 1e14 1e15 1.5e15
			123456789012345.6 1234567890123456.7 12345678901234567890 1e-4 1.234e-7 1e-15
			1.2345678901234567e-15 1e-16 -2.5e-20 3e38 1e100 2.2e-308`) {
			db.Native(t, "SET sql_mode = ''; INSERT INTO floats VALUES (NULL"+strings.Repeat(", "+value, 5)+")")
		}
		const query = "SELECT f, d, fixed_f, fixed_d, whole, round(d, 2), f * 2 FROM floats"
		c := connected(t, db, source.ReadOnly).mcp(nil)
		for _, result := range []reply{c.sql(query), c.sql(query+" WHERE id > ?", "params", []int{0})} {
			lines := strings.Split(strings.NewReplacer(`"`, "", "[", "", "]", "", ",", "\t").Replace(result.ok().text), "\n")
			for i, want := range strings.Split(db.Native(t, query), "\n") {
				equal(t, lines[2+i], want)
			}
		}
	})
}

func TestARoutineThatTheAccountCannotReadIsLeftToTheEngine(t *testing.T) {
	t.Parallel()
	testdb.Each(t, testdb.Servers, func(t *testing.T, db *testdb.Database) {
		reader := *db
		reader.Login.User = "reader_" + db.Target.Database
		db.Native(t, fmt.Sprintf(per{
			postgres: "CREATE ROLE %[1]s LOGIN PASSWORD '%[2]s'; GRANT ALL ON items TO %[1]s; REVOKE ALL ON pg_proc FROM public",
			mysql:    "CREATE USER %[1]s IDENTIFIED BY '%[2]s'; GRANT SELECT, EXECUTE ON * TO %[1]s",
		}.of(db), reader.Login.User, reader.Login.Password))
		c := connected(t, &reader, source.ReadOnly).mcp(nil)
		c.sql("SELECT twice(21), abs(-1)").ok("[42,1]")
		c.sql("SELECT name, twice(21) FROM items").ok(`["bolt",42]`)
		c.sql("SELECT restock()").fails("READONLY_VIOLATION")
		equal(t, db.Native(t, itemsProbe), itemsAtFirst)
	})
}
