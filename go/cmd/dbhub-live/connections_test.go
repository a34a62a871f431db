package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/testdb"
)

func (u *user) connections() (listed []source.Connection) {
	u.t.Helper()
	output, err := u.command("list", "--json").Output()
	must(u.t, errors.Join(err, json.Unmarshal(output, &listed)))
	return listed
}

func TestAddListTestRemove(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, postgres)
	u := newUser(t)
	handle := u.add("线上", db.URL())
	equal(t, handle, source.Handle("shop", u.workspace, "线上"))
	equal(t, u.connections()[0],
		source.Connection{Handle: handle, Workspace: u.workspace, Env: "线上", Access: source.Ask, Target: db.Target})
	u.run("", "list").ok(handle, db.Target.String()).lacks(db.Login.User, db.Login.Password)
	u.mcp(nil).call("dbhub_list_sources", nil).ok(handle, db.Target.String(), "线上").lacks(db.Login.User, db.Login.Password)
	u.run("", "test", "线上").ok("ok " + handle)

	other := testdb.New(t, sqlite)
	u.run(other.URL(), "add", "线上").fails("SOURCE_EXISTS", "--replace")
	equal(t, u.add("线上", other.URL(), "--replace"), handle)
	u.run("", "add", "x", db.URL()).fails("INVALID_INPUT", "stdin").lacks(db.Login.Password)
	u.run("", "add", db.URL()).fails("INVALID_INPUT", "stdin").lacks(db.Login.Password)

	copied := u.run("", "copy", "线上", "spare").ok().text
	u.run("", "rename", copied, "线上").fails("SOURCE_EXISTS")
	equal(t, u.run("", "rename", "spare", "kept").ok().text, source.Handle("shop", u.workspace, "kept"))
	u.run("", "test", "kept").ok()
	u.run("", "doctor").ok("2 connections")
	must(t, os.Remove(other.Target.Database))
	equal(t, u.run("", "doctor").has("PROBLEM", other.Target.Database).failed, true)
	u.run("", "remove", "kept").ok()

	u.run("", "remove", handle).ok()
	u.run("", "remove", handle).fails("UNKNOWN_SOURCE")
	equal(t, len(u.connections()), 0)
}

func TestConnectionsBelongToTheirWorkspace(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, sqlite)
	u := newUser(t)
	elsewhere, link := t.TempDir(), filepath.Join(t.TempDir(), "link")
	must(t, os.Symlink(u.workspace, link))
	theirs := u.add("db", db.URL(), "--workspace", elsewhere)

	c := u.mcp(nil)
	c.call("dbhub_list_sources", nil).ok("No connection", "Another workspace", theirs)
	c.sql("SELECT 1").fails("UNKNOWN_SOURCE", theirs+" (another workspace)")
	c.sql("SELECT 1", "source", theirs).fails("OTHER_WORKSPACE")
	c.asDSH(object{"workspace": elsewhere}).sql("SELECT 1").ok(theirs)

	ours := u.add("db", db.URL(), "--workspace", link)
	c.asDSH(object{"workspace": u.workspace, "title": "Renamed"}).sql("SELECT 1").ok(ours)
}

func TestTheDataFolderShowsNoLoginAndIsPrivate(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, mariadb)
	u := connected(t, db, source.Write)
	u.run("", "sql", "db", "SELECT '"+db.Login.User+"'").ok()
	var everything []byte
	must(t, filepath.WalkDir(u.dataFile(""), func(path string, entry fs.DirEntry, err error) error {
		must(t, err)
		info, err := entry.Info()
		must(t, err)
		if runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		content, _ := os.ReadFile(path)
		everything = append(everything, content...)
		return nil
	}))
	reply{t: t, text: string(everything)}.has(db.Target.Database, "SELECT").lacks(db.Login.User, db.Login.Password)
}

func TestALoginOpensOnlyForItsDestination(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, postgres)
	u := connected(t, db, source.Ask)
	stored, err := os.ReadFile(u.dataFile("connections.json"))
	must(t, err)
	must(t, os.WriteFile(u.dataFile("connections.json"),
		bytes.Replace(stored, []byte("127.0.0.1"), []byte("localhost"), 1), 0o600))
	u.run("", "test", "db").fails("STORE_ERROR", "another destination")
}

func TestManyProcessesAddAtOnce(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, postgres)
	u := newUser(t)
	replies := make([]reply, 24)
	var adding sync.WaitGroup
	for i := range replies {
		adding.Go(func() { replies[i] = u.run(db.URL(), "add", fmt.Sprint("env", i), "--no-test") })
	}
	adding.Wait()
	equal(t, len(u.connections()), len(replies))
	c := u.mcp(nil)
	for _, added := range replies {
		c.sql("SELECT 1", "source", added.ok().text).ok() // all were sealed under the key that was kept
	}
}

func TestKillInMidWriteLosesNothing(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, postgres)
	u := connected(t, db, source.Ask)
	// A large store keeps the temporary file in existence long enough to be seen.
	stored, err := os.ReadFile(u.dataFile("connections.json"))
	must(t, err)
	ballast := fmt.Sprintf(`"connections": [{"handle": "ballast", "access": "ask", "database": %q},`,
		strings.Repeat("x", 2<<20))
	must(t, os.WriteFile(u.dataFile("connections.json"),
		bytes.Replace(stored, []byte(`"connections": [`), []byte(ballast), 1), 0o600))
	temporary := func() bool {
		matches, _ := filepath.Glob(u.dataFile("connections.json[0-9]*"))
		return len(matches) > 0
	}

	for attempt := 0; !temporary(); attempt++ {
		if attempt == 100 {
			t.Fatal("no writer was caught in mid-write")
		}
		writer := u.command("add", fmt.Sprint("env", attempt), "--no-test")
		writer.Stdin = strings.NewReader(db.URL())
		must(t, writer.Start())
		exited := make(chan error)
		go func() { exited <- writer.Wait() }()
		for done := false; !done; {
			select {
			case err := <-exited:
				equal(t, err == nil || err.Error() == "signal: killed", true)
				done = true
			case <-time.After(10 * time.Microsecond):
				if temporary() {
					_ = writer.Process.Kill()
				}
			}
		}
	}
	u.run("", "test", "db").ok()
	before := len(u.connections())
	u.add("after", db.URL())
	equal(t, len(u.connections()), before+1)
	equal(t, temporary(), false)
}
