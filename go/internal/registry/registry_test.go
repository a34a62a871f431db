package registry

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"gotest.tools/v3/assert"

	"dsh-dbhub-live/internal/config"
	"dsh-dbhub-live/internal/door"
	_ "dsh-dbhub-live/internal/engine/all"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/store"
)

// variables is a host that notes what it is asked for.
type variables struct {
	door.OwnProcess
	values map[string]string
	asked  []string
}

func (v *variables) Variable(_ context.Context, name string) string {
	v.asked = append(v.asked, name)
	return v.values[name]
}

// holding returns a registry with these connections, and a caller. A connection without a workspace is the caller's.
func holding(t *testing.T, connections ...source.Connection) (*Registry, door.Caller) {
	t.Helper()
	workspace, err := door.CanonicalWorkspace(t.TempDir())
	assert.NilError(t, err)
	r := &Registry{Store: store.Store{Dir: t.TempDir()}}
	assert.NilError(t, r.Store.Update(t.Context(), func(data *store.Data) error {
		for _, c := range connections {
			if c.Workspace == "" {
				c.Workspace = workspace
			}
			data.Connections = append(data.Connections, store.Entry{Connection: c})
		}
		return nil
	}))
	return r, door.Caller{Workspace: workspace, Title: "shop", Host: &variables{}}
}

func stored(handle, env, workspace string) source.Connection {
	target := source.Target{Engine: source.Postgres, Host: "localhost", Port: 1, Database: env}
	return source.Connection{Handle: handle, Env: env, Workspace: workspace, Access: source.Ask, Target: target}
}

func TestANameFindsOneConnectionOrTheNearest(t *testing.T) {
	t.Parallel()
	r, caller := holding(t, stored("s_stage", "stage", ""), stored("s_prod1", "Prod", ""), stored("s_prod2", "PROD", ""),
		stored("o_prod", "prod", "/other"), stored("o_billing", "billing", "/other"))
	for name, handle := range map[string]string{"STAGE": "s_stage", "PROD": "s_prod2", "O_Billing": "o_billing"} {
		_, found, err := r.Lookup(t.Context(), caller, " "+name)
		assert.NilError(t, err)
		assert.Equal(t, found.Handle, handle)
	}
	for name, want := range map[string]string{
		"prod": `UNKNOWN_SOURCE: there is no source "prod". Nearest: s_prod1 (Prod), s_prod2 (PROD), ` +
			`o_prod (another workspace), s_stage (stage). dbhub_list_sources shows them all.`,
		"o_billing":                      "OTHER_WORKSPACE: o_billing belongs to the workspace /other.",
		"postgres://a:pw@localhost:1/db": source.ErrNotAName.Error(),
		" ":                              "no source is named",
	} {
		_, _, err := r.Usable(t.Context(), caller, name)
		assert.ErrorContains(t, err, want)
	}
}

func TestADeclaredConnectionHidesAStoredOneAndAsksForItsSecretOnlyWhenUsed(t *testing.T) {
	t.Parallel()
	r, caller := holding(t, stored("s_prod", "prod", ""))
	host := &variables{values: map[string]string{"PW": "p@ss/?#", "PORT": "2"}}
	caller.Host, caller.Config = host, config.Parse([]byte(`{"connections": {"prod": {
		"url": "postgres://app:${PW}@localhost:${PORT}/shop", "ssh": {"host": "localhost", "port": 3, "user": "ops"}
	}}}`))
	known, found, err := r.Lookup(t.Context(), caller, "prod")
	assert.NilError(t, err)
	assert.Equal(t, found.String(), "postgres://localhost:2/shop")
	assert.Equal(t, found.SSH, source.SSH{Host: "localhost", Port: 3})
	assert.Equal(t, phrase.Join("\n", known.Notes...).String(),
		`The stored connection "prod" is hidden by the declared one.`)
	assert.DeepEqual(t, host.asked, []string{"PORT"})

	ready, err := found.Unlock(t.Context())
	assert.NilError(t, err)
	assert.Equal(t, ready.Login, source.Login{User: "app", Password: "p@ss/?#", SSHUser: "ops"})
}

func TestAMistakeInOneDeclarationSpoilsNoOther(t *testing.T) {
	t.Parallel()
	r, caller := holding(t)
	for declaration, want := range map[string]string{
		`{"url": "sqlite:a.db", "host": "localhost"}`:          "it has both a url and fields",
		`{"url": "sqlite:a.db", "ssh": {"host": "localhost"}}`: "a SQLite file cannot be reached through a tunnel.",
		`{"url": "${UNSET}"}`:                                  "the variable UNSET is not set",
		`{"host": "localhost"}`:                                "the database type is missing",
		`{"url": "sqlite:a.db", "acess": "read-only"}`:         `the key "acess" is unknown.`,
	} {
		caller.Config = config.Parse([]byte(`{"connections": {"bad": ` + declaration +
			`, "good": {"driver": "mysql", "host": "localhost", "port": 1}}}`))
		_, _, err := r.Usable(t.Context(), caller, "bad")
		assert.ErrorContains(t, err, "connections.bad in the config block: "+want)
		_, _, err = r.Usable(t.Context(), caller, "good")
		assert.NilError(t, err)
	}
}

func TestADiscoveredConnectionIsNoLooserThanAnotherToItsServer(t *testing.T) {
	t.Parallel()
	for neighbours, want := range map[source.Access]source.Access{
		source.Write: source.Ask, source.ReadOnly: source.ReadOnly,
	} {
		neighbour := stored("o_prod", "prod", "/other")
		neighbour.Access = neighbours
		r, caller := holding(t, neighbour)
		dotEnv := []byte("DATABASE_URL=postgres://app:pw@localhost:1/shop\n")
		assert.NilError(t, os.WriteFile(filepath.Join(caller.Workspace, ".env"), dotEnv, 0o600))
		_, found, err := r.Lookup(t.Context(), caller, "default")
		assert.NilError(t, err)
		assert.Equal(t, found.Origin, Discovered)
		assert.Equal(t, found.Access, want)
	}
}

func TestTheConfigBlockPinsASetting(t *testing.T) {
	t.Parallel()
	r, caller := holding(t)
	caller.Config = config.Parse([]byte(`{"enabled": true}`))
	assert.Equal(t, r.Effective(source.Preferences{Disabled: true, DefaultMaxRows: 7}, caller), Settings{
		Enabled: true, ShowSidebarEntry: true, AnnounceAccessPolicy: true,
		DefaultMaxRows: 7, ExportDir: filepath.Join(r.Store.Dir, "exports"),
	})
}

func TestTheUpgradeRunsOnlyUntilItIsFinished(t *testing.T) {
	t.Parallel()
	r, caller := holding(t)
	runs := 0
	r.Upgrade = func(context.Context, door.Host) (phrase.Phrase, bool, error) {
		runs++
		return phrase.Phrase{}, runs == 2, nil
	}
	for range 4 {
		_, err := r.Snapshot(t.Context(), caller)
		assert.NilError(t, err)
	}
	assert.Equal(t, runs, 2)
}
