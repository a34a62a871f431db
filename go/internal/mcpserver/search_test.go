package mcpserver

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/golden"

	"dsh-dbhub-live/internal/app"
	"dsh-dbhub-live/internal/config"
	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/testdb"
	"dsh-dbhub-live/internal/transport"
)

func TestASearchIsWordedForTheModelAndForAPerson(t *testing.T) {
	t.Parallel()
	dev, prod := testdb.New(t, source.SQLite), testdb.New(t, source.SQLite)
	dev.Native(t, "CREATE TABLE returns (id INT);")
	caller := door.Caller{
		Workspace: t.TempDir(), Origin: door.DSHOrigin, Host: door.OwnProcess{},
		Config: config.Parse(fmt.Appendf(nil, `{"connections": {"dev": {"url": %q}, "prod": {"url": %q}}}`,
			dev.Target.String(), prod.Target.String())),
	}
	a := app.New(t.TempDir(), "1.0.0")
	t.Cleanup(a.Close)

	var out strings.Builder
	for _, arguments := range []string{
		`{"source": "dev", "object_type": "table", "limit": 1}`,
		`{"source": "dev", "object_type": "column", "table": "return"}`,
		`{"source": "dev", "object_type": "table", "table": "returns", "compareTo": "prod"}`,
	} {
		text, shown, err := tools{a}.searchObjects(t.Context(), caller, transport.Call{Arguments: []byte(arguments)})
		assert.NilError(t, err)
		meta, err := json.MarshalIndent(shown.Meta(), "", " ")
		assert.NilError(t, err)
		fmt.Fprintf(&out, "%s\n%s\n", text, meta)
	}
	golden.Assert(t, strings.NewReplacer(
		caller.Connection("dev").Handle, "DEV", caller.Connection("prod").Handle, "PROD",
		dev.Target.String(), "TARGET", prod.Target.String(), "TARGET",
	).Replace(out.String()), "search.golden")
}
