package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/testdb"
)

// step is a question that the page expects, by its topic, and the user's reply. A nil content declines.
type step struct {
	topic   string
	content object
}

var yes = object{}

// dialog is DSH with a page open, on which the user takes exactly the steps given for each call.
type dialog struct {
	*client
	asked []question
}

func (u *user) dialog() *dialog { return &dialog{client: u.mcp(always("")).asDSH(object{})} }

func (p *dialog) expect(tool string, arguments object, steps ...step) reply {
	p.t.Helper()
	p.asked = nil
	p.shim = func(q question) object {
		p.asked = append(p.asked, q)
		if len(p.asked) > len(steps) || q.Topic != steps[len(p.asked)-1].topic {
			p.t.Errorf("question %d is unexpected: %+v", len(p.asked), q)
			return nil
		}
		if content := steps[len(p.asked)-1].content; content != nil {
			return object{"action": "accept", "content": content}
		}
		return object{"action": "decline"}
	}
	result := p.call(tool, arguments)
	if len(p.asked) < len(steps) {
		p.t.Errorf("%q was never asked: %s", steps[len(p.asked)].topic, result.text)
	}
	return result
}

func (p *dialog) configure(arguments object, steps ...step) reply {
	p.t.Helper()
	return p.expect("dbhub_configure", arguments, steps...)
}

// facts are what the model would know of a database, with more as pairs of name and value.
func facts(db *testdb.Database, more ...any) object {
	known := object{"env": "db", "type": db.Target.Engine, "host": db.Target.Host, "port": db.Target.Port,
		"database": db.Target.Database}
	for i := 0; i < len(more); i += 2 {
		known[more[i].(string)] = more[i+1]
	}
	return known
}

func (u *user) stored() string {
	content, _ := os.ReadFile(u.dataFile("connections.json"))
	return string(content)
}

func (u *user) write(path, content string) {
	u.t.Helper()
	must(u.t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(u.t, os.WriteFile(path, []byte(content), 0o600))
}

func TestConfigureSavesWhatConnectsUnasked(t *testing.T) {
	t.Parallel()
	file, server := testdb.New(t, sqlite), testdb.New(t, mariadb)
	server.Native(t, "CREATE USER guest; GRANT SELECT ON "+server.Target.Database+".* TO guest")
	defer server.Native(t, "DROP USER guest")
	u := newUser(t)
	p := u.dialog()
	p.asDSH(object{"title": "My Shop"})

	p.configure(object{"env": "file", "type": "sqlite", "host": file.Target.Database}).ok("my-shop_", "access=ask")
	p.configure(facts(server, "user", "guest", "port", fmt.Sprint(server.Target.Port))).ok("access=ask")
	p.sql("SELECT name FROM items").ok("bolt")

	// A second way to a read-only database is read-only.
	p.configure(object{"env": "file", "readOnly": true}).ok("access=read-only")
	p.configure(object{"env": "db", "readOnly": true}).ok("access=read-only")
	must(t, os.Link(file.Target.Database, filepath.Join(u.workspace, "alias.db")))
	p.configure(object{"env": "alias", "type": "sqlite", "host": "alias.db"}).ok("access=read-only")
	p.configure(facts(server, "env", "again", "host", "localhost", "user", "guest")).ok("access=read-only")
}

func TestConfigureAsksOnlyForWhatIsMissing(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, postgres)
	u := newUser(t)
	p := u.dialog()
	right, wrong := step{"password", object{"password": db.Login.Password}}, step{"password", object{"password": "wrong"}}

	p.configure(facts(db, "user", db.Login.User), wrong, step{"password", nil}).fails("APPROVAL_DENIED")
	equal(t, u.stored(), "")

	p.configure(facts(db, "user", db.Login.User), wrong, right).ok("access=ask").lacks(db.Login.Password)
	equal(t, fmt.Sprint(p.asked[0].Fields, p.asked[0].Destination, failureIn(t, p.asked[0]).text),
		"[{password Password true }]"+db.Target.String())
	failureIn(t, p.asked[1]).has("AUTH_FAILED")
	p.configure(facts(db, "env", "other"), step{"password", object{"user": db.Login.User, "password": db.Login.Password}}).
		ok()
	equal(t, p.asked[0].Fields[0].Name, "user")
	p.sql("SELECT 1", "source", "other").ok()
}

func TestConfigureRenewsAPasswordAndKeepsTheRest(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, postgres)
	u := newUser(t)
	u.add("db", strings.Replace(db.URL(), db.Login.Password, "expired", 1), "--no-test", "--access", "write")
	p := u.dialog()
	p.sql("SELECT 1").fails("AUTH_FAILED", `dbhub_configure with only env "db"`)
	p.configure(object{"env": "db"}, step{"password", object{"password": db.Login.Password}}).ok("access=write")
	p.sql("SELECT 1").ok()
}

func TestWithoutAPageConfigureNamesTheCommand(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, postgres)
	u := newUser(t)
	// Another MCP client can say yes, but is never asked for a secret.
	c := u.mcp(always("accept"))
	c.call("dbhub_configure", facts(db, "env", "it's", "readOnly", true)).
		fails("AUTH_FAILED", "add --workspace "+u.workspace+` --access read-only 'it'\''s'`)
	c.call("dbhub_configure", nil).fails("INVALID_INPUT", "dsh-dbhub-live add")
	equal(t, len(c.questions), 0)
	equal(t, u.stored(), "")
}

func TestConfigureOffersAStringFieldsOrAScan(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, mariadb)
	u := newUser(t)
	u.write(filepath.Join(u.workspace, "api", "src", "main", "resources", "application.yml"), fmt.Sprintf(
		"spring:\n  datasource:\n    url: jdbc:mariadb://%s/%s?useUnicode=true\n    username: %s\n    password: %s\n",
		db.Target.Address(), db.Target.Database, db.Login.User, db.Login.Password))
	p := u.dialog()
	method := func(name string) step { return step{"method", object{"choice": name}} }

	p.configure(object{"env": "string"}, method("string"), step{"string", object{"url": "nonsense"}}, method("string"),
		step{"string", object{"url": db.URL()}}).ok()
	failureIn(t, p.asked[2]).has("INVALID_INPUT")
	fields := facts(db, "port", fmt.Sprint(db.Target.Port), "user", db.Login.User, "password", db.Login.Password)
	p.configure(object{"env": "fields", "type": "mariadb"}, method("fields"), step{"fields", fields}).ok()
	equal(t, p.asked[1].Fields[0].Value, "mariadb")
	p.configure(object{"env": "scan"}, method("scan"), step{"candidate", object{"choice": "1"}}).ok()
	reply{t: t, text: fmt.Sprint(p.asked)}.has("application.yml", db.Target.String()).
		lacks(db.Login.User, db.Login.Password)
	for _, env := range []string{"string", "fields", "scan"} {
		p.sql("SELECT 1", "source", env).ok()
	}
	p.configure(object{"env": "none"}, step{"method", nil}).fails("APPROVAL_DENIED")
	equal(t, len(u.connections()), 3)
}

func TestRepointingNeedsAYesAndAFreshPassword(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, postgres)
	var contacted atomic.Int32
	elsewhere := db.Proxy(t, func(chunk []byte) ([]byte, bool) {
		contacted.Add(1)
		return chunk, false
	})
	u := connected(t, db, source.Write)
	p, before := u.dialog(), u.stored()

	for _, repointing := range []object{
		{"env": "db", "port": elsewhere.Target.Port},
		{"env": "copy", "copyFrom": "db", "port": elsewhere.Target.Port},
		{"env": "db", "sshHost": "127.0.0.1", "sshPort": elsewhere.Target.Port},
		{"env": "socket", "type": "postgres", "host": db.Server.Dir, "port": db.Target.Port, "user": "postgres"},
	} {
		p.configure(repointing, step{"save", nil}).fails("APPROVAL_DENIED")
	}
	equal(t, contacted.Load(), 0)
	equal(t, u.stored(), before)

	// The stored password would work there, so being asked shows that it was not sent.
	p.configure(object{"env": "db", "port": elsewhere.Target.Port}, step{"save", yes},
		step{"password", object{"password": db.Login.Password}}).ok("access=ask")
	reply{t: t, text: p.asked[0].Text}.has(elsewhere.Target.String(), "replaces "+db.Target.String())
	p.configure(object{"env": "db", "database": "postgres"}, step{"save", yes}).ok("/postgres")
}

func TestConfigureCopiesAndRenames(t *testing.T) {
	t.Parallel()
	db, file := testdb.New(t, postgres), testdb.New(t, sqlite)
	u := connected(t, db, source.Write)
	theirs := u.add("prod", file.URL(), "--workspace", t.TempDir(), "--access", "read-only")
	p := u.dialog()

	p.configure(object{"env": "copy", "copyFrom": "db"}).ok("access=ask")
	p.configure(object{"env": "线上", "renameFrom": "db"}, step{"save", yes}).
		ok(source.Handle("shop", u.workspace, "线上"), "access=write")
	p.sql("SELECT 1").fails("UNKNOWN_SOURCE")
	p.configure(object{"env": "copy", "renameFrom": "线上"}, step{"save", nil}).fails("APPROVAL_DENIED")
	p.configure(object{"env": "x", "renameFrom": "copy", "copyFrom": "copy"}).fails("INVALID_INPUT")
	p.configure(object{"env": "x", "renameFrom": theirs}).fails("OTHER_WORKSPACE")
	p.configure(object{"env": "db", "copyFrom": theirs}, step{"save", nil}).fails("APPROVAL_DENIED")
	p.configure(object{"env": "db", "copyFrom": theirs}, step{"save", yes}).ok("access=read-only")
	for _, env := range []string{"db", "copy", "线上"} {
		p.sql("SELECT 1", "source", env).ok()
	}
	equal(t, len(u.connections()), 4)
}

func TestARenameWithNobodyToAskLosesWriteAccess(t *testing.T) {
	t.Parallel()
	c := connected(t, testdb.New(t, sqlite), source.Write).mcp(nil)
	c.call("dbhub_configure", object{"env": "dev", "renameFrom": "db"}).ok("access=ask")
}

func TestTheQuestionSaysWhatChanges(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, mariadb)
	u := newUser(t)
	u.add("db", db.URL()+"?sslmode=require", "--no-test")
	p := u.dialog()
	p.configure(object{"env": "db", "user": "someone"}, step{"save", nil})
	reply{t: t, text: p.asked[0].Text}.has("another account").lacks("someone", db.Login.User)
	p.configure(facts(db, "type", "mysql"), step{"save", yes}, step{"method", nil}).fails("APPROVAL_DENIED", "[TLS]")
	p.configure(object{"env": "db", "type": "sqlite", "host": "a.db"}, step{"save", nil})
	reply{t: t, text: p.asked[0].Text}.has("TLS settings change")

	// A tunnel that the model asked for holds for a string that the user pastes.
	p.configure(object{"env": "new", "sshHost": "bastion"}, step{"method", object{"choice": "string"}},
		step{"string", object{"url": db.URL()}}, step{"save", nil})
	reply{t: t, text: p.asked[2].Text}.has("through SSH bastion")
}

func TestAWriteIsCheckedAgainstReadOnlyConnectionsWhenItRuns(t *testing.T) {
	t.Parallel()
	protected, scratch, server := testdb.New(t, sqlite), testdb.New(t, sqlite), testdb.New(t, postgres)
	u := connected(t, server, source.Ask)
	link := filepath.Join(u.workspace, "link.db")
	must(t, os.Symlink(scratch.Target.Database, link))
	u.add("file", protected.URL(), "--access", "read-only")
	u.add("users", "sqlite:///"+link, "--access", "write")
	c := u.mcp(nil).asDSH(object{"mode": "danger-full-access"})
	c.call("dbhub_configure", object{"env": "models", "type": "sqlite", "host": link}).ok("access=ask")
	c.call("dbhub_configure", object{"env": "copy", "copyFrom": "db"}).ok("access=ask")
	c.sql("DELETE FROM orders", "source", "copy").ok()

	must(t, os.Remove(link))
	must(t, os.Symlink(protected.Target.Database, link))
	u.run("", "set", "db", "--access", "read-only").ok()
	for _, env := range []string{"users", "models", "copy"} {
		c.sql("DELETE FROM items", "source", env).fails("READONLY_VIOLATION", "same place")
	}
	equal(t, protected.Native(t, itemsProbe)+server.Native(t, itemsProbe), itemsAtFirst+itemsAtFirst)
}
