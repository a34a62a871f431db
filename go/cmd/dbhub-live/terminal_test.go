package main

import (
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/testdb"
)

// screen is a program on a pseudo-terminal of 80 columns.
type screen struct {
	u        *user
	command  *exec.Cmd
	terminal *os.File
	// text is all that has been shown, and seen how much of it has been waited for.
	text string
	seen int
}

func (u *user) open(command *exec.Cmd) *screen {
	u.t.Helper()
	terminal, err := pty.StartWithSize(command, &pty.Winsize{Rows: 24, Cols: 80})
	must(u.t, err)
	u.t.Cleanup(func() { _ = terminal.Close() })
	return &screen{u: u, command: command, terminal: terminal}
}

func (s *screen) awaits(text string) *screen {
	s.u.t.Helper()
	// A terminal's reads have no deadline. They end when the program does.
	defer time.AfterFunc(patience, func() { _ = s.command.Process.Kill() }).Stop()
	for chunk := make([]byte, 4096); !strings.Contains(s.text[s.seen:], text); {
		n, err := s.terminal.Read(chunk)
		if s.text += string(chunk[:n]); err != nil {
			s.u.t.Fatalf("%q never showed in: %q", text, s.text)
		}
	}
	s.seen += strings.Index(s.text[s.seen:], text) + len(text)
	return s
}

func (s *screen) types(keys string) *screen {
	_, err := s.terminal.WriteString(keys)
	must(s.u.t, err)
	return s
}

// ends waits for the program, and returns the lines as a person last sees them.
func (s *screen) ends() reply {
	s.u.t.Helper()
	rest, _ := io.ReadAll(s.terminal) // it ends in an error when the child exits
	var lines []string
	for line := range strings.SplitSeq(s.text+string(rest), "\r\n") {
		lines = append(lines, line[strings.LastIndexByte(line, '\r')+1:])
	}
	return s.u.exited(s.command.Wait(), strings.TrimSuffix(strings.Join(lines, "\n"), "\n"))
}

func TestATerminalGetsATableAndNoControlCharacter(t *testing.T) {
	t.Parallel()
	u := connected(t, testdb.New(t, postgres), source.ReadOnly)
	on := func(args ...string) reply { return u.open(u.command(append([]string{"sql", "db"}, args...)...)).ends() }
	on("SELECT * FROM (VALUES ('好', 1), ('abc', 200)) t (name, n)").
		is("name |   n", "-----+----", "好   |   1", "abc  | 200", "(2 rows)")
	on("SELECT repeat('x', 80) AS a, 2 AS b").ok("-- row 1\na | xxx", "\nb | 2\n")
	on("SELECT repeat('x', 80) AS a, 2 AS b", "--format", "table").ok("xxx | 2\n")
	const escape = `E'\x1b[2J'`
	on("SELECT " + escape).ok(`⟨\x1b⟩[2J`).lacks("\x1b")
	on("SELECT "+escape, "--format", "csv").ok(`⟨\x1b⟩[2J`).lacks("\x1b")
	on("SELECT "+escape+"::int").fails("EXECUTION_ERROR", `⟨\x1b⟩[2J`).lacks("\x1b")
}

func TestTheCommandLineIsNotHeldToTheModelsBudget(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, postgres)
	u := connected(t, db, source.ReadOnly)
	whole := u.run("", "sql", "db", "SELECT repeat('x', 100000) FROM generate_series(1, 20)").ok("(20 rows)")
	equal(t, strings.Count(whole.body(), "x"), 2_000_000)
	all := u.run("", "sql", "db", endless.of(db)+" LIMIT 30000", "--format", "csv").ok("n\r\n1\r\n", "\n30000\r")
	equal(t, all.text[0], 'n')
	db.Native(t, "DO $$ BEGIN FOR i IN 1..1100 LOOP "+
		"EXECUTE format('CREATE SEQUENCE a_long_enough_name_%s', i); END LOOP; END $$")
	script := u.run("", "search", "db", "a_long", "--detail", "ddl").ok().lacks("more")
	equal(t, strings.Count(script.text, "CREATE SEQUENCE"), 1100)
}

func TestAReaderThatHasHadEnoughStopsTheQuery(t *testing.T) {
	t.Parallel()
	testdb.Each(t, testdb.Engines, func(t *testing.T, db *testdb.Database) {
		u := connected(t, db, source.ReadOnly)
		sql := strings.Replace(endless.of(db), " AS n", " AS slow", 1)
		output, err := u.inShell(`"$@" | head -n 2`, "sh", "sql", "db", sql, "--format", "csv").CombinedOutput()
		must(t, err)
		equal(t, strings.Count(string(output), "\n"), 2)
		equal(t, len(u.audit("--kind", "read", "--outcome", "CANCELLED")), 1)
		eventually(t, "the query stops", func() bool { return !isBusy(t, db) })
	})
}

func TestAFileOfErrorsGetsNoSecret(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, postgres)
	db.Native(t, "CREATE TABLE users AS SELECT 'hunter2' AS password")
	u := connected(t, db, source.ReadOnly)
	on := func(script, sql string) reply { return u.open(u.inShell(script, "sh", "sql", "db", sql)).ends() }
	on(`"$@" 2>log; cat log`, "SELECT password::int FROM users").ok("EXECUTION_ERROR", "[masked:").lacks("hunter2")
	on(`"$@" 2>/dev/null`, "SELECT password FROM users").ok("hunter2")
}

func TestOutputThatCannotBeWrittenDoesNotHideACommit(t *testing.T) {
	t.Parallel()
	u := connected(t, testdb.New(t, postgres), source.Write)
	output, err := u.inShell(`"$@" 1</dev/null`, "sh", "sql", "db", "CREATE TABLE t (a int)").CombinedOutput()
	u.exited(err, string(output)).fails("EXPORT_FAILED", "The output is incomplete.", "Outcome: committed.")
}
