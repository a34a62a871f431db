package main

import (
	"bytes"
	"encoding/json"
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
	must(u.t, json.Unmarshal([]byte(u.run("", "list", "--json").ok().text), &listed))
	return listed
}

func TestAddListTestRemove(t *testing.T) {
	db := testdb.New(t, postgres)
	u := newUser(t)
	handle := u.add("线上", db.URL())
	equal(t, handle, source.Handle("shop", u.workspace, "线上"))
	equal(t, u.connections()[0], source.Connection{Handle: handle, Workspace: u.workspace, Env: "线上", Access: source.Ask, Target: db.Target})
	u.run("", "list").ok(handle, db.Target.String()).lacks(db.Login.User, db.Login.Password)
	u.mcp(nil).call("dbhub_list_sources", nil).ok(handle, db.Target.String(), "线上").lacks(db.Login.User, db.Login.Password)
	u.run("", "test", "线上").ok("ok " + handle)

	other := testdb.New(t, sqlite)
	u.run(other.URL(), "add", "线上").fails("SOURCE_EXISTS", "--replace")
	equal(t, u.add("线上", other.URL(), "--replace"), handle)
	u.run("", "add", "x", db.URL()).fails("INVALID_INPUT", "stdin").lacks(db.Login.Password)
	u.run("", "add", db.URL()).fails("INVALID_INPUT", "stdin").lacks(db.Login.Password)

	u.run("", "remove", handle).ok()
	u.run("", "remove", handle).fails("UNKNOWN_SOURCE")
	equal(t, len(u.connections()), 0)
}

func TestConnectionsBelongToTheirWorkspace(t *testing.T) {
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
	db := testdb.New(t, postgres)
	u := connected(t, db, source.Ask)
	stored, err := os.ReadFile(u.dataFile("connections.json"))
	must(t, err)
	must(t, os.WriteFile(u.dataFile("connections.json"), bytes.Replace(stored, []byte("127.0.0.1"), []byte("localhost"), 1), 0o600))
	u.run("", "test", "db").fails("STORE_ERROR", "another destination")
}

func TestManyProcessesAddAtOnce(t *testing.T) {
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
	db := testdb.New(t, postgres)
	u := connected(t, db, source.Ask)
	// A large store keeps the temporary file in existence long enough to be seen.
	stored, err := os.ReadFile(u.dataFile("connections.json"))
	must(t, err)
	ballast := fmt.Sprintf(`"connections": [{"handle": "ballast", "database": %q},`, strings.Repeat("x", 2<<20))
	must(t, os.WriteFile(u.dataFile("connections.json"), bytes.Replace(stored, []byte(`"connections": [`), []byte(ballast), 1), 0o600))
	temporary := func() bool {
		matches, _ := filepath.Glob(u.dataFile("connections.json?*"))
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
			case <-exited:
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

func TestConfigureSavesWhatNeedsNoPassword(t *testing.T) {
	file, server := testdb.New(t, sqlite), testdb.New(t, mariadb)
	server.Native(t, "CREATE USER guest; GRANT SELECT ON "+server.Target.Database+".* TO guest")
	defer server.Native(t, "DROP USER guest")
	u := newUser(t)
	c := u.mcp(always("decline")).asDSH(object{"title": "My Shop"})
	configure := func(arguments object) reply { return c.call("dbhub_configure", arguments) }
	mariaDB := func(env, host, account string, port any) object {
		return object{"env": env, "type": "mariadb", "host": host, "port": port, "database": server.Target.Database, "user": account}
	}

	configure(object{"env": "db", "type": "sqlite", "host": file.Target.Database}).ok("my-shop_", "access=ask")
	c.sql("SELECT name FROM items").ok("bolt")
	configure(mariaDB("it's", "127.0.0.1", server.Login.User, server.Target.Port)).fails("AUTH_FAILED", "add --workspace ", `'it'\''s'`)
	configure(mariaDB("guest", "127.0.0.1", "guest", fmt.Sprint(server.Target.Port))).ok("access=ask")

	t.Run("overwriting needs a yes", func(t *testing.T) {
		c.in(t)
		configure(mariaDB("db", "127.0.0.1", "guest", server.Target.Port)).fails("APPROVAL_DENIED")
		c.sql("SELECT 1").ok("sqlite://")
	})
	t.Run("a second way to a read-only database is read-only", func(t *testing.T) {
		c.in(t)
		configure(object{"env": "db", "readOnly": true}).ok("access=read-only")
		configure(object{"env": "guest", "readOnly": true}).ok("access=read-only")
		must(t, os.Link(file.Target.Database, filepath.Join(u.workspace, "alias.db")))
		configure(object{"env": "alias", "type": "sqlite", "host": "alias.db"}).ok("access=read-only")
		configure(mariaDB("again", "localhost", "guest", server.Target.Port)).ok("access=read-only")
	})
}

func TestTLSModes(t *testing.T) {
	const cipher = "SHOW SESSION STATUS LIKE 'Ssl_version'"
	db := testdb.New(t, mysql) // it makes itself a CA and a certificate that names no host
	ca := "&sslrootcert=" + filepath.Join(db.Server.Dir, "data", "ca.pem")
	for options, want := range map[string]string{"": "TLSv1", "sslmode=require": "TLSv1", "sslmode=verify-ca" + ca: "TLSv1", "sslmode=disable": `""`} {
		u := newUser(t)
		u.add("db", db.URL()+"?"+options)
		u.run("", "sql", "db", cipher).ok(want)
	}
	u := newUser(t)
	u.run(db.URL()+"?sslmode=verify-ca", "add", "db").fails("SOURCE_UNREACHABLE", "unknown authority")
	u.run(db.URL()+"?sslmode=verify-full"+ca, "add", "db").fails("SOURCE_UNREACHABLE", "certificate")
	for _, plain := range []source.Engine{postgres, mariadb} {
		u.run(testdb.New(t, plain).URL()+"?sslmode=require", "add", "db").fails("SOURCE_UNREACHABLE", "TLS")
	}
}
