package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/testdb"
)

func (u *user) lastAudited() string {
	u.t.Helper()
	entry := u.audit()[0]
	return fmt.Sprintf("%s|%s|%s|%s", entry.Origin, entry.Statement, entry.Decision, entry.Outcome)
}

func TestEveryCommandAsksBeforeItLoosensAndIsAudited(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, sqlite)
	const loosen = "cli|loosen access from read-only to write|"
	for _, command := range [][]string{
		{"set", "db", "--access", "write"},
		{"copy", "loose", "db", "--replace"},
		{"rename", "loose", "db", "--replace"},
		{"scan", "--save", "1", "--as", "db", "--replace", "--access", "write"},
		{"add", "db", "--replace", "--access", "write"},
	} {
		t.Run(command[0], func(t *testing.T) {
			u := connected(t, db, source.ReadOnly)
			u.add("loose", db.URL(), "--access", "write")
			u.write(filepath.Join(u.workspace, ".env"), "DATABASE_URL="+db.URL())
			before := u.stored()

			u.run(db.URL(), command...).fails("APPROVAL_UNAVAILABLE")
			equal(t, u.lastAudited(), loosen+"unavailable|APPROVAL_UNAVAILABLE")
			u.pipedOnTerminal(db.URL(), "[y/N]", "n", command...).has("from read-only to write", "APPROVAL_DENIED")
			equal(t, u.lastAudited(), loosen+"denied|APPROVAL_DENIED")
			equal(t, u.stored(), before)

			u.pipedOnTerminal(db.URL(), "[y/N]", "y", command...).ok()
			equal(t, u.connections()[0].Access, source.Write)
			reply{t: t, text: u.run("", "audit", "--source", "db", "--outcome", "ok").text}.
				has("loosen access from read-only to write")
		})
	}
}

func TestRemovalsAndReplacementsAreAudited(t *testing.T) {
	t.Parallel()
	db, other := testdb.New(t, sqlite), testdb.New(t, sqlite)
	u := connected(t, db, source.Ask)
	u.mcp(always("accept")).call("dbhub_configure", object{"env": "db", "host": other.Target.Database}).ok()
	equal(t, u.audit()[1].Statement, fmt.Sprintf("replace %s with %s", db.Target, other.Target))

	u.run("", "set", "db", "--access", "read-only").ok()
	equal(t, u.lastAudited(), "cli|tighten access from ask to read-only|allowed|ok")
	page := u.pageDoor(nil)
	var asked struct{ Question struct{ En string } }
	must(t, json.Unmarshal([]byte(page.call("setAccess", object{"source": "db", "access": "ask"}).ok().text), &asked))
	page.call("setAccess", object{"source": "db", "access": "ask", "agreed": asked.Question.En}).ok()
	equal(t, u.lastAudited(), "page|loosen access from read-only to ask|allowed|ok")
	page.call("remove", object{"source": "db"}).ok()
	equal(t, u.lastAudited(), fmt.Sprintf("page|remove %s with access ask|allowed|ok", other.Target))

	u.run("", "settings", "--no-enabled").ok()
	u.onTerminal("[y/N]", "y", "settings", "--enabled").ok()
	equal(t, u.lastAudited(), "cli|turn the tools on|approved|ok")
}

func TestALooseningOrARemovalThatCannotBeLoggedDoesNotHappen(t *testing.T) {
	t.Parallel()
	u := connected(t, testdb.New(t, sqlite), source.Ask)
	must(t, os.Mkdir(u.dataFile("audit.jsonl"), 0o700))
	before := u.stored()
	u.run("", "remove", "db").fails("STORE_ERROR", "audit log")
	u.onTerminal("[y/N]", "y", "set", "db", "--access", "write").has("STORE_ERROR", "audit log")
	equal(t, u.stored(), before)
	u.run("", "set", "db", "--access", "read-only").ok("access=read-only", "not in the audit log")
}
