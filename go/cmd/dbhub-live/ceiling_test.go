package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/testdb"
)

var fullAccess = object{"mode": "danger-full-access", "approval": "never"}

func TestAServerThatBecomesReadOnlyWhileTheUserDecidesIsNotWrittenTo(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, postgres)
	u := connected(t, db, source.Ask)
	c := u.mcp(func(string) string {
		u.run("", "set", "db", "--access", "read-only").ok()
		return "accept"
	})
	c.call("dbhub_configure", object{"env": "copy", "copyFrom": "db"}).ok("access=ask")
	c.sql("DELETE FROM items", "source", "copy").fails("READONLY_VIOLATION", "same place")
	equal(t, db.Native(t, itemsProbe), itemsAtFirst)
	equal(t, u.audit()[0].Decision, "refused")

	// To lift the ceiling is to loosen.
	u.run("", "set", "copy", "--access", "ask").fails("APPROVAL_UNAVAILABLE")
}

func TestACopyThatBecomesReadOnlyWhileTheUserDecidesIsSavedSo(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	theirs := u.add("prod", testdb.New(t, sqlite).URL(), "--workspace", t.TempDir())
	u.mcp(func(string) string {
		u.run("", "set", theirs, "--access", "read-only").ok()
		return "accept"
	}).call("dbhub_configure", object{"env": "db", "copyFrom": theirs}).ok("access=read-only")
}

func TestADiscoveredReadOnlyConnectionIsACeilingToo(t *testing.T) {
	t.Parallel()
	db, u := testdb.New(t, sqlite), newUser(t)
	u.write(filepath.Join(u.workspace, ".env"), "DATABASE_URL="+db.URL()+"?mode=ro")
	u.mcp(nil).call("dbhub_configure", object{"env": "db", "type": "sqlite", "host": db.Target.Database}).
		ok("access=read-only")
}

func TestANameThatCannotBeResolvedFailsTheSameServerCheck(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, postgres)
	// No resolver sends a query for a label this long.
	unresolvable := strings.Replace(db.URL(), db.Target.Host, strings.Repeat("a", 64)+".invalid", 1)
	u := newUser(t)
	u.write(filepath.Join(u.workspace, ".env"), "DATABASE_URL="+db.URL())
	c := u.mcp(nil).asDSH(fullAccess)

	// What lies behind another machine is not on this one, whatever its name.
	u.add("tunnelled", unresolvable, "--no-test", "--access", "read-only", "--ssh-host", "bastion")
	c.sql("DELETE FROM flags", "source", "default").ok("committed")

	u.add("prod", unresolvable, "--no-test", "--access", "read-only")
	c.sql("DELETE FROM orders", "source", "default").fails("READONLY_VIOLATION", "cannot be resolved", "--access ask")
	u.onTerminal("[y/N]", "y", "set", "default", "--access", "ask").ok()
	equal(t, u.audit()[0].Statement, "loosen access from read-only to ask")
	c.sql("DELETE FROM orders", "source", "default").ok("committed")
}

func TestARenameIsNoWayToRepointAName(t *testing.T) {
	t.Parallel()
	prod, other := testdb.New(t, sqlite), testdb.New(t, sqlite)
	u := newUser(t)
	u.add("prod", prod.URL())
	u.add("UAT", prod.URL())
	u.add("default", prod.URL())
	u.add("other", other.URL())
	p := u.dialog()

	p.configure(object{"env": "old", "renameFrom": "prod"}).ok()
	p.configure(object{"env": "older", "renameFrom": "old"}).ok()
	for _, repointing := range []object{
		{"env": "prod", "copyFrom": "other"},
		{"env": "PROD", "renameFrom": "other"},
		{"env": "prod", "type": "sqlite", "host": other.Target.Database},
		{"env": "uat", "copyFrom": "other"}, // which has led to UAT
	} {
		p.configure(repointing, step{"save", nil}).fails("APPROVAL_DENIED")
		reply{t: t, text: p.asked[0].Text}.has("stood for", prod.Target.String())
	}
	p.configure(object{"env": "prod", "renameFrom": "older"}).ok()

	p.configure(object{"env": "main", "renameFrom": "default"}).ok()
	u.write(filepath.Join(u.workspace, ".env"), "DATABASE_URL="+other.URL())
	p.expect("dbhub_execute_sql", object{"source": "default", "sql": "SELECT 1"}, step{"discovered", nil}).
		fails("APPROVAL_DENIED")
	p.configure(object{}, step{"save", yes}).ok()
	u.run("", "remove", "default").ok()
	p.expect("dbhub_execute_sql", object{"source": "default", "sql": "SELECT 1"}).ok()
}

func TestAnotherWorkspacesFileNeedsAYes(t *testing.T) {
	t.Parallel()
	db, u := testdb.New(t, sqlite), newUser(t)
	blog, wiki := newUser(t).workspace, newUser(t).workspace
	in := filepath.Join
	content, err := os.ReadFile(db.Target.Database)
	must(t, err)
	for _, workspace := range []string{blog, wiki, u.workspace} {
		u.write(in(workspace, "own.db"), string(content))
	}
	u.add("prod", db.URL(), "--workspace", blog)
	u.add("shops", "sqlite:///"+in(u.workspace, "own.db"), "--workspace", blog)
	must(t, os.Link(db.Target.Database, in(u.workspace, "hard.db")))
	must(t, os.Symlink(db.Target.Database, in(u.workspace, "soft.db")))
	must(t, os.Symlink(wiki, in(u.workspace, "folder")))
	p := u.dialog()
	p.asDSH(object{"workspaces": []string{u.workspace, wiki}})

	query := object{"source": "default", "sql": "SELECT name FROM items"}
	for path, owner := range map[string]string{
		db.Target.Database: blog, "hard.db": blog, "soft.db": blog, in(blog, "own.db"): blog, "folder/own.db": wiki,
	} {
		p.configure(object{"env": "db", "type": "sqlite", "host": path}, step{"save", nil}).fails("APPROVAL_DENIED")
		reply{t: t, text: p.asked[0].Text}.has("belongs to the workspace " + owner)

		u.write(in(u.workspace, ".env"), "DATABASE_URL=sqlite:///"+source.Absolute(path, u.workspace))
		p.expect("dbhub_execute_sql", query, step{"discovered", nil}).fails("APPROVAL_DENIED")
		p.expect("dbhub_search_objects", object{"source": "default", "object_type": "table"}, step{"discovered", nil}).
			fails("APPROVAL_DENIED")
		p.configure(object{"env": "db", "copyFrom": "default"}, step{"save", nil}).fails("APPROVAL_DENIED")
	}
	p.expect("dbhub_execute_sql", query, step{"discovered", yes}).ok("bolt")

	// A file of this workspace stays its own when another uses it, and a yes is needed only once.
	p.configure(object{"env": "own", "type": "sqlite", "host": "own.db"}).ok()
	p.configure(object{"env": "db", "type": "sqlite", "host": "soft.db"}, step{"save", yes}).ok()
	p.configure(object{"env": "again", "type": "sqlite", "host": "hard.db"}).ok()
}
