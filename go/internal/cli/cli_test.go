package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/golden"

	"dsh-dbhub-live/internal/diagnostic"
	"dsh-dbhub-live/internal/door"
)

// shell runs commands in a project of its own, and keeps a transcript. It replaces the process's standard files and
// its environment, so these tests cannot be parallel.
type shell struct {
	t          *testing.T
	root       string
	transcript strings.Builder
}

const dataFolder = "../home/storages/dsh-dbhub-live/"

func newShell(t *testing.T) *shell {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the snapshots hold Unix paths")
	}
	root, err := door.CanonicalWorkspace(t.TempDir())
	assert.NilError(t, err)
	assert.NilError(t, os.Mkdir(filepath.Join(root, "shop"), 0o700))
	t.Chdir(filepath.Join(root, "shop"))
	t.Setenv("DSH_HOME", filepath.Join(root, "home"))
	t.Setenv(diagnostic.Variable, "")
	t.Setenv("COLUMNS", "120")
	s := &shell{t: t, root: root}
	s.write("a.db", "")
	return s
}

func (s *shell) write(path, content string) {
	s.t.Helper()
	assert.NilError(s.t, os.MkdirAll(filepath.Dir(path), 0o700))
	assert.NilError(s.t, os.WriteFile(path, []byte(content), 0o600))
}

// run takes lines such as "list --json" and "a.db | add dev", where what precedes the bar is stdin.
func (s *shell) run(lines ...string) {
	s.t.Helper()
	for _, line := range lines {
		stdin, args, hasStdin := strings.Cut(line, " | ")
		if !hasStdin {
			stdin, args = "", line
		}
		var files [3]*os.File
		for i, content := range []string{stdin, "", ""} {
			path := filepath.Join(s.root, fmt.Sprint("fd", i))
			s.write(path, content)
			file, err := os.OpenFile(path, os.O_RDWR, 0)
			assert.NilError(s.t, err)
			files[i] = file
		}
		status := runWith(s.t.Context(), files, strings.Fields(args))
		fmt.Fprintf(&s.transcript, "$ %s\n", line)
		for i, prefix := range []string{"", "stderr: "} {
			output, err := os.ReadFile(files[i+1].Name())
			assert.NilError(s.t, err)
			for text := range strings.Lines(string(output)) {
				s.transcript.WriteString(prefix + text)
			}
		}
		fmt.Fprintf(&s.transcript, "exit %d\n\n", status)
	}
}

func runWith(ctx context.Context, files [3]*os.File, args []string) int {
	stdin, stdout, stderr := os.Stdin, os.Stdout, os.Stderr
	defer func() {
		os.Stdin, os.Stdout, os.Stderr = stdin, stdout, stderr
		for _, file := range files {
			file.Close()
		}
	}()
	os.Stdin, os.Stdout, os.Stderr = files[0], files[1], files[2]
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	return Run(ctx, "1.2.3", Servers{}, args)
}

var testdata, _ = filepath.Abs("testdata")

// check compares the transcript with its snapshot, after taking out what differs from run to run. The width of a
// table's column depends on the temporary folder's name, so every gap between columns is made the same.
func (s *shell) check(name string) {
	s.t.Helper()
	text := strings.ReplaceAll(s.transcript.String(), s.root[1:], "ROOT")
	for _, change := range [][2]string{
		{`shop_[0-9a-z]+`, "shop_HASH"}, {`\d{4}-\d\d-\d\d \d\d:\d\d:\d\d`, "TIME"}, {` {2,}`, "  "},
		{`\d+ ?ms\b`, "N ms"}, {`(?m)^(TIME.*?  \d+)  \d+`, "$1  N"}, {`undo: \w+`, "undo: ID"},
		{`"exportedAt":"[^"]*"`, `"exportedAt":"TIME"`}, {`⟨[a-z]+:\w+⟩|\[masked:?[^\]]*\]`, "MASKED"}, {"\r", "<CR>"},
		{"\ufeff", "<BOM>"},
	} {
		text = regexp.MustCompile(change[0]).ReplaceAllString(text, change[1])
	}
	golden.Assert(s.t, text, filepath.Join(testdata, name+".golden"))
}

func TestAConnectionFromAddToRemove(t *testing.T) {
	s := newShell(t)
	s.run("list", "a.db | add dev --access write", "test dev",
		"CREATE TABLE t (n); INSERT INTO t VALUES (1) | sql dev", "SELECT n FROM t WHERE n = ? | sql dev --params [1]",
		"postgres://app:hunter2@localhost:1/shop?pool=5 | add prod --no-test --ssh-host localhost --ssh-port 2",
		"set dev --access read-only --read-timeout 5s", "copy dev copy --json", "rename copy old", "list",
		"remove old", "audit", "settings --default-max-rows 5")
	s.check("connections")
}

func TestRefusals(t *testing.T) {
	s := newShell(t)
	s.run("test dev", "add dev", "a.db | add dev", "a.db | add dev", "test deb", "DELETE FROM t | sql dev",
		"set dev --access write", "set dev --access any",
		"a.db | add far --ssh-host localhost", "settings --default-max-rows 10001", "settings --no-enabled",
		"SELECT 1 | sql dev", "settings --enabled")
	s.check("refusals")
}

func TestAConnectionStringInTheArgumentsIsNotRepeated(t *testing.T) {
	s := newShell(t)
	s.run("add dev postgres://app:hunter2@localhost:1/shop")
	_, output, _ := strings.Cut(s.transcript.String(), "\n")
	assert.Assert(t, strings.HasPrefix(output, "stderr: INVALID_INPUT: that is a connection string"), output)
	assert.Assert(t, strings.HasSuffix(output, "exit 1\n\n") && !strings.Contains(output, "hunter2"), output)
}

func TestADiscoveredConnection(t *testing.T) {
	s := newShell(t)
	s.write(".env", "DATABASE_URL=file:a.db?mode=ro\n")
	s.run("list", "scan", "a.db | add default --access write", "remove default", "scan --save 1 --as dev")
	s.check("discovered")
}

func TestDoctor(t *testing.T) {
	s := newShell(t)
	s.run("a.db | add dev", "doctor")
	s.write(dataFolder+"crash.log", "panic: \x1b[2Jboom\xff\r\n\nopen postgres://app:hunter2@localhost:1/shop\n"+
		strings.Repeat("长", 100)+"\ngoroutine 1 [running]:\nmain.main()\n\tmain.go:1\n")
	t.Setenv(diagnostic.Variable, "debug.log")
	s.run("doctor")
	assert.NilError(t, os.Remove(dataFolder+"crash.log"))
	assert.NilError(t, os.Remove("a.db"))
	s.run("doctor --json")
	s.check("doctor")
}
