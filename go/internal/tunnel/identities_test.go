package tunnel

import (
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"golang.org/x/text/encoding/unicode"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/testdb"
)

const passphrase = "open sesame"

var prod = source.SSH{Host: "prod"}

func TestALockedKeyIsAskedAboutOnce(t *testing.T) {
	b := testdb.NewBastion(t, testdb.ByKey)
	for name, format := range map[string][]string{
		"OpenSSH":     nil,
		"OpenSSH RSA": {"-t", "rsa", "-b", "2048"},
		"PEM RSA":     {"-t", "rsa", "-b", "2048", "-m", "PEM"},
		"PEM ECDSA":   {"-t", "ecdsa", "-m", "PEM"},
		"PKCS8":       {"-t", "ecdsa", "-m", "PKCS8"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPerson(t)
			b.Authorize(t, testdb.NewSSHKey(t, p.path("my keys/work"), append(format, "-N", passphrase)...))
			assert.NilError(t, os.Remove(p.path("my keys/work.pub")))
			route := keyless(b)
			route.KeyPath = "~/my keys/work"
			p.answers = []string{"mistyped", passphrase}

			_, login := p.open(route, account(b))
			assert.Equal(t, login.SSHPassphrase, passphrase)
			p.open(route, login)
			assert.Equal(t, p.asked(), "passphrase passphrase!")
			assert.Equal(t, p.prompts[0].Text, "~/my keys/work")
		})
	}
}

func TestAKeyThatTheServerDoesNotWantStaysLocked(t *testing.T) {
	p, b := newPerson(t), testdb.NewBastion(t, testdb.ByKey)
	testdb.NewSSHKey(t, p.path(".ssh/id_ed25519"), "-N", passphrase)
	b.Authorize(t, testdb.NewSSHKey(t, p.path(".ssh/id_ecdsa"), "-t", "ecdsa"))
	p.open(keyless(b), account(b))
	assert.Equal(t, p.asked(), "")
}

func TestAPassphraseThatOpenedNoDoorIsNotReturned(t *testing.T) {
	p, b := newPerson(t), testdb.NewBastion(t, "any")
	testdb.NewSSHKey(t, p.path(".ssh/id_ecdsa"), "-t", "ecdsa", "-m", "PEM", "-N", passphrase)
	assert.NilError(t, os.Remove(p.path(".ssh/id_ecdsa.pub")))
	p.answers = []string{passphrase}
	_, login := p.open(keyless(b), b.Login)
	assert.Equal(t, p.asked(), "passphrase")
	assert.Equal(t, login, b.Login)
}

// savedAs are the ways in which editors and shells save a text.
var savedAs = map[string]func(string) string{
	"BOM":      func(text string) string { return "\ufeff" + text },
	"CRLF":     func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
	"indented": func(text string) string { return "  " + strings.ReplaceAll(text, "\n", " \n  ") },
	"unended":  strings.TrimSpace,
	"UTF-16": func(text string) string {
		text, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		return text
	},
}

func TestFilesReadTheSameHoweverTheyWereSaved(t *testing.T) {
	b := testdb.NewBastion(t, testdb.ByKey)
	for name, save := range savedAs {
		t.Run(name, func(t *testing.T) {
			p := newPerson(t)
			p.write(".ssh/config", save(alias("prod", b, "IdentityFile ~/key")))
			p.write(".ssh/known_hosts", save(b.KnownHost(t, "ed25519")))
			p.write("key", save(read(t, b.KeyPath)))
			p.open(prod, source.Login{})
			assert.Equal(t, len(p.fingerprints), 0)
		})
	}
}

func TestAnUnusableKeyIsNamedWithTheCause(t *testing.T) {
	b := testdb.NewBastion(t, testdb.ByKey)
	lines := strings.SplitAfter(read(t, b.KeyPath), "\n")
	for cause, text := range map[string]string{
		"PuTTY's format":       "PuTTY-User-Key-File-3: ssh-ed25519\n",
		"holds no private key": read(t, b.KeyPath+".pub"),
		"damaged":              lines[0] + strings.Join(lines[2:], ""),
	} {
		t.Run(cause, func(t *testing.T) {
			p := newPerson(t)
			p.write(".ssh/config", alias("prod", b, "IdentityFile ~/.ssh/%r.key"))
			p.write(".ssh/"+b.Login.SSHUser+".key", text)
			err := p.fail(prod, source.Login{})
			failsAt(t, err, fault.TunnelFailed, fault.LayerSSHLogin, "~/.ssh/***.key", cause)
			lacks(t, err.Error(), b.Login.SSHUser)
		})
	}
}

func TestACertificateIsOfferedWithItsKey(t *testing.T) {
	authority := filepath.Join(t.TempDir(), "ca")
	testdb.NewSSHKey(t, authority)
	b := testdb.NewBastion(t, testdb.ByKey, "TrustedUserCAKeys "+authority+".pub")
	for name, arrange := range map[string]func(p *person) (setting string){
		"beside the key": func(*person) string { return "" },
		"CertificateFile": func(p *person) string {
			assert.NilError(p.t, os.Rename(p.path("key-cert.pub"), p.path("signed")))
			return "CertificateFile ~/signed"
		},
		"in the agent": func(p *person) string {
			socket := testdb.NewSSHAgent(p.t, p.path("key"))
			assert.NilError(p.t, os.Remove(p.path("key-cert.pub")))
			return "IdentitiesOnly yes\nIdentityAgent " + socket
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPerson(t)
			testdb.NewSSHKey(t, p.path("key"), "-t", "rsa", "-b", "2048")
			testdb.SSHKeygen(t, "-s", authority, "-I", "test", "-n", b.Login.SSHUser, p.path("key.pub"))
			p.write(".ssh/config", alias("prod", b, "IdentityFile ~/key", arrange(p)))
			p.open(prod, source.Login{})
		})
	}
}

func TestTheAgentSigns(t *testing.T) {
	b := testdb.NewBastion(t, testdb.ByKey)
	var crowd []string
	for i := range 8 {
		crowd = append(crowd, filepath.Join(b.Dir, fmt.Sprint("other", i)))
		testdb.NewSSHKey(t, crowd[i])
	}
	agent, crowded := testdb.NewSSHAgent(t, b.KeyPath), testdb.NewSSHAgent(t, append(crowd, b.KeyPath)...)
	for _, test := range []struct{ name, socket, settings, failure string }{
		{"SSH_AUTH_SOCK", agent, "", ""},
		{"IdentityAgent", "", "IdentityAgent " + agent, ""},
		{"IdentityAgent from a variable", "", "IdentityAgent $OTHER_AGENT", ""},
		{"a public key picks one of many", crowded, "IdentityFile " + b.KeyPath + ".pub", ""},
		{"too many keys", crowded, "", "many keys"},
		{"IdentitiesOnly", agent, "IdentitiesOnly yes", "No usable key"},
		{"IdentityAgent none", agent, "IdentityAgent none", "No usable key"},
	} {
		t.Run(test.name, func(t *testing.T) {
			p := newPerson(t)
			t.Setenv("SSH_AUTH_SOCK", test.socket)
			t.Setenv("OTHER_AGENT", agent)
			p.write(".ssh/config", alias("prod", b, test.settings))
			if test.failure == "" {
				p.open(prod, source.Login{})
			} else {
				failsAt(t, p.fail(prod, account(b)), fault.TunnelFailed, fault.LayerSSHLogin, test.failure)
			}
		})
	}
}

func TestALockedKeyInTheAgentNeedsNoPassphrase(t *testing.T) {
	p, b := newPerson(t), testdb.NewBastion(t, testdb.ByKey)
	t.Setenv("SSH_AUTH_SOCK", testdb.NewSSHAgent(t, b.KeyPath))
	testdb.SSHKeygen(t, "-p", "-P", "", "-N", passphrase, "-f", b.KeyPath)
	p.open(b.Route, account(b))
	assert.Equal(t, p.asked(), "")
}

func TestASilentAgentDoesNotStopAKeyFile(t *testing.T) {
	p, b := newPerson(t), testdb.NewBastion(t, testdb.ByKey)
	listener, err := net.Listen("unix", filepath.Join(b.Dir, "agent"))
	assert.NilError(t, err)
	serveOn(t, listener, func(conn net.Conn) { _, _ = io.Copy(io.Discard, conn) })
	t.Setenv("SSH_AUTH_SOCK", listener.Addr().String())
	p.limit = 2 * time.Second
	p.open(b.Route, account(b))
}
