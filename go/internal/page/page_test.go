package page

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/golden"

	"dsh-dbhub-live/internal/app"
	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/engine/enginetest"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/transport"
	"dsh-dbhub-live/internal/view"
	"dsh-dbhub-live/internal/words"
)

// user has stored one read-only connection, db, to a fake database.
type user struct {
	*testing.T
	page   page
	caller door.Caller
	db     *enginetest.Database
}

func newUser(t *testing.T) user {
	t.Helper()
	u := user{t, page{app: app.New(t.TempDir(), "1.0.0")}, door.Caller{}, enginetest.New(t)}
	t.Cleanup(u.page.app.Close)
	u.caller = door.Caller{Workspace: t.TempDir(), Title: "Shop", Host: door.OwnProcess{}}
	u.caller.Prompt = func(_ context.Context, question door.Question) (door.Answer, error) {
		t.Errorf("a dialog opened: %s", question.Text)
		return nil, door.ErrDeclined
	}
	replyTo[Saved](u, "save",
		`{"env": "db", "access": "read-only", "url": "fake://alice:hunter2@localhost:1/%s"}`, u.db.Target.Database)
	return u
}

func (u user) call(name, format string, fields ...any) (reply transport.Reply) {
	for _, op := range u.page.table() {
		if op.Name == name {
			reply = op.Run(u.Context(), u.caller, transport.Call{Name: name, Arguments: fmt.Appendf(nil, format, fields...)})
		}
	}
	return reply
}

func replyTo[T any](u user, name, format string, fields ...any) (value T) {
	u.Helper()
	reply := u.call(name, format, fields...)
	assert.NilError(u, reply.Err)
	assert.NilError(u, json.Unmarshal([]byte(reply.Text), &value))
	return value
}

func (u user) connection() Connection {
	return replyTo[Workspace](u, "connections", "{}").Connections[0]
}

func TestAConnectionIsListedWithoutItsLogin(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	c := u.connection()
	listed := strings.NewReplacer(c.Handle, "HANDLE", c.Form.Revision, "REVISION", c.Database, "DATABASE")
	text, err := json.MarshalIndent(c, "", " ")
	assert.NilError(t, err)
	golden.Assert(t, listed.Replace(string(text))+"\n", "connection.golden")
}

func TestAccessIsLoosenedOnlyByAYesToTheSameQuestion(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	setAccess := func(access source.Access, agreed string) Saved {
		return replyTo[Saved](u, "setAccess", `{"source": "db", "access": %q, "revision": %q, "agreed": %q}`,
			access, u.connection().Form.Revision, agreed)
	}
	asked := setAccess(source.Ask, "")
	assert.Assert(t, setAccess(source.Write, asked.Question.En).Question != nil)
	assert.Equal(t, u.connection().Access, source.ReadOnly)

	assert.Assert(t, setAccess(source.Ask, asked.Question.En).Question == nil)
	assert.Equal(t, u.connection().Access, source.Ask)
}

func TestAFailedTestGivesItsCodeItsLayerAndBothLanguages(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.db.On("open", enginetest.Reply{
		Err: fault.At(fault.LayerTLS, fault.New(fault.SourceUnreachable, "Nothing was changed.")),
	})
	assert.DeepEqual(t, replyTo[TestResult](u, "test", `{"source": "db"}`).Failure, &view.Failure{
		Code: fault.SourceUnreachable, Layer: &words.Text{En: "TLS", Zh: "TLS"},
		Text: words.Text{En: "Nothing was changed.", Zh: "未做任何更改。"},
	})
}

func TestARefusedOperationHasItsFailureInAView(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	shown := u.call("remove", `{"source": "db", "revision": "older"}`).Meta["dsh-dbhub-live/view"].(view.View)
	assert.Equal(t, shown.Failure.Code, fault.SourceChanged)
	assert.Equal(t, u.connection().Env, "db")
}
