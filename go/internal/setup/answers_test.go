package setup

import (
	"testing"

	"gotest.tools/v3/assert"

	"dsh-dbhub-live/internal/registry"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/store"
)

func TestRememberedAnswersOpenOnlyForTheirRouteAndAccount(t *testing.T) {
	t.Parallel()
	m := Manager{Registry: &registry.Registry{Store: store.Store{Dir: t.TempDir()}}}
	asked := draft{source.Target{Port: 1, SSH: source.SSH{Host: "localhost"}}, source.Login{SSHUser: "ops"}}
	var form ConnectionForm
	form.Remember = func(sealed string) { form.SSHAnswers = sealed }
	m.remember(t.Context(), form, asked, source.Login{SSHUser: "ops", SSHPassword: "hunter2"})

	passwordAfter := func(change func(*draft)) string {
		changed := asked
		change(&changed)
		return m.withRemembered(form, changed).SSHPassword
	}
	assert.Equal(t, passwordAfter(func(d *draft) { d.Port = 2 }), "hunter2")
	assert.Equal(t, passwordAfter(func(d *draft) { d.SSH.Host = "127.0.0.1" }), "")
	assert.Equal(t, passwordAfter(func(d *draft) { d.SSH.Port = 2 }), "")
	assert.Equal(t, passwordAfter(func(d *draft) { d.SSH.ProxyJump = "localhost:3" }), "")
	assert.Equal(t, passwordAfter(func(d *draft) { d.login.SSHUser = "root" }), "")
}
