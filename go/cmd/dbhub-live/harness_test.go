package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/golden"

	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/testdb"
	"dsh-dbhub-live/internal/transport"
)

// These tests run the program as its users do. The test binary stands in for
// it, so that the race detector watches the child too.
const asProgram = "DBHUB_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	switch os.Getenv(asProgram) {
	case "1":
		main()
	case withBugs:
		os.Exit(run(buggyServers))
	case withoutHurry:
		os.Exit(run(unhurriedServers))
	}
	// The tests mostly wait, for a child or for a timeout. The flag -parallel still overrules this.
	_ = flag.Set("test.parallel", strconv.Itoa(2*runtime.GOMAXPROCS(0)))
	defer testdb.StopShared()
	if flag.Parse(); !testing.Short() { // each test starts the whole program, many times
		m.Run()
	}
}

// These only keep a failure from hanging: patience bounds one wait, and lifetime the whole life of a child.
const patience, lifetime = time.Minute, 5 * time.Minute

// child prepares a program that is killed when its time is up, or when the test ends.
func child(t *testing.T, limit time.Duration, argv ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(t.Context()), limit)
	t.Cleanup(cancel)
	command := exec.CommandContext(ctx, argv[0], argv[1:]...)
	command.WaitDelay = patience
	return command
}

// kill ends a child, and checks that it had not ended by itself.
func kill(t *testing.T, command *exec.Cmd) {
	t.Helper()
	must(t, command.Process.Kill())
	equal(t, fmt.Sprint(command.Wait()), "signal: killed")
}

// patientReader fails a read that gets nothing for too long.
type patientReader struct{ pipe *os.File }

func (r patientReader) Read(into []byte) (int, error) {
	_ = r.pipe.SetReadDeadline(time.Now().Add(patience)) // where a pipe has no deadlines, lifetime still holds
	return r.pipe.Read(into)
}

type object = map[string]any

// user has a DSH home and a workspace of their own.
type user struct {
	t               *testing.T
	home, workspace string
	env             []string
	// lifetime replaces the usual one.
	lifetime time.Duration
	// program replaces the test binary.
	program []string
}

func newUser(t *testing.T) *user {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	u := &user{t: t, home: filepath.Join(dir, "home"), workspace: filepath.Join(dir, "shop")}
	must(t, os.Mkdir(u.workspace, 0o700))
	return u
}

// connected returns a user whose environment "db" is the database.
func connected(t *testing.T, db *testdb.Database, access source.Access) *user {
	t.Helper()
	u := newUser(t)
	u.add("db", db.URL(), "--access", string(access))
	return u
}

func (u *user) dataFile(name string) string {
	return filepath.Join(u.home, "storages", "dsh-dbhub-live", name)
}

func (u *user) command(args ...string) *exec.Cmd {
	self, err := os.Executable()
	must(u.t, err)
	program := []string{self}
	if u.program != nil {
		program = u.program
	}
	command := child(u.t, cmp.Or(u.lifetime, lifetime), slices.Concat(program, args)...)
	command.Dir = u.workspace
	command.Env = append(os.Environ(), asProgram+"=1", "DSH_HOME="+u.home, "HOME="+u.home, "SSH_AUTH_SOCK=",
		"TZ=Asia/Shanghai", "GORACE=atexit_sleep_ms=0 halt_on_error=1")
	command.Env = append(command.Env, u.env...)
	return command
}

// inShell prepares a script that has the program's command line as "$@", and name as "$0".
func (u *user) inShell(script, name string, args ...string) *exec.Cmd {
	program := u.command(args...)
	shell := child(u.t, cmp.Or(u.lifetime, lifetime), append([]string{"sh", "-c", script, name}, program.Args...)...)
	shell.Dir, shell.Env = program.Dir, program.Env
	return shell
}

// reply is the text of a tool's result or of a command's output.
type reply struct {
	t      *testing.T
	text   string
	failed bool
}

func (u *user) run(stdin string, args ...string) reply {
	u.t.Helper()
	command := u.command(args...)
	command.Stdin = strings.NewReader(stdin)
	output, err := command.CombinedOutput()
	return u.exited(err, strings.TrimSuffix(string(output), "\n"))
}

// exited checks that a command's status is 0 or 1. Any other is a crash, a data race or a kill.
func (u *user) exited(err error, output string) reply {
	u.t.Helper()
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1) {
		u.t.Errorf("%v: %.4000s", err, output)
	}
	return reply{u.t, output, err != nil}
}

func (u *user) add(env, url string, flags ...string) (handle string) {
	u.t.Helper()
	return u.run(url+"\n", append([]string{"add", env}, flags...)...).ok().text
}

// ok asserts success, and that the text holds each part.
func (r reply) ok(parts ...string) reply {
	r.t.Helper()
	if r.failed {
		r.t.Fatalf("failed: %.2000s", r.text)
	}
	return r.has(parts...)
}

// fails asserts an error with the code, and that the text holds each part.
func (r reply) fails(code string, parts ...string) reply {
	r.t.Helper()
	if !r.failed || !strings.HasPrefix(r.text, code+": ") {
		r.t.Fatalf("want %s, got: %.2000s", code, r.text)
	}
	return r.has(parts...)
}

func (r reply) has(parts ...string) reply {
	r.t.Helper()
	for _, part := range parts {
		if !strings.Contains(r.text, part) {
			r.t.Errorf("%q is missing from: %.2000s", part, r.text)
		}
	}
	return r
}

func (r reply) lacks(parts ...string) reply {
	r.t.Helper()
	for _, part := range parts {
		if part != "" && strings.Contains(r.text, part) {
			r.t.Errorf("%q is in: %.2000s", part, r.text)
		}
	}
	return r
}

// is asserts the lines that follow the one naming the source.
func (r reply) is(lines ...string) {
	r.t.Helper()
	equal(r.t, r.body(), strings.Join(lines, "\n"))
}

// matches asserts that the lines after the one naming the source are those of a snapshot file.
func (r reply) matches(snapshot string) {
	r.t.Helper()
	golden.Assert(r.t, r.body()+"\n", snapshot+".golden")
}

// body leaves out the line that names the source, and what a write's reply says of undo, which has its own tests.
func (r reply) body() string {
	r.t.Helper()
	_, body, _ := strings.Cut(r.ok().text, "\n")
	return aboutUndo.ReplaceAllString(body, "")
}

var aboutUndo = regexp.MustCompile(`\n(undo: \w+|(It|Statements? .*) cannot be undone: .*|An undo leaves out .*)`)

// client is an MCP client with a process of its own.
type client struct {
	t       *testing.T
	process *exec.Cmd
	stdin   io.WriteCloser
	stdout  *bufio.Reader
	stderr  strings.Builder
	lastID  int

	// meta goes with every call.
	meta object
	// answer gives the action for a question, or "" for an error.
	answer    func(question string) string
	questions []string
	// shim answers what is asked with details for the shim, or gives nil for an error. Without it, answer is used.
	shim func(question) object
}

// question is what the binary asks of the shim.
type question struct {
	transport.Question
	Text, Name string
}

func (u *user) start() *client { return u.serve("mcp") }

// serve runs a command that speaks MCP.
func (u *user) serve(command string) *client {
	u.t.Helper()
	c := &client{t: u.t, process: u.command(command)}
	c.process.Stderr = &c.stderr
	stdout, err := c.process.StdoutPipe()
	must(u.t, err)
	c.stdout = bufio.NewReader(patientReader{stdout.(*os.File)})
	c.stdin, err = c.process.StdinPipe()
	must(u.t, err)
	must(u.t, c.process.Start())
	u.t.Cleanup(func() {
		_ = c.stdin.Close()
		if c.process.ProcessState != nil {
			return // the test has waited for it
		}
		if err := c.process.Wait(); err != nil {
			u.t.Errorf("%s: %v: %.4000s", command, err, &c.stderr)
		}
	})
	return c
}

// mcp starts a client. With a nil answer it does not offer elicitation.
func (u *user) mcp(answer func(question string) string) *client {
	u.t.Helper()
	c := u.start()
	capabilities := object{}
	if c.answer = answer; answer != nil {
		capabilities["elicitation"] = object{}
	}
	c.await(c.request("initialize", object{"protocolVersion": "2025-11-25", "capabilities": capabilities,
		"clientInfo": object{"name": "test", "version": "1"}}))
	c.send(object{"method": "notifications/initialized"})
	return c
}

func always(action string) func(string) string { return func(string) string { return action } }

// asDSH makes the client's calls look like the shim's.
func (c *client) asDSH(host object) *client {
	c.meta = object{"dsh-dbhub-live/host": host}
	return c
}

func (c *client) send(message object) {
	message["jsonrpc"] = "2.0"
	must(c.t, json.NewEncoder(c.stdin).Encode(message))
}

func (c *client) request(method string, params object) (id int) {
	c.lastID++
	c.send(object{"id": c.lastID, "method": method, "params": params})
	return c.lastID
}

// await answers the server's questions until the response to a request comes.
func (c *client) await(id int) json.RawMessage {
	c.t.Helper()
	for {
		line, err := c.stdout.ReadBytes('\n')
		must(c.t, err)
		var message struct {
			ID     int
			Method string
			Params struct {
				Message string
				Meta    map[string]question `json:"_meta"`
			}
			Result, Error json.RawMessage
		}
		must(c.t, json.Unmarshal(line, &message))
		switch {
		case message.Method == "elicitation/create":
			if result := c.respond(message.Params.Message, message.Params.Meta["dsh-dbhub-live/question"]); result != nil {
				c.send(object{"id": message.ID, "result": result})
			} else {
				c.send(object{"id": message.ID, "error": object{"code": -32603, "message": "unavailable"}})
			}
		case message.ID == id && message.Error != nil:
			c.t.Fatalf("protocol error: %s", message.Error)
		case message.ID == id:
			return message.Result
		}
	}
}

func (c *client) respond(text string, details question) object {
	c.questions = append(c.questions, text)
	if details.Text = text; details.Kind != "" && c.shim != nil {
		return c.shim(details)
	}
	if action := c.answer(text); action != "" {
		return object{"action": action, "content": object{"approve": true}}
	}
	return nil
}

func (c *client) begin(tool string, arguments any) (id int) {
	return c.request("tools/call", object{"name": tool, "arguments": arguments, "_meta": c.meta})
}

func (c *client) cancel(id int) {
	c.send(object{"method": "notifications/cancelled", "params": object{"requestId": id}})
}

func (c *client) finish(id int) reply {
	c.t.Helper()
	return c.reply(c.await(id))
}

func (c *client) reply(raw json.RawMessage) reply {
	c.t.Helper()
	var result struct {
		Content []struct{ Text string }
		IsError bool
	}
	if must(c.t, json.Unmarshal(raw, &result)); len(result.Content) != 1 {
		c.t.Fatalf("not a tool's result: %s", raw)
	}
	return reply{c.t, result.Content[0].Text, result.IsError}
}

func (c *client) call(tool string, arguments any) reply {
	c.t.Helper()
	return c.finish(c.begin(tool, arguments))
}

// sql runs SQL on the environment "db", with further arguments as pairs of name and value.
func (c *client) sql(sql string, more ...any) reply {
	c.t.Helper()
	arguments := object{"source": "db", "sql": sql}
	for i := 0; i < len(more); i += 2 {
		arguments[more[i].(string)] = more[i+1]
	}
	return c.call("dbhub_execute_sql", arguments)
}

// in returns the client for use in a subtest.
func (c *client) in(t *testing.T) *client {
	parent := c.t
	c.t = t
	t.Cleanup(func() { c.t = parent })
	return c
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got:\n%.2000s\nwant:\n%.2000s", fmt.Sprint(got), fmt.Sprint(want))
	}
}

// eventually waits for the world to catch up.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never happened: %s", what)
		}
	}
}

// per picks an engine's SQL. MariaDB falls back on MySQL's, and every engine on the empty key.
type per map[source.Engine]string

func (p per) of(db *testdb.Database) string {
	for _, engine := range []source.Engine{db.Target.Engine, family(db), ""} {
		if sql, ok := p[engine]; ok {
			return sql
		}
	}
	return ""
}

func family(db *testdb.Database) source.Engine {
	if db.Target.Engine == source.MariaDB {
		return source.MySQL
	}
	return db.Target.Engine
}

const (
	postgres = source.Postgres
	mysql    = source.MySQL
	mariadb  = source.MariaDB
	sqlite   = source.SQLite
)

var (
	onlyPostgres = []source.Engine{postgres}
	onlySQLite   = []source.Engine{sqlite}
	mysqlFamily  = []source.Engine{mariadb, mysql}
)

// itemsProbe gives itemsAtFirst until the table items is changed.
const (
	itemsProbe   = "SELECT count(*), sum(qty) FROM items"
	itemsAtFirst = "3\t60"
)
