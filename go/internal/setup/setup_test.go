package setup_test

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"dsh-dbhub-live/internal/app"
	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/engine/enginetest"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/registry"
	"dsh-dbhub-live/internal/setup"
	"dsh-dbhub-live/internal/source"
)

// project is a workspace with a data folder of its own, and a user who gives the same reply to every question.
type project struct {
	*app.App
	t      *testing.T
	caller door.Caller
	answer door.Answer
	// refusal is nil for a user who answers.
	refusal error
	topics  []string
}

// newProject has the SQLite files a.db and b.db, and nobody to ask.
func newProject(t *testing.T) *project {
	t.Helper()
	workspace, err := door.CanonicalWorkspace(t.TempDir())
	assert.NilError(t, err)
	p := &project{App: app.New(t.TempDir(), "test"), t: t, refusal: door.ErrNobodyToAsk}
	t.Cleanup(p.Close)
	p.caller = door.Caller{Workspace: workspace, Origin: door.CLIOrigin, Host: door.OwnProcess{}}
	p.caller.Prompt = func(_ context.Context, question door.Question) (door.Answer, error) {
		p.topics = append(p.topics, question.Topic)
		return p.answer, p.refusal
	}
	p.write("a.db", "")
	p.write("b.db", "")
	return p
}

func (p *project) write(name, content string) {
	p.t.Helper()
	assert.NilError(p.t, os.WriteFile(filepath.Join(p.caller.Workspace, name), []byte(content), 0o600))
}

func (p *project) add(env, url string, access source.Access) (source.Connection, error) {
	form := setup.ConnectionForm{Env: env, Access: access, Fields: source.Fields{URL: url}, SkipTest: true}
	return p.Setup.Save(p.t.Context(), p.caller, form)
}

func (p *project) with(env, url string, access source.Access) *project {
	p.t.Helper()
	_, err := p.add(env, url, access)
	assert.NilError(p.t, err)
	return p
}

func (p *project) find(name string) registry.Unlocked {
	p.t.Helper()
	_, found, err := p.Registry.Usable(p.t.Context(), p.caller, name)
	assert.NilError(p.t, err)
	return found
}

func (p *project) configure(arguments string) (source.Connection, error) {
	var request setup.Configuration
	assert.NilError(p.t, json.Unmarshal([]byte(arguments), &request))
	return p.Setup.Configure(p.t.Context(), p.caller, request)
}

func TestEveryWayToLoosenADiscoveredConnectionAsks(t *testing.T) {
	t.Parallel()
	for name, loosen := range map[string]func(*project) (source.Connection, error){
		"add": func(p *project) (source.Connection, error) { return p.add("default", "a.db", source.Write) },
		"set": func(p *project) (source.Connection, error) {
			return p.Setup.Set(p.t.Context(), p.caller, "default", setup.Change{Access: source.Write})
		},
		"copy": func(p *project) (source.Connection, error) {
			return p.Setup.Copy(p.t.Context(), p.caller, "loose", "default", false)
		},
		"rename": func(p *project) (source.Connection, error) {
			return p.Setup.Rename(p.t.Context(), p.caller, "loose", "default", false)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t).with("loose", "b.db", source.Write)
			p.write(".env", "DATABASE_URL=file:a.db?mode=ro\n")
			_, err := loosen(p)
			assert.ErrorContains(t, err, "APPROVAL_UNAVAILABLE: loosening")
			assert.Equal(t, p.find("default").Access, source.ReadOnly)

			p.refusal = nil
			_, err = loosen(p)
			assert.NilError(t, err)
			assert.Equal(t, p.find("default").Access, source.Write)
			assert.DeepEqual(t, p.topics, []string{"loosen", "loosen"})
		})
	}
}

func TestWhatTheModelStoresIsNeverLooser(t *testing.T) {
	t.Parallel()
	for arguments, want := range map[string]source.Access{
		`{"env": "new", "type": "sqlite", "database": "b.db"}`: source.Ask,
		`{"env": "new", "type": "sqlite", "database": "a.db"}`: source.ReadOnly,
		`{"env": "new", "copyFrom": "loose"}`:                  source.Ask,
		`{"env": "new", "renameFrom": "loose"}`:                source.Ask,
		`{"env": "loose", "readOnly": true}`:                   source.ReadOnly,
		`{"env": "default", "copyFrom": "loose"}`:              source.ReadOnly,
	} {
		p := newProject(t).with("loose", "b.db", source.Write)
		p.write(".env", "DATABASE_URL=file:a.db?mode=ro\n")
		saved, err := p.configure(arguments)
		assert.NilError(t, err, arguments)
		assert.Equal(t, saved.Access, want, arguments)
	}
}

func TestTheModelsArgumentsHaveNoPlaceForASecretOrTLS(t *testing.T) {
	t.Parallel()
	for key := range strings.FieldsSeq("url password passwordEnv passwordRef sshPassword sshPassphrase sslMode caFile") {
		decoder := json.NewDecoder(strings.NewReader(`{"` + key + `": "x"}`))
		decoder.DisallowUnknownFields()
		assert.ErrorContains(t, decoder.Decode(&setup.Configuration{}), "unknown field")
	}
}

func TestTheUserIsAskedForThePasswordThatTheModelCannotGive(t *testing.T) {
	t.Parallel()
	p, db := newProject(t), enginetest.New(t)
	arguments := `{"env": "prod", "type": "fake", "host": "localhost", "user": "app", "database": "` +
		db.Target.Database + `"}`
	refused := enginetest.Reply{Err: fault.New(fault.AuthFailed, "no.")}
	db.On("open", refused, refused, enginetest.Reply{})
	_, err := p.configure(arguments)
	assert.ErrorContains(t, err, "nobody to ask for one here. A password must never go through the chat.")

	p.answer, p.refusal = door.Answer{"password": "pw"}, nil
	_, err = p.configure(arguments)
	assert.NilError(t, err)
	assert.Equal(t, p.find("prod").Login, source.Login{User: "app", Password: "pw"})
}

func TestAFormSavedAsItWasShownChangesNothing(t *testing.T) {
	t.Parallel()
	for _, fields := range []source.Fields{
		{URL: "postgres://app:pw@localhost:1/shop?sslmode=require", SSLMode: "disable", SearchPath: "sales"},
		{Engine: "mssql", Host: `localhost\ERP`, User: "app", Password: "pw"},
		{URL: "mysql://app:pw@localhost:1/shop?charset=latin1", SSHHost: "localhost", SSHPort: "2", SSHUser: "ops"},
	} {
		p := newProject(t)
		_, err := p.Setup.Save(t.Context(), p.caller, setup.ConnectionForm{Env: "prod", Fields: fields, SkipTest: true})
		assert.NilError(t, err)
		before := p.find("prod")
		assert.Equal(t, before.Login, source.Login{User: "app", Password: "pw", SSHUser: fields.SSHUser})
		assert.Equal(t, before.SearchPath, fields.SearchPath)
		assert.Assert(t, before.TLS.Mode != source.TLSDisable)

		form := setup.Form(t.Context(), door.OwnProcess{}, before.Source)
		assert.Equal(t, form.Login(source.Login{}), source.Login{})
		form.SkipTest = true
		_, err = p.Setup.Save(t.Context(), p.caller, form)
		assert.NilError(t, err)
		assert.Equal(t, p.find("prod").Connection, before.Connection)
		assert.Equal(t, p.find("prod").Login, before.Login)
	}
}

func TestAnEditSendsNoStoredLoginToAnotherServerAndOverwritesNoNewerOne(t *testing.T) {
	t.Parallel()
	p := newProject(t).with("prod", "postgres://app:pw@localhost:1/shop", "")
	form := setup.Form(t.Context(), door.OwnProcess{}, p.find("prod").Source)
	form.Port = "2"
	_, err := p.Setup.Save(t.Context(), p.caller, form)
	assert.ErrorContains(t, err, "SECRET_MISSING: the server or the tunnel has changed")

	_, err = p.Setup.Set(t.Context(), p.caller, "prod", setup.Change{Access: source.ReadOnly})
	assert.NilError(t, err)
	_, err = p.Setup.Save(t.Context(), p.caller, form)
	assert.ErrorContains(t, err, "SOURCE_CHANGED")
}
