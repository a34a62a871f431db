package tunnel

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/testdb"
)

func TestOnlyWhatTheLoginLacksIsAskedFor(t *testing.T) {
	const key, password, dialogue = testdb.ByKey, testdb.ByPassword, testdb.ByPasswordAndCode
	for _, test := range []struct {
		name                   string
		methods                testdb.SSHMethods
		stored, answers, asked string
	}{
		{"stored password", password, "right", "", ""},
		{"missing password", password, "", "right", "password"},
		{"outdated password", password, "wrong", "wrong right", "password! password!"},
		{"stored password and a code", dialogue, "right", "code", "code"},
		{"typed password and a code", dialogue, "", "right code", "password code"},
		{"mistyped code", dialogue, "right", "000000 code", "code code!"},
		{"outdated password before a code", dialogue, "wrong", "right code", "password! code"},
		{"key then password", key + "," + password, "", "right", "password"},
		{"password then key", password + "," + key, "right", "", ""},
		{"key then password and code", key + "," + dialogue, "right", "code", "code"},
	} {
		t.Run(test.name, func(t *testing.T) {
			p, b := newPerson(t), testdb.NewBastion(t, test.methods)
			fill := strings.NewReplacer("right", b.Login.SSHPassword, "code", b.NextCode()).Replace
			p.answers = strings.Fields(fill(test.answers))
			login := account(b)
			login.SSHPassword = fill(test.stored)
			b.Route.Auth = "key"

			_, login = p.open(b.Route, login)
			assert.Equal(t, p.asked(), test.asked)
			assert.Equal(t, login, b.Login)
			for _, prompt := range p.prompts {
				assert.Equal(t, prompt.Host, b.Address())
				assert.Equal(t, strings.Contains(prompt.Text, "One-time password"), prompt.Kind == Code)
				lacks(t, prompt.Text, b.Login.SSHUser)
			}
		})
	}
}

func TestAServerMayRequireTwoKeys(t *testing.T) {
	p, b := newPerson(t), testdb.NewBastion(t, testdb.ByKey+","+testdb.ByKey)
	failsAt(t, p.fail(b.Route, b.Login), fault.TunnelFailed, fault.LayerSSHLogin, "accepted the publickey step")
	b.Authorize(t, testdb.NewSSHKey(t, p.path(".ssh/id_ed25519")))
	p.open(b.Route, b.Login)
}

func TestTheChosenKindOfLoginIsTheOnlyOneTried(t *testing.T) {
	p, b := newPerson(t), testdb.NewBastion(t, "any")
	b.Route.Auth = "password"
	p.open(b.Route, b.Login)
	lacks(t, b.Log(), "publickey")

	b.Route.Auth, b.Route.KeyPath = "key", "~/.ssh/missing"
	failsAt(t, p.fail(b.Route, b.Login), fault.TunnelFailed, fault.LayerSSHLogin, b.Address(),
		"~/.ssh/missing cannot be used")
	assert.Equal(t, p.asked(), "")
}

func TestTheConfigChoosesTheMethod(t *testing.T) {
	for _, settings := range []string{"PreferredAuthentications password,publickey",
		"PubkeyAuthentication no\nKbdInteractiveAuthentication no"} {
		p, b := newPerson(t), testdb.NewBastion(t, "any")
		p.write(".ssh/config", settings)
		p.open(b.Route, b.Login)
		lacks(t, b.Log(), "publickey", "keyboard-interactive")
	}
}

func TestThreeWrongPasswordsEndTheLogin(t *testing.T) {
	p, b := newPerson(t), testdb.NewBastion(t, testdb.ByPassword)
	p.answers = []string{"first", "second", "third", b.Login.SSHPassword}
	err := p.fail(b.Route, account(b))
	failsAt(t, err, fault.TunnelFailed, fault.LayerSSHLogin, b.Address(), "password was not accepted")
	assert.Equal(t, p.asked(), "password password! password!")
}

func TestAServerThatHangsUpIsNotAskedAboutAgain(t *testing.T) {
	p, b := newPerson(t), testdb.NewBastion(t, testdb.ByPassword, "MaxAuthTries 1")
	b.Login.SSHPassword = "outdated"
	failsAt(t, p.fail(b.Route, b.Login), fault.TunnelFailed, fault.LayerSSHLogin, "hung up")
	assert.Equal(t, p.asked(), "")
}

func TestDecliningEndsTheLoginWithTheCallersError(t *testing.T) {
	for _, methods := range []testdb.SSHMethods{testdb.ByPassword, testdb.ByPasswordAndCode, "any"} {
		t.Run(string(methods), func(t *testing.T) {
			p, b := newPerson(t), testdb.NewBastion(t, methods)
			b.Authorize(t, testdb.NewSSHKey(t, p.path(".ssh/id_ed25519"), "-N", "open sesame"))
			assert.Equal(t, p.fail(keyless(b), account(b)), errDeclined)
			assert.Equal(t, len(p.prompts), 1)
		})
	}
}

func TestWithNobodyToAskTheLoginFails(t *testing.T) {
	p, b := newPerson(t), testdb.NewBastion(t, testdb.ByPasswordAndCode)
	options := Options{KnownHosts: filepath.Join(p.home, "known")}
	_, _, err := Open(t.Context(), b.Route, b.Login, options)
	failsAt(t, err, fault.TunnelFailed, fault.LayerSSHLogin, "is not known")

	p.write("known", b.KnownHost(t, "ed25519"))
	_, _, err = Open(t.Context(), b.Route, b.Login, options)
	failsAt(t, err, fault.TunnelFailed, fault.LayerSSHLogin, "keyboard-interactive")
}

func TestTheUsersTimeDoesNotCount(t *testing.T) {
	p, b := newPerson(t), testdb.NewBastion(t, testdb.ByPassword)
	p.limit, p.dawdle, p.answers = 2*time.Second, 2200*time.Millisecond, []string{b.Login.SSHPassword}
	p.open(b.Route, account(b))
	assert.Equal(t, p.asked(), "password")
}

func TestAPasswordPromptIsToldFromACode(t *testing.T) {
	t.Parallel()
	for prompt, want := range map[string]bool{
		"Password: ":                           true,
		"Password for ops@code.example:":       true,
		"ops@otp.example's password: ":         true,
		"密码：":                                  true,
		"One-time password (OATH) for `***': ": false,
		"Verification code: ":                  false,
		"Password & verification code: ":       false,
		"New password: ":                       false,
		"Passcode or option (1-3): ":           false,
		"动态口令：":                                false,
	} {
		if asksForPassword(prompt) != want {
			t.Errorf("%q: want %v", prompt, want)
		}
	}
}
