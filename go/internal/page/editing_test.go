package page

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"dsh-dbhub-live/internal/audit"
	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/setup"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/transport"
)

func (u user) connections() map[string]Connection {
	byName := map[string]Connection{}
	for _, c := range replyTo[Workspace](u, "connections", "{}").Connections {
		byName[c.Env] = c
	}
	return byName
}

// edit opens a connection's editor, changes the form and saves it untested. It says yes to any loosening.
func (u user) edit(env string, change func(*setup.ConnectionForm)) (reply transport.Reply, question string) {
	u.Helper()
	request := saveRequest{ConnectionForm: u.connections()[env].Form}
	request.SkipTest = true
	change(&request.ConnectionForm)
	for {
		text, err := json.Marshal(request)
		assert.NilError(u, err)
		var saved Saved
		if reply = u.call("save", "%s", text); json.Unmarshal([]byte(reply.Text), &saved) != nil || saved.Question == nil {
			return reply, request.Agreed
		}
		request.Agreed = saved.Question.En
	}
}

func (u user) change(env string, change func(*setup.ConnectionForm)) {
	u.Helper()
	reply, question := u.edit(env, change)
	assert.NilError(u, reply.Err)
	assert.Equal(u, question, "")
}

func (u user) rename(env, to string) {
	u.Helper()
	u.change(env, func(form *setup.ConnectionForm) { form.Env = to })
}

func (u user) writeDotenv(text string) {
	u.Helper()
	assert.NilError(u, os.WriteFile(filepath.Join(u.caller.Workspace, ".env"), []byte(text), 0o600))
}

func (u user) log(env, statement string) {
	u.Helper()
	entry := audit.Entry{Time: time.Now(), Source: u.connections()[env].Handle, Statement: statement, Outcome: "ok"}
	assert.NilError(u, u.page.app.Log.Append(entry))
}

// history lists a connection's statements, newest first.
func (u user) history(env string) string {
	var statements []string
	for _, call := range replyTo[Activity](u, "activity", `{"source": %q}`, u.connections()[env].Handle).Entries {
		statements = append(statements, call.Statement)
	}
	return strings.Join(statements, "; ")
}

func (u user) login(env string) source.Login {
	u.Helper()
	_, found, err := u.page.app.Registry.Usable(u.Context(), u.caller, env)
	assert.NilError(u, err)
	return found.Login
}

func TestHistoryFollowsAConnectionThroughItsNames(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	replyTo[Saved](u, "duplicate", `{"source": "db", "env": "spare"}`)
	u.log("db", "first")
	u.log("spare", "second")
	u.rename("db", "old")
	u.rename("spare", "db")
	u.rename("old", "生产库")
	u.log("db", "third")
	assert.Equal(t, u.history("生产库"), `rename to "生产库"; rename to "old"; first`)
	assert.Equal(t, u.history("db"), `third; rename to "db"; second`)
}

func TestARenameThatLoosensIsLoggedWholeUnderALongName(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.caller.Title = strings.Repeat("shop", 30)
	long := strings.Repeat("n", 64)
	reply, _ := u.edit("db", func(form *setup.ConnectionForm) { form.Env, form.Access = long, source.Write })
	assert.NilError(t, reply.Err)
	assert.Equal(t, u.history(long), `loosen access from read-only to write; rename to "`+long+`"`)
}

func TestRecentErrorsAreOfTheLastDay(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for _, age := range []time.Duration{25 * time.Hour, time.Hour} {
		entry := audit.Entry{Time: time.Now().Add(-age), Statement: age.String(), Outcome: "TIMEOUT"}
		assert.NilError(t, u.page.app.Log.Append(entry))
	}
	recent := replyTo[Activity](u, "activity", `{"outcome": "error", "recent": true}`).Entries
	assert.Equal(t, len(recent), 1)
	assert.Equal(t, recent[0].Statement, "1h0m0s")
}

func TestACopyNeedsAnotherName(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.writeDotenv("DATABASE_URL=postgres://localhost:1/shop")
	for _, request := range []string{
		`{"source": "db", "env": " db "}`, `{"source": "db", "env": "db", "replace": true}`, `{"source": "default"}`,
	} {
		assert.ErrorContains(t, u.call("duplicate", "%s", request).Err, "is the connection's own name")
	}
}

func TestARenamedDiscoveryIsListedOnce(t *testing.T) {
	t.Parallel()
	for name, rename := range map[string]func(user){
		"in the editor": func(u user) { u.rename("default", "dev") },
		"once stored": func(u user) {
			replyTo[Saved](u, "setAccess", `{"source": "default", "access": "read-only"}`)
			u.rename("default", "dev")
		},
		"twice, and edited": func(u user) {
			u.rename("default", "local")
			u.rename("local", "dev")
			u.change("dev", func(form *setup.ConnectionForm) { form.SSLMode = "require" })
		},
		"on the command line": func(u user) {
			_, err := u.page.app.Setup.Rename(u.Context(), u.caller, "default", "dev", false)
			assert.NilError(u, err)
		},
		"by the model": func(u user) {
			request := setup.Configuration{Env: "dev", RenameFrom: "default"}
			_, err := u.page.app.Setup.Configure(u.Context(), u.caller, request)
			assert.NilError(u, err)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			isFound := func() bool { return u.connections()["default"].Origin == "discovered" }
			u.writeDotenv("DATABASE_URL=postgres://localhost:1/shop")
			replyTo[Saved](u, "duplicate", `{"source": "default", "env": "copy"}`)
			assert.Assert(t, isFound(), "a copy hides nothing")
			u.log("default", "first")
			rename(u)
			assert.Assert(t, !isFound())
			assert.Assert(t, cmp.Contains(u.history("dev"), "first"))

			u.writeDotenv("DATABASE_URL=postgres://localhost:1/blog")
			assert.Assert(t, isFound(), "the files name another database")
			u.writeDotenv("DATABASE_URL=postgres://localhost:1/shop")
			replyTo[Saved](u, "duplicate", `{"source": "dev", "env": "another"}`)
			replyTo[nothing](u, "remove", `{"source": "dev"}`)
			assert.Assert(t, isFound(), "the renamed one is gone")
		})
	}
}

// hostWith has one variable.
type hostWith struct {
	door.OwnProcess
	name string
}

func (h hostWith) Variable(_ context.Context, name string) string {
	return map[string]string{h.name: "value"}[name]
}

func TestThePlaceOfAPasswordShowsInTheEditorUnlessItMayBeAPassword(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.caller.Host = hostWith{name: "shop_password"}
	for typed, shown := range map[string]string{"SHOP_PW": "SHOP_PW", "shop_password": "shop_password", "hunter2!": ""} {
		u.change("db", func(form *setup.ConnectionForm) { form.PasswordEnv = typed })
		assert.Equal(t, u.connection().Form.PasswordEnv, shown)
		u.change("db", func(*setup.ConnectionForm) {})
		assert.Equal(t, u.login("db"), source.Login{User: "alice", PasswordEnv: typed})
	}
}

func TestThePlaceOfAPasswordCanBeClearedOrReplacedAndStaysWithItsServer(t *testing.T) {
	t.Parallel()
	for want, change := range map[source.Login]func(*setup.ConnectionForm){
		{User: "alice", PasswordRef: "SHOP_PW"}: func(*setup.ConnectionForm) {},
		{User: "alice"}:                         func(form *setup.ConnectionForm) { form.PasswordRef = "" },
		{User: "alice", Password: "new"}:        func(form *setup.ConnectionForm) { form.Password = "new" },
		{User: "bob", Password: "new"}:          func(form *setup.ConnectionForm) { form.URL = "fake://bob:new@localhost:2" },
		{}:                                      func(form *setup.ConnectionForm) { form.Port = "2" },
	} {
		u := newUser(t)
		u.change("db", func(form *setup.ConnectionForm) { form.PasswordRef = "SHOP_PW" })
		u.change("db", change)
		assert.Equal(t, u.login("db"), want)
	}
}

func TestARowLimitIsNeverChangedInSilence(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for _, rows := range []int{0, -1, 10_001} {
		assert.ErrorContains(t, u.call("settings", `{"defaultMaxRows": %d}`, rows).Err, "a whole number from 1 to 10000")
	}
	u.caller.Config.DefaultMaxRows = new(0)
	assert.Equal(t, replyTo[Workspace](u, "connections", "{}").Notes[0].En,
		"defaultMaxRows in the config block is out of range, so the limit is 200.")
}

func TestATimeoutIsReadAsPeopleTypeIt(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for typed, want := range map[string]string{"30": "30s", " 45 s ": "45s", "2M": "120s", "９０": "90s", " ": ""} {
		u.change("db", func(form *setup.ConnectionForm) { form.ReadTimeout = typed })
		assert.Equal(t, u.connection().Form.ReadTimeout, want)
	}
	for _, typed := range []string{"0", "-5", "30000", "1.5s", "soon"} {
		reply, _ := u.edit("db", func(form *setup.ConnectionForm) { form.WriteTimeout = typed })
		assert.ErrorContains(t, reply.Err, "Write it as 30, 30s or 5m.")
	}
}

func TestAStringIsReadBackWithoutItsLogin(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	const request = `{"url": "postgres://alice:hunter2@localhost:1/shop?sslmode=require&options=-c%%20TimeZone%%3DUTC"}`
	reading := replyTo[Reading](u, "readString", request)
	assert.DeepEqual(t, reading, Reading{
		Label: "postgres://localhost:1/shop", Engine: reading.Engine, HasAccount: true, HasPassword: true,
		SSLMode: "require", Options: list[string]{"timezone=UTC"},
	})
	refusal := u.call("readString", `{"url": "postgres://alice:hunter2"}`)
	assert.ErrorContains(t, refusal.Err, "INVALID_INPUT")
	assert.Assert(t, !strings.Contains(refusal.Text, "hunter2"), refusal.Text)
}

func TestAScanCallsAFileUnusableOnlyIfNothingInItWorks(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	const broken = "REPORTS_DATABASE_URL=postgres://${REPORTS_HOST}/reports\n"
	for text, want := range map[string]string{
		broken: `".env" cannot be used: `,
		broken + "DATABASE_URL=postgres://localhost:1/shop": `Part of ".env" was left out: `,
	} {
		u.writeDotenv(text)
		assert.Assert(t, cmp.Contains(replyTo[Scan](u, "scan", "{}").Notes[0].En, want))
	}
}

func TestTheEditorTightensMasksAtOnceAndLoosensThemAfterAYes(t *testing.T) {
	t.Parallel()
	tight := setup.MaskFields{MaskLevel: "personal", MaskedColumns: "staff.pay, users.note"}
	for asked, loose := range map[string]setup.MaskFields{
		"? Secrets are no longer masked. Personal data is no longer masked. The": {
			MaskLevel: "off", MaskedColumns: tight.MaskedColumns,
		},
		"? Taken off the columns to mask: staff.pay. The": {MaskLevel: "personal", MaskedColumns: "users.note"},
		"? Exempted: t.token. The": {
			MaskLevel: "personal", MaskedColumns: tight.MaskedColumns, ShownColumns: "t.token",
		},
	} {
		u := newUser(t)
		u.change("db", func(form *setup.ConnectionForm) {
			form.MaskLevel, form.MaskedColumns = "personal", "Users.Note，staff.pay, "
		})
		assert.Equal(t, u.connection().Form.MaskFields, tight)

		reply, question := u.edit("db", func(form *setup.ConnectionForm) { form.MaskFields = loose })
		assert.NilError(t, reply.Err)
		assert.Assert(t, cmp.Contains(question, asked))
		assert.Equal(t, u.connection().Form.MaskFields, loose)
		assert.Assert(t, strings.HasPrefix(u.history("db"), "loosen masks from mask=personal "), u.history("db"))
	}
}

func TestMasksLoosenedInTheEditorStayLooseOnADiscoveredConnection(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.writeDotenv("DATABASE_URL=postgres://localhost:1/shop")
	_, question := u.edit("default", func(form *setup.ConnectionForm) { form.Env, form.MaskLevel = "dev", "off" })
	assert.Assert(t, cmp.Contains(question, "Secrets are no longer masked."))
	assert.Equal(t, u.connections()["dev"].Masks, "mask=off")
}

func TestANewFormLoosensNoMasksOfTheConnectionThatItReplaces(t *testing.T) {
	t.Parallel()
	for before, want := range map[string]string{"off": "secrets", "personal": "personal"} {
		u := newUser(t)
		u.edit("db", func(form *setup.ConnectionForm) { form.MaskLevel = before })
		replyTo[Saved](u, "save",
			`{"env": "db", "url": "fake://localhost:1/x", "maskLevel": "secrets", "replace": true, "skipTest": true}`)
		assert.Equal(t, u.connection().Form.MaskLevel, want)
	}
}
