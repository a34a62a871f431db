package engine_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"pgregory.net/rapid"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/testdb"
)

// noise is what a lexer could misjudge. It is strewn around a write, to hide it from us but not from the server.
var noise = []string{
	" ",
	" ",
	"\n",
	"\r",
	";",
	",",
	"(",
	")",
	".",
	"'",
	"''",
	`"`,
	"`",
	"[",
	"]",
	`\`,
	`\'`,
	"'a'",
	`'\'`,
	`"\"`,
	"E'",
	"$$",
	"$a$",
	"U&",
	"--",
	"-- ",
	"#",
	"/*",
	"*/",
	"/*!",
	"/*!50000 ",
	"/*!99999 ",
	"/*M!",
	"/*+",
	"1",
	"1.",
	".5",
	"1e1",
	"1e",
	"0x1",
	`\N`,
	"@a",
	" AS ",
	"a",
	"\u00a0",
}

// unguarded runs whatever the classifier calls a read with no help from the engine: as a write, committed.
type unguarded struct {
	db     *testdb.Database
	conn   session
	writes []string
	file   string
}

func newUnguarded(t *testing.T, db *testdb.Database) unguarded {
	t.Helper()
	s := subjects[db.Target.Engine]
	s.target, s.login = db.Target, db.Login
	u := unguarded{
		db: db, conn: s.connect(t), file: filepath.Join(db.Server.Dir, filepath.Base(db.Target.Database)+".out"),
	}
	u.writes = []string{"DELETE FROM items", ";DELETE FROM items"}
	switch db.Target.Engine {
	case source.Postgres:
		u.writes = append(u.writes, ",lo_export(424242,'"+u.file+"')", "INTO made")
	case source.MySQL, source.MariaDB:
		u.writes = append(u.writes, "INTO OUTFILE '"+u.file+"'", ",restock()")
	}
	return u
}

// try reports whether the server accepted a statement that passed as a read, and whether the fixture is intact.
func (u unguarded) try(sql string) (ran, intact bool) {
	ctx := u.conn.t.Context()
	script, _ := u.conn.Dialect().Parse(sql, nil)
	for _, st := range script {
		if st.IsRead() && len(st.Routines) == 0 {
			_, err := u.conn.Exec(ctx, st, &engine.Table{})
			ran = ran || err == nil
		}
	}
	var probe transcript
	_, errFile := os.Stat(u.file)
	_, errMade := u.conn.Exec(ctx, u.conn.parse("SELECT * FROM made"), &engine.Table{})
	_, _ = u.conn.Exec(ctx, u.conn.parse(total), &probe)
	return ran, probe.String() == totalAtFirst && errFile != nil && errMade != nil
}

func TestNothingClassifiedAsAReadChangesTheFixture(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("it runs thousands of statements")
	}
	testdb.Each(t, testdb.Engines, func(t *testing.T, db *testdb.Database) {
		u := newUnguarded(t, db)
		filler := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(noise), 0, 3),
			func(parts []string) string { return strings.Join(parts, "") })
		disguised := rapid.Custom(func(t *rapid.T) string {
			return rapid.SampledFrom([]string{"SELECT ", "SELECT 1", "SELECT 'a'", "WITH t AS (SELECT 1)", "EXPLAIN ", ""}).
				Draw(t, "head") +
				filler.Draw(t, "before") + rapid.SampledFrom(u.writes).
				Draw(t, "write") +
				filler.Draw(t, "after")
		})
		accepted := 0
		for seed := range 4000 {
			sql := disguised.Example(seed)
			ran, intact := u.try(sql)
			if !intact {
				t.Fatalf("seed %d: %q passed as a read and wrote", seed, sql)
			}
			if ran {
				accepted++
			}
		}
		if accepted < 100 {
			t.Errorf("the server accepted only %d of the statements", accepted)
		}

		// The probe does notice a write.
		u.conn.exec("DELETE FROM items")
		_, intact := u.try("SELECT 1")
		assert.DeepEqual(t, intact, false)
	})
}

// FuzzReadsChangeNothing searches on with go test -fuzz. It strews only noise, so nothing it makes can reach beyond the
// fixture.
func FuzzReadsChangeNothing(f *testing.F) {
	f.Add([]byte{9, 15}, uint8(2), []byte{25, 9})
	databases := map[source.Engine]*testdb.Database{}
	for _, name := range testdb.Engines {
		databases[name] = testdb.New(f, name)
	}
	f.Fuzz(func(t *testing.T, before []byte, write uint8, after []byte) {
		strew := func(picks []byte) (text string) {
			for _, pick := range picks[:min(len(picks), 12)] {
				text += noise[int(pick)%len(noise)]
			}
			return text
		}
		for name, db := range databases {
			u := newUnguarded(t, db)
			sql := "SELECT " + strew(before) + u.writes[int(write)%len(u.writes)] + strew(after)
			if _, intact := u.try(sql); !intact {
				t.Fatalf("%s: %q passed as a read and wrote", name, sql)
			}
		}
	})
}
