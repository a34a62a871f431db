package mcpserver

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/golden"

	"dsh-dbhub-live/internal/app"
	"dsh-dbhub-live/internal/config"
	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/engine/enginetest"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/statement"
	"dsh-dbhub-live/internal/transport"
	"dsh-dbhub-live/internal/view"
)

// call runs a tool in a workspace whose one connection, db, is to a fake database. The user approves everything.
func call(t *testing.T, origin, name, arguments string) transport.Reply {
	t.Helper()
	db := enginetest.New(t)
	db.On("SELECT name FROM items", enginetest.Reply{Columns: []string{"name"}, Rows: [][]string{{"bolt"}, {"=1+1"}}})
	db.On("DELETE FROM items", enginetest.Reply{Affected: 2})
	db.On("SELECT 1/0", enginetest.Reply{Err: fault.New(fault.ExecutionError, "%s", "division by zero")})
	caller := door.Caller{
		Workspace: t.TempDir(), Origin: origin, Host: door.OwnProcess{},
		Config: config.Parse(fmt.Appendf(nil,
			`{"connections": {"db": {"url": "fake://alice:hunter2@localhost:1/%s"}}}`, db.Target.Database)),
		Prompt: func(context.Context, door.Question) (door.Answer, error) { return nil, nil },
	}
	a := app.New(t.TempDir(), "1.0.0")
	t.Cleanup(a.Close)
	operations, err := tools{a}.operations()
	assert.NilError(t, err)

	var reply transport.Reply
	for _, operation := range operations {
		if operation.Name == name {
			reply = operation.Run(t.Context(), caller, transport.Call{Name: name, Arguments: []byte(arguments)})
		}
	}
	meta, err := json.MarshalIndent(reply.Meta, "", " ")
	assert.NilError(t, err)
	reply.Text = strings.NewReplacer(
		caller.Connection("db").Handle, "HANDLE", caller.Workspace, "WORKSPACE", "/"+db.Target.Database, "/DATABASE",
	).Replace(reply.Text + "\n\n" + chinese.ReplaceAllString(string(meta), `"zh": "…"`) + "\n")
	return reply
}

// chinese finds what the snapshots leave out, since the packages that word it may reword it.
var chinese = regexp.MustCompile(`"zh": ".+"`)

func TestTheModelGetsTextAndTheShimAViewBesideIt(t *testing.T) {
	t.Parallel()
	const execute = "dbhub_execute_sql"
	for name, c := range map[string]struct{ tool, arguments string }{
		"list":           {"dbhub_list_sources", `{}`},
		"read":           {execute, `{"source": "db", "sql": "SELECT name FROM items"}`},
		"write":          {execute, `{"source": "db", "sql": "DELETE FROM items"}`},
		"failed-midway":  {execute, `{"source": "db", "sql": "SELECT name FROM items; SELECT 1/0"}`},
		"rounded-number": {execute, `{"source": "db", "sql": "SELECT ?", "params": [9007199254740992]}`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			golden.Assert(t, call(t, door.DSHOrigin, c.tool, c.arguments).Text, name+".golden")
		})
	}
}

func TestEveryToolsFailureHasAViewUnderDSHAlone(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"dbhub_configure", "dbhub_execute_sql", "dbhub_search_objects"} {
		const arguments = `{"nonsense": 1}`
		shown := call(t, door.DSHOrigin, name, arguments).Meta["dsh-dbhub-live/view"].(view.View)
		assert.Equal(t, shown.Failure.Code, fault.InvalidInput)

		other := call(t, door.MCPOrigin, name, arguments)
		assert.Assert(t, fault.Is(other.Err, fault.InvalidInput) && other.Meta == nil)
	}
}

func TestOnlyNumbersThatADoubleMayHaveRoundedAreRefused(t *testing.T) {
	t.Parallel()
	for number, isRefused := range map[json.Number]bool{
		"9007199254740991": false, "9007199254740992": true, "-9007199254740992": true,
		"0.000123456789012345": false, "0.1234567890123456": true, "1.5e-7": false,
	} {
		assert.Equal(t, checkNotRounded(statement.Params{"1": number}) != nil, isRefused, number)
	}
}
