package main

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/golden"

	"dsh-dbhub-live/internal/page"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/testdb"
	"dsh-dbhub-live/internal/view"
)

// pageDoor starts the page's door as the shim does. Any question that reaches the user fails the test.
func (u *user) pageDoor(config object) *client {
	u.t.Helper()
	c := u.serve("page")
	c.answer = func(question string) string {
		u.t.Errorf("the user was asked: %s", question)
		return ""
	}
	c.await(c.request("initialize",
		object{"protocolVersion": "2025-11-25", "capabilities": object{"elicitation": object{}}}))
	return c.asDSH(object{"workspace": u.workspace, "config": config})
}

func decoded[T any](r reply) (value T) {
	r.t.Helper()
	must(r.t, json.Unmarshal([]byte(r.ok().text), &value))
	return value
}

func TestThePageListsEveryWorkspaceWithItsDeclaredAndDiscoveredConnections(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.add("prod", "postgres://alice:hunter2@db.example.test/orders", "--no-test", "--ssh-host", "inner", "--ssh-user",
		"alice", "--ssh-jump", "alice@outer")
	blog := filepath.Join(filepath.Dir(u.workspace), "blog")
	must(t, os.Mkdir(blog, 0o700))
	must(t, os.WriteFile(filepath.Join(blog, ".env"), []byte("DATABASE_URL=mysql://alice:hunter2@db.example.test/posts"),
		0o600))
	c := u.pageDoor(object{"defaultMaxRows": 7, "connections": object{
		"broken": object{"acess": "write"},
		"fixed": object{"url": "postgres://alice:hunter2@db.example.test/facts", "workspace": blog,
			"ssh": object{"host": "inner", "proxyJump": "alice@outer"}},
	}})

	result := c.call("overview", object{"workspaces": []object{{"path": blog, "title": "Blog"}}}).
		lacks("alice", "hunter2", "null")
	overview := decoded[page.Overview](result)
	var lines []string
	for _, workspace := range overview.Workspaces {
		for _, c := range workspace.Connections {
			code := string(cmp.Or(c.Failure, &view.Failure{}).Code)
			lines = append(lines, strings.Join([]string{workspace.Title, c.Env, string(c.Origin), c.Place + c.Database + code},
				" "))
		}
	}
	golden.Assert(t, strings.Join(lines, "\n")+"\n", "overview.golden")
	equal(t, *overview.Pinned.DefaultMaxRows, 7)
	c.call("remove", object{"source": "broken"}).fails("SOURCE_DECLARED")
}

func TestThePageIsNotAskedAgainForWhatTheUserClicked(t *testing.T) {
	t.Parallel()
	u := connected(t, testdb.New(t, sqlite), source.ReadOnly)
	c := u.pageDoor(nil)
	c.agreeing("setAccess", object{"source": "db", "access": "write"}).ok()
	c.call("settings", object{"enabled": false}).ok(`"enabled":false`)
	u.mcp(nil).sql("SELECT 1").fails("PLUGIN_DISABLED")
	c.call("settings", object{"enabled": true}).ok(`"enabled":true`)
	u.mcp(nil).sql("DELETE FROM items").ok("3 rows affected")

	c.call("activity", object{"outcome": "error"}).ok("PLUGIN_DISABLED").lacks("DELETE")
	c.call("activity", object{"outcome": "ok"}).ok("DELETE").lacks("PLUGIN_DISABLED")
	c.call("activity", object{"source": "another"}).ok(`"entries":[]`)
}

func TestThePageSavesOnlyTheCandidateThatTheUserSaw(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	offer := func(url string) {
		must(t, os.WriteFile(filepath.Join(u.workspace, ".env"), []byte("DATABASE_URL="+url), 0o600))
	}
	offer("postgres://alice:hunter2@dev.example.test/shop")
	c := u.pageDoor(nil)
	form := object{"env": "dev", "skipTest": true, "candidate": 1,
		"candidateLabel": decoded[page.Scan](c.call("scan", nil)).Candidates[0].Label}
	offer("postgres://alice:hunter2@prod.example.test/shop")
	c.call("save", form).fails("SOURCE_CHANGED")
	offer("postgres://alice:hunter2@dev.example.test/shop")
	c.call("save", form).ok()
}

func TestAWrongPasswordIsAnErrorInTheForm(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, postgres)
	c := newUser(t).pageDoor(nil)
	form := object{"env": "db", "url": db.URL(), "password": "mistyped"}

	c.call("testForm", form).ok(`"AUTH_FAILED","layer":{"en":"database login"`).lacks(db.Login.User, "mistyped")
	c.call("save", form).fails("AUTH_FAILED").lacks(db.Login.User, "mistyped")
	c.call("connections", nil).ok(`"connections":[]`)
}

func TestThePageOffersOnceToRemoveThePlaintext(t *testing.T) {
	t.Parallel()
	for name, remove := range map[string]bool{"removed": true, "kept": false} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			old, err := json.Marshal(object{u.workspace: object{"dsn": "mysql://alice:hunter2@db.example.test/posts"}})
			must(t, err)
			plaintext := u.dataFile("credentials.json")
			must(t, os.MkdirAll(filepath.Dir(plaintext), 0o700))
			must(t, os.WriteFile(plaintext, old, 0o600))
			c := u.pageDoor(nil)

			for range 2 {
				c.call("diagnose", nil).ok("cleanUpOffer").lacks("alice", "hunter2")
			}
			for _, finding := range decoded[[]page.Finding](c.call("cleanUp", object{"remove": remove})) {
				equal(t, finding.OK, true)
			}
			c.call("diagnose", nil).ok().lacks("cleanUpOffer")
			_, err = os.Stat(plaintext)
			equal(t, os.IsNotExist(err), remove)
		})
	}
}
