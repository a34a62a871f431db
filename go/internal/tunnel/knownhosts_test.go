package tunnel

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"golang.org/x/crypto/ssh"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/testdb"
)

func TestAnUnknownHostKeyIsPutToTheUserOnce(t *testing.T) {
	p, b := newPerson(t), testdb.NewBastion(t, testdb.ByPassword)
	p.write(".ssh/known_hosts", "# mine\n")
	p.distrust = true
	assert.Equal(t, p.fail(b.Route, b.Login), errDeclined)
	lacks(t, b.Log(), b.Login.SSHUser)

	p.distrust = false
	p.open(b.Route, b.Login)
	p.open(b.Route, b.Login)
	fingerprint := ssh.FingerprintSHA256(readPublicKey(filepath.Join(b.Dir, "host_ed25519.pub")))
	assert.Equal(t, strings.Join(p.fingerprints, " "), fingerprint+" "+fingerprint)
	assert.Equal(t, read(t, p.path(".ssh/known_hosts")), "# mine\n")
	assert.Equal(t, read(t, p.options().KnownHosts), b.KnownHost(t, "ed25519"))
	info, err := os.Stat(p.options().KnownHosts)
	assert.NilError(t, err)
	assert.Equal(t, info.Mode(), os.FileMode(0o600))
}

func TestHostKeysAreCheckedAgainstTheRecord(t *testing.T) {
	// The third host key has a certificate.
	dir := t.TempDir()
	ca, other := testdb.NewSSHKey(t, dir+"/ca"), testdb.NewSSHKey(t, dir+"/other")
	rsa := testdb.NewSSHKey(t, dir+"/rsa", "-t", "rsa", "-b", "2048")
	testdb.SSHKeygen(t, "-s", dir+"/ca", "-h", "-I", "test", "-n", "127.0.0.1", dir+"/rsa.pub")
	b := testdb.NewBastion(t, testdb.ByPassword, "HostKey "+dir+"/rsa", "HostCertificate "+dir+"/rsa-cert.pub")
	line := b.KnownHost(t, "ed25519")
	host, key, _ := strings.Cut(line, " ")
	hashed := func(text string) string {
		assert.NilError(t, os.WriteFile(dir+"/hashed", []byte(text), 0o600))
		testdb.SSHKeygen(t, "-H", "-f", dir+"/hashed")
		return read(t, dir+"/hashed")
	}

	const trusted, unknown = "trusted", "unknown"
	for _, test := range []struct{ name, settings, knownHosts, want string }{
		{"only ECDSA", "", b.KnownHost(t, "ecdsa"), trusted},
		{"only RSA", "", host + " " + rsa, trusted},
		{"hashed", "", hashed(b.KnownHost(t, "ecdsa")), trusted},
		{"among malformed lines", "", "garbage\n" + host + " ssh-rsa !!!\n|1|x ssh-rsa AAAA\n@\n" + line, trusted},
		{"with a comment", "", strings.TrimSpace(line) + " added by me last week", trusted},
		{"by a pattern", "", "other,[127.0.0.?]:* " + key, trusted},
		{"without the port", "", "127.0.0.1 " + key, trusted},
		{"beside an old key", "", host + " " + other + "\n" + line, trusted},
		{"HostKeyAlias", "HostKeyAlias Gate", "gate " + key, trusted},
		{"by an authority", "", "@cert-authority 127.0.0.* " + ca, trusted},
		{"by an authority for another name", "HostKeyAlias gate", "@cert-authority * " + ca, unknown},
		{"by another authority", "", "@cert-authority * " + other, unknown},
		{"negated", "", "*,!" + host + ",!127.0.0.1 " + key, unknown},
		{"commented out", "", "#," + line, unknown},
		{"another key on another port", "", "127.0.0.1 " + other, unknown},
		{"UserKnownHostsFile elsewhere", "UserKnownHostsFile ~/none", line, unknown},
		{"UserKnownHostsFile with two files", "UserKnownHostsFile ~/none %d/.ssh/known_hosts", line, trusted},
		{"changed", "", "\n" + host + " " + other, "line 2 of ~/.ssh/known_hosts"},
		{"changed and hashed", "StrictHostKeyChecking no", hashed(host + " " + other + "\n"), "has changed"},
		{"revoked", "", line + "@revoked * " + key, "revoked"},
		{"revoked authority", "", "@cert-authority * " + ca + "\n@revoked * " + ca, "revoked"},
	} {
		t.Run(test.name, func(t *testing.T) {
			p := newPerson(t)
			p.distrust = true
			p.write(".ssh/config", alias("prod", b, test.settings))
			p.write(".ssh/known_hosts", test.knownHosts)
			attempts := strings.Count(b.Log(), "password for")
			switch test.want {
			case trusted:
				p.open(prod, b.Login)
				return
			case unknown:
				assert.Equal(t, p.fail(prod, b.Login), errDeclined)
			default:
				failsAt(t, p.fail(prod, b.Login), fault.TunnelFailed, fault.LayerSSHLogin, b.Address(), test.want)
			}
			assert.Equal(t, strings.Count(b.Log(), "password for"), attempts)
		})
	}
}

func TestAKeyThatWeRecordedMayNotChange(t *testing.T) {
	first, second := testdb.NewBastion(t, testdb.ByKey), testdb.NewBastion(t, testdb.ByKey)
	p := newPerson(t)
	p.write("data/known_hosts", "# no newline")
	p.write(".ssh/config", "HostKeyAlias gate")
	p.open(first.Route, first.Login)
	failsAt(t, p.fail(second.Route, source.Login{}), fault.TunnelFailed, fault.LayerSSHLogin, "has changed",
		"line 2 of ~/data/known_hosts")
}
