package sqlite

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
)

const family = `CREATE TABLE p (id INTEGER PRIMARY KEY, n UNIQUE); CREATE TABLE c (p REFERENCES p ON DELETE CASCADE);
	CREATE TABLE lg (a); INSERT INTO p VALUES (1, 'a'), (2, 'b'); INSERT INTO c VALUES (1), (2);`

// recorder is a sink that keeps what a table drops.
type recorder struct {
	engine.Table
	columns []engine.Column
	notices []string
}

func (r *recorder) Columns(columns []engine.Column) { r.columns = columns }

func (r *recorder) Notice(n engine.Notice) {
	r.notices = append(r.notices, n.Code+": "+n.Text.String())
}

// inCall runs a script in the transaction that wraps a call, which the script's BEGIN takes over.
func inCall(t *testing.T, path, sql string) (notices string, err error) {
	t.Helper()
	c := open(t, path).(*conn)
	defer c.Close()
	script, err := c.Dialect().Parse(sql, nil)
	assert.NilError(t, err)
	assert.NilError(t, c.Begin(t.Context()))
	var sink recorder
	for _, st := range script {
		if st.SQL == "BEGIN" {
			c.HandOver()
		} else if _, err := c.Exec(t.Context(), st, &sink); err != nil {
			return "", err
		}
	}
	return strings.Join(sink.notices, "; "), c.Commit(t.Context())
}

func onLog(body string) string { return "CREATE TRIGGER x AFTER INSERT ON lg BEGIN " + body + "; END;" }

func TestACascadeThatNobodyMeantIsRefused(t *testing.T) {
	t.Parallel()
	const (
		log     = "INSERT INTO lg VALUES (1)"
		copied  = "CREATE TABLE p2 (id INTEGER PRIMARY KEY, n); INSERT INTO p2 SELECT * FROM p; DELETE FROM p;"
		refill  = "CREATE TEMP TABLE b AS SELECT * FROM k; DELETE FROM k; INSERT INTO k SELECT * FROM b"
		replace = "ON CONFLICT DO UPDATE"
		putBack = "same key back"
	)
	keyed := func(parent, to string) string {
		return "CREATE TABLE k " + parent + "; INSERT INTO k (a, b) VALUES (1, 'x'); CREATE TABLE d (a, b, " + to +
			" ON DELETE SET NULL); INSERT INTO d VALUES (1, 'x');"
	}
	for name, test := range map[string]struct{ schema, sql, says string }{
		"a replace in a trigger": {onLog("REPLACE INTO p VALUES (new.a, 't')"), log, replace},
		"that it inherits": {
			onLog("INSERT INTO p VALUES (new.a, 't')"), "INSERT OR REPLACE INTO lg VALUES (1)", replace,
		},
		"by another key":      {onLog("REPLACE INTO p VALUES (7, 'a')"), log, replace},
		"by an update":        {onLog("UPDATE OR REPLACE p SET n = 'a' WHERE id = 2"), log, replace},
		"after other changes": {onLog("INSERT INTO p VALUES (3, 'c'); REPLACE INTO p VALUES (1, 't')"), log, replace},
		"with recursive triggers": {
			onLog("REPLACE INTO p VALUES (1, 't')"), "PRAGMA recursive_triggers = on;" + log, replace,
		},
		"under a delete": {
			log + "; CREATE TRIGGER x AFTER DELETE ON lg BEGIN REPLACE INTO p VALUES (1, 't'); END",
			"DELETE FROM lg", replace,
		},
		"by the schema": {
			keyed("(a, b PRIMARY KEY ON CONFLICT REPLACE) WITHOUT ROWID", "FOREIGN KEY (b) REFERENCES k") +
				onLog("INSERT INTO k VALUES (2, 'x')"), log, replace,
		},
		"emptied and dropped":  {"", copied + "DROP TABLE p; ALTER TABLE p2 RENAME TO p", "drops the table"},
		"emptied and renamed":  {"", copied + "ALTER TABLE p RENAME TO o; ALTER TABLE p2 RENAME TO p", "renames"},
		"emptied and refilled": {"", copied + "INSERT INTO p SELECT * FROM p2", putBack},
		"put back by an update": {
			"", "INSERT INTO p VALUES (3, 'c'); DELETE FROM p WHERE id = 1; UPDATE p SET id = 1 WHERE id = 3", putBack,
		},
		"put back by a trigger": {onLog("DELETE FROM p WHERE id = 1; INSERT INTO p VALUES (1, 't')"), log, putBack},
		"with a real key":       {keyed("(b, a REAL UNIQUE)", "FOREIGN KEY (a) REFERENCES k (a)"), refill, putBack},
		"with a key of two columns": {
			keyed("(z, b, a INT, PRIMARY KEY (a, b)) WITHOUT ROWID", "FOREIGN KEY (a, b) REFERENCES k"), refill, putBack,
		},
		"after its columns moved": {
			keyed("(z, a, b UNIQUE)", "FOREIGN KEY (b) REFERENCES k (b)"),
			"DELETE FROM k; ALTER TABLE k DROP COLUMN z; INSERT INTO k VALUES (5, 'x')", putBack,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := file(t, family+test.schema)
			_, err := inCall(t, path, test.sql)
			assert.ErrorContains(t, err, test.says)
			assert.Assert(t, fault.Is(err, fault.ExecutionError))
			assert.Equal(t, shell(t, path, "SELECT group_concat(p) FROM c"), "1,2")

			// Both ways out work.
			notices, err := inCall(t, file(t, family+test.schema), "PRAGMA foreign_keys = off;"+test.sql)
			assert.NilError(t, err)
			assert.Equal(t, notices, "")
			notices, err = inCall(t, path, "PRAGMA foreign_keys = on;"+test.sql)
			assert.NilError(t, err)
			assert.Assert(t, strings.HasPrefix(notices, "cascaded: "), notices)
		})
	}
}

func TestTurningKeysOffAfterTheCascadeIsTooLate(t *testing.T) {
	t.Parallel()
	for _, later := range []string{"DROP TABLE p", "INSERT INTO p VALUES (1, 'a')"} {
		_, err := inCall(t, file(t, family), "DELETE FROM p; PRAGMA foreign_keys = off;"+later)
		assert.ErrorContains(t, err, "start the call with PRAGMA foreign_keys = off")
	}
}

func TestEveryCascadeIsSaid(t *testing.T) {
	t.Parallel()
	const (
		one  = "cascaded: foreign keys also deleted 1 row of c"
		mail = `CREATE TABLE m (a REFERENCES p ON UPDATE CASCADE ON DELETE SET NULL, b REFERENCES p ON UPDATE CASCADE
			ON DELETE SET NULL); INSERT INTO p VALUES (3, 'c'); INSERT INTO m VALUES (3, 3), (3, NULL);`
	)
	for name, test := range map[string]struct{ schema, sql, notices string }{
		"a delete":         {"", "DELETE FROM p", "cascaded: foreign keys also deleted 2 rows of c"},
		"then another row": {"", "DELETE FROM p WHERE id = 1; INSERT INTO p VALUES (9, 'a')", one},
		"in a trigger": {
			onLog("DELETE FROM p WHERE id = 1; INSERT INTO p VALUES (9, 't')"), "INSERT INTO lg VALUES (1)", one,
		},
		"taken back": {"", "SAVEPOINT s; DELETE FROM p WHERE id = 1; ROLLBACK TO s; UPDATE p SET n = id", one},
		"set null":   {mail, "DELETE FROM p WHERE id = 3", "cascaded: foreign keys also changed 2 rows of m"},
		"an update and back": {
			mail, "UPDATE p SET id = 4 WHERE id = 3; UPDATE p SET id = 3 WHERE id = 4",
			"cascaded: foreign keys also changed 2 rows of m; cascaded: foreign keys also changed 2 rows of m",
		},
		"two levels": {
			"CREATE UNIQUE INDEX i ON c (p); CREATE TABLE g (c REFERENCES c (p) ON DELETE CASCADE); INSERT INTO g VALUES (1)",
			"DELETE FROM p WHERE id = 1", one + "; cascaded: foreign keys also deleted 1 row of g",
		},
		"a trigger is not a key":     {onLog("DELETE FROM c"), "INSERT INTO lg VALUES (1)", ""},
		"a parent without children":  {"", "DELETE FROM c; DELETE FROM p; INSERT INTO p VALUES (1, 'a')", ""},
		"a replace without children": {onLog("REPLACE INTO p VALUES (3, 'c')"), "INSERT INTO lg VALUES (1), (2)", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			notices, err := inCall(t, file(t, family+test.schema), test.sql)
			assert.NilError(t, err)
			assert.Equal(t, notices, test.notices)
		})
	}
}

func TestThePragmaDoesWhatItDoesInTheShell(t *testing.T) {
	t.Parallel()
	const off, on = "PRAGMA foreign_keys = off;", "PRAGMA foreign_keys = on;"
	scripts := []string{
		off + "BEGIN;" + on, on + "BEGIN;" + off, "BEGIN;" + off, "BEGIN;" + off + on, off + "SAVEPOINT s;" + on,
		off + "SAVEPOINT s; ROLLBACK TO s;" + on, off + "SAVEPOINT s; SAVEPOINT t; RELEASE S;" + on,
		off + "BEGIN; SAVEPOINT s; RELEASE s;" + on, off + "INSERT INTO lg VALUES (1);" + on,
	}
	for _, value := range []string{"0x1", "0x0", "2", "-1", "1.5", "'1st'", "TRUE", "full", "''"} {
		scripts = append(scripts, "PRAGMA foreign_keys = "+value+";")
	}
	for _, script := range scripts {
		const probe = "SELECT group_concat(p) FROM c"
		script += "DELETE FROM p WHERE id = 1;"
		path := file(t, family)
		_, err := inCall(t, path, script)
		assert.NilError(t, err)
		assert.Equal(t, shell(t, path, probe), shell(t, ":memory:", family+script+probe), script)
	}
}

func TestColumnsHaveTheirTypeAndOrigin(t *testing.T) {
	t.Parallel()
	c := open(t, file(t, "CREATE TABLE Users (id INTEGER, Pw VARCHAR(9), x); CREATE VIEW v AS SELECT pw AS s FROM users"))
	script, err := c.Dialect().Parse("SELECT u.id AS n, v.s, x, upper(pw) AS e FROM users u, v", nil)
	assert.NilError(t, err)
	var sink recorder
	assert.NilError(t, c.Read(t.Context(), script[0], &sink))
	from := func(column string) engine.Origin {
		return engine.Origin{Schema: "main", Table: "Users", Column: column}
	}
	assert.DeepEqual(t, sink.columns, []engine.Column{
		{Name: "n", Type: "INTEGER", Origin: from("id"), Prefers: engine.IntegerClass},
		{Name: "s", Type: "VARCHAR(9)", Origin: from("Pw"), Prefers: engine.TextClass},
		{Name: "x", Origin: from("x"), Prefers: engine.AnyClass},
		{Name: "e", Prefers: engine.AnyClass},
	})
}
