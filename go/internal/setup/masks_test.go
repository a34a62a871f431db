package setup_test

import (
	"encoding/json"
	"testing"

	"gotest.tools/v3/assert"

	"dsh-dbhub-live/internal/config"
	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/mask"
	"dsh-dbhub-live/internal/setup"
	"dsh-dbhub-live/internal/source"
)

var (
	toPersonal = source.MaskChange{Level: source.MaskPersonal, Mask: []string{"t.note"}}
	toOff      = source.MaskChange{Level: source.MaskOff}
)

func (p *project) setMasks(name string, change source.MaskChange) error {
	_, err := p.Setup.Set(p.t.Context(), p.caller, name, setup.Change{Masks: change})
	return err
}

// masked sets masks as a user who agrees, and leaves nobody to ask.
func (p *project) masked(name string, change source.MaskChange) *project {
	p.t.Helper()
	p.refusal, p.topics = nil, nil
	assert.NilError(p.t, p.setMasks(name, change))
	p.refusal = door.ErrNobodyToAsk
	return p
}

// hidden lists those of three columns that a call on the connection would mask.
func (p *project) hidden(name string) (columns string) {
	p.t.Helper()
	for _, column := range []string{"token", "email", "note"} {
		if p.find(name).Masker.Hides(mask.Column{Table: "t", Name: column}) {
			columns += " " + column
		}
	}
	return columns
}

const secrets, everything = " token", " token email note"

func TestEveryWayToLoosenMasksAsks(t *testing.T) {
	t.Parallel()
	set := func(change source.MaskChange) func(*project) error {
		return func(p *project) error { return p.setMasks("db", change) }
	}
	for name, loosen := range map[string]func(*project) error{
		"level":      set(source.MaskChange{Level: source.MaskSecrets}),
		"exemption":  set(source.MaskChange{Show: []string{"t.token"}}),
		"own column": set(source.MaskChange{Show: []string{"t.note"}}),
		"replacement": func(p *project) error {
			form := setup.ConnectionForm{Env: "db", Masks: toOff, Fields: source.Fields{URL: "a.db"}, Replace: true}
			_, err := p.Setup.Save(p.t.Context(), p.caller, form)
			return err
		},
		"copy": func(p *project) error {
			_, err := p.Setup.Copy(p.t.Context(), p.caller, "other", "db", true)
			return err
		},
		"edit of another": func(p *project) error {
			form := setup.Form(t.Context(), door.OwnProcess{}, p.find("other").Source)
			form.Env, form.Replace = "db", true
			_, err := p.Setup.Save(p.t.Context(), p.caller, form)
			return err
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t).with("db", "a.db", "").with("other", "b.db", "").masked("db", toPersonal)
			assert.Equal(t, len(p.topics), 0)
			assert.ErrorContains(t, loosen(p), "APPROVAL_UNAVAILABLE: loosening")
			assert.Equal(t, p.hidden("db"), everything)
			p.refusal = nil
			assert.NilError(t, loosen(p))
			assert.Assert(t, p.hidden("db") != everything)
		})
	}
}

func TestTheUsersEditsAndCopiesKeepTheMasks(t *testing.T) {
	t.Parallel()
	for want, change := range map[string]source.MaskChange{everything: toPersonal, "": toOff} {
		p := newProject(t).with("db", "a.db", "").masked("db", change)
		// The page's form goes through JSON.
		sent, err := json.Marshal(setup.Form(t.Context(), door.OwnProcess{}, p.find("db").Source))
		assert.NilError(t, err)
		var form setup.ConnectionForm
		assert.NilError(t, json.Unmarshal(sent, &form))
		form.Env, form.ReadTimeout = "edited", "5s"
		_, err = p.Setup.Save(t.Context(), p.caller, form)
		assert.NilError(t, err)
		_, err = p.Setup.Copy(t.Context(), p.caller, "edited", "copy", false)
		assert.NilError(t, err)
		assert.Equal(t, p.hidden("edited"), want)
		assert.Equal(t, p.hidden("copy"), want)
	}
}

func TestTheModelCannotGetRoundMasks(t *testing.T) {
	t.Parallel()
	for name, arguments := range map[string]string{
		"copy":           `{"env": "new", "copyFrom": "db"}`,
		"repointed copy": `{"env": "new", "copyFrom": "db", "host": "b.db"}`,
		"same file":      `{"env": "new", "type": "sqlite", "host": "./a.db"}`,
		"rename":         `{"env": "new", "renameFrom": "db"}`,
		"loose one":      `{"env": "new", "copyFrom": "loose", "host": "a.db"}`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t).with("db", "a.db", "").with("loose", "b.db", "")
			p.masked("db", toPersonal).masked("loose", toOff).refusal = nil
			_, err := p.configure(arguments)
			assert.NilError(t, err)
			assert.Equal(t, p.hidden("new"), everything)
		})
	}
}

func TestOnlyAConnectionThatStaysTheSameStaysUnmasked(t *testing.T) {
	t.Parallel()
	p := newProject(t).with("db", "a.db", "").masked("db", toOff)
	p.refusal = nil
	for _, step := range [][3]string{
		{`{"env": "copy", "copyFrom": "db"}`, "copy", secrets},
		{`{"env": "new", "renameFrom": "db"}`, "new", ""},
		{`{"env": "new", "host": "b.db"}`, "new", secrets},
	} {
		_, err := p.configure(step[0])
		assert.NilError(t, err)
		assert.Equal(t, p.hidden(step[1]), step[2], step[0])
	}
}

func TestWhatTheUserDidNotSetUpFollowsItsNeighboursUntilTheUserLoosensIt(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"copy", "default"} {
		p := newProject(t).with("db", "a.db", "")
		p.write(".env", "DATABASE_URL=file:a.db\n")
		_, err := p.configure(`{"env": "copy", "copyFrom": "db"}`)
		assert.NilError(t, err)
		assert.Equal(t, p.hidden(name), secrets)

		assert.Equal(t, p.masked("db", toPersonal).hidden(name), everything)
		assert.ErrorContains(t, p.setMasks(name, source.MaskChange{Level: source.MaskSecrets}), "APPROVAL_UNAVAILABLE")
		form := setup.ConnectionForm{Env: "found", Candidate: 1, Masks: toOff}
		_, err = p.Setup.Save(t.Context(), p.caller, form)
		assert.ErrorContains(t, err, "APPROVAL_UNAVAILABLE")

		assert.Equal(t, p.masked(name, toOff).hidden(name), " note")
	}
}

func TestChoosingAccessDoesNotDropTheNeighboursMasks(t *testing.T) {
	t.Parallel()
	p := newProject(t).with("db", "a.db", "")
	_, err := p.configure(`{"env": "copy", "copyFrom": "db"}`)
	assert.NilError(t, err)
	_, err = p.masked("db", toPersonal).Setup.Set(t.Context(), p.caller, "copy", setup.Change{Access: source.Ask})
	assert.NilError(t, err)
	assert.Equal(t, p.hidden("copy"), everything)
}

func TestDeclaredMasks(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.caller.Config = config.Parse([]byte(`{"connections": {
		"plain": {"url": "a.db"},
		"tight": {"url": "a.db", "mask": "personal", "maskColumns": ["t.note"], "showColumn": "T.Token"},
		"slip":  {"url": "b.db", "mask": "persnal"}
	}}`))
	assert.Equal(t, p.hidden("plain"), secrets)
	assert.Equal(t, p.hidden("tight"), " email note")
	_, _, err := p.Registry.Usable(t.Context(), p.caller, "slip")
	assert.ErrorContains(t, err, "connections.slip in the config block: mask is unknown")
	_, err = p.configure(`{"env": "new", "type": "sqlite", "host": "b.db"}`)
	assert.NilError(t, err)
	assert.Equal(t, p.hidden("new"), " token email")
}
