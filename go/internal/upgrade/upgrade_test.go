package upgrade

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"gotest.tools/v3/assert"

	"dsh-dbhub-live/internal/door"
	_ "dsh-dbhub-live/internal/engine/all"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/store"
)

// credentials is DSH's credential service.
type credentials map[string]string

func (credentials) Variable(context.Context, string) string { return "" }

func (c credentials) Credential(_ context.Context, name string) (string, error) { return c[name], nil }

func (c credentials) ForgetCredential(_ context.Context, name string) error {
	delete(c, name)
	return nil
}

func withOldFile(t *testing.T, content string) (im *Importer, path string) {
	t.Helper()
	im = &Importer{Store: store.Store{Dir: t.TempDir()}}
	path = filepath.Join(im.Store.Dir, "credentials.json")
	assert.NilError(t, os.WriteFile(path, []byte(content), 0o600))
	return im, path
}

func (im *Importer) runOnce(t *testing.T, host door.Host) (data *store.Data, note string, isFinished bool) {
	t.Helper()
	text, isFinished, err := im.Run(t.Context(), host)
	assert.NilError(t, err)
	data, err = im.Store.Load()
	assert.NilError(t, err)
	return data, text.String(), isFinished
}

func answering(refusal error) door.Caller {
	return door.Caller{Prompt: func(context.Context, door.Question) (door.Answer, error) { return nil, refusal }}
}

func TestWithoutOldFilesNothingIsWritten(t *testing.T) {
	t.Parallel()
	im := &Importer{Store: store.Store{Dir: t.TempDir()}}
	_, _, isFinished := im.runOnce(t, door.OwnProcess{})
	files, err := os.ReadDir(im.Store.Dir)
	assert.NilError(t, err)
	assert.Assert(t, isFinished && len(files) == 0)
}

func TestASecretThatTheFirstReleaseLeftPendingIsSealedOnceDSHGivesIt(t *testing.T) {
	t.Parallel()
	im := &Importer{Store: store.Store{Dir: t.TempDir()}}
	assert.NilError(t, os.CopyFS(im.Store.Dir, os.DirFS("../store/testdata/v1-full")))
	service := credentials{"DSH_DBHUB_DSN_0a1b2c3d4e": "p%40ss"}
	for _, host := range []door.Host{door.OwnProcess{}, service} {
		data, _, isFinished := im.runOnce(t, host)
		assert.Assert(t, !isFinished && data.Connections[2].Incomplete && data.Version == 1)
	}

	service["DSH_DBHUB_SSH_5f6a7b8c9d"] = "phrase"
	data, _, _ := im.runOnce(t, service)
	login, missing, err := im.Store.Unseal(data.Connections[2])
	assert.NilError(t, err)
	assert.Assert(t, missing == nil && !data.Connections[2].Incomplete)
	assert.Equal(t, login, source.Login{
		User: "app", Password: "p@ss", SSHUser: "ops", SSHPassphrase: "phrase", SSHJump: "me@edge.example:2222",
	})
}

func TestOldSecretsGoOnlyWithTheUsersYesAndOnlyOnceTheyAreSealed(t *testing.T) {
	t.Parallel()
	im, path := withOldFile(t, `{"/srv/shop": {"environments": {
		"dev": {"dsn": "mysql://app:plain@localhost:1/shop"},
		"prod": {"dsn": "mysql://app@localhost:2/shop", "dsnPasswordRef": "DSH_DBHUB_DSN_1"}}}}`)
	im.runOnce(t, door.OwnProcess{})

	// After a no, the question is put again only if the user insists.
	for _, refusal := range []error{door.ErrNobodyToAsk, door.ErrDeclined, nil} {
		_, err := im.CleanUp(t.Context(), answering(refusal), false)
		assert.NilError(t, err)
		_, err = os.Stat(path)
		assert.NilError(t, err)
	}
	_, err := im.CleanUp(t.Context(), answering(nil), true)
	assert.NilError(t, err)
	_, err = os.Stat(path)
	assert.ErrorIs(t, err, os.ErrNotExist)

	service := credentials{"DSH_DBHUB_DSN_1": "kept"}
	data, _, _ := im.runOnce(t, service)
	login, _, err := im.Store.Unseal(data.Connections[1])
	assert.NilError(t, err)
	assert.Equal(t, login.Password, "kept")
	assert.Equal(t, len(service), 1)
	im.runOnce(t, service)
	assert.Equal(t, len(service), 0)
	_, _, isFinished := im.runOnce(t, service)
	assert.Assert(t, isFinished)
}

func TestARepairedFileIsImportedAndABadRowIsReported(t *testing.T) {
	t.Parallel()
	im, path := withOldFile(t, `{"/srv/shop": `)
	_, note, isFinished := im.runOnce(t, door.OwnProcess{})
	assert.Assert(t, !isFinished)
	assert.Equal(t, note, "The earlier version's connections were not imported: "+path+
		", from an earlier version, cannot be read (line 1 is not valid JSON) and was left as it is. "+
		"Repair it, or move it away to start afresh.")

	repaired := `{"/srv/shop": {"environments": {"bad": 1, "dev": {"dsn": "mysql://app:pw@localhost:1/shop"}}}}`
	assert.NilError(t, os.WriteFile(path, []byte(repaired), 0o600))
	data, note, _ := im.runOnce(t, door.OwnProcess{})
	assert.Equal(t, len(data.Connections), 1)
	assert.Equal(t, note, "1 of the earlier version's entries could not be imported; dbhub-live doctor says why.")

	findings, err := im.CleanUp(t.Context(), answering(nil), false)
	assert.NilError(t, err)
	assert.Equal(t, findings[0].Text.String(), `not imported, and kept in the old file: environment "bad" of workspace `+
		"/srv/shop was not imported: it is not an object with a text as its dsn. "+
		"Repair the row, or add the connection again.")
	_, err = os.Stat(path)
	assert.NilError(t, err)
}
