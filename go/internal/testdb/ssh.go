package testdb

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha1"
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"golang.org/x/crypto/bcrypt"

	"dsh-dbhub-live/internal/source"
)

// PrivateHost is a name for the loopback address that only a bastion can resolve.
const PrivateHost = "db.internal"

// SSHMethods is what a bastion requires, as sshd's AuthenticationMethods says it.
// Commas join steps, and spaces separate alternatives.
type SSHMethods string

// The single steps.
const (
	ByKey      SSHMethods = "publickey"
	ByPassword SSHMethods = "password"
	// ByPasswordAndCode is a keyboard-interactive dialogue that asks for the password and then for NextCode.
	ByPasswordAndCode SSHMethods = "keyboard-interactive"
)

// Bastion is a running OpenSSH server with one account, whose name and password
// are random. It has its own accounts, PAM rules and host names, in a mount namespace.
type Bastion struct {
	// Route names the server and KeyPath, and leaves Auth empty.
	Route source.SSH
	// Login holds SSHUser and SSHPassword.
	Login source.Login
	// KeyPath is an authorized key without a passphrase.
	KeyPath string
	// Dir holds the server's files. Its host keys are host_ed25519 and host_ecdsa.
	Dir string

	server     *Server
	sshd       string
	codeSecret []byte
	codesGiven uint64
}

// NewBastion starts a bastion that ends with the test. Settings are lines
// of sshd_config, which override the defaults. It needs Linux and root.
func NewBastion(t testing.TB, methods SSHMethods, settings ...string) *Bastion {
	t.Helper()
	skipIfShort(t)
	if runtime.GOOS != "linux" || os.Geteuid() != 0 {
		mustRun(t, fmt.Errorf("an SSH server with accounts of its own needs root on Linux, and is %w without",
			ErrNotInstalled))
	}
	sshd, err := find("sshd", "/usr/sbin")
	mustRun(t, err)
	server, err := newServer("sshd")
	mustRun(t, err)
	t.Cleanup(server.Stop)

	b := &Bastion{
		Login:      source.Login{SSHUser: server.Login.User, SSHPassword: server.Login.Password},
		KeyPath:    filepath.Join(server.Dir, "client_key"),
		Dir:        server.Dir,
		server:     server,
		sshd:       sshd,
		codeSecret: []byte(rand.Text()[:20]),
	}
	b.Route = source.SSH{Host: "127.0.0.1", Port: server.Port, KeyPath: b.KeyPath}
	b.writeAccount(t, strings.Contains(string(methods), string(ByPasswordAndCode)))
	b.writeConfig(t, methods, settings)
	b.launch(t)
	return b
}

// Restart ends sshd and waits until it is back. As with any sshd, those who are logged in stay so.
func (b *Bastion) Restart(t testing.TB) {
	t.Helper()
	b.server.end(os.Kill)
	b.launch(t)
}

// writeAccount writes the files that stand in for those of /etc.
func (b *Bastion) writeAccount(t testing.TB, withCode bool) {
	t.Helper()
	hash, err := bcrypt.GenerateFromPassword([]byte(b.Login.SSHPassword), bcrypt.MinCost)
	mustRun(t, err)
	rules := "account required pam_permit.so\nsession required pam_permit.so\nauth requisite pam_unix.so nodelay\n"
	if withCode {
		module, err := find("pam_oath.so", "/usr/lib/*/security", "/lib/*/security")
		mustRun(t, err)
		rules += fmt.Sprintf("auth required %s usersfile=%s/codes window=20\n", module, b.Dir)
		b.write(t, "codes", fmt.Sprintf("HOTP %s - %x\n", b.Login.SSHUser, b.codeSecret))
	}
	b.write(t, "etc/pam.d/sshd", rules)
	b.write(t, "etc/passwd", "root:x:0:0::/:/bin/false\nsshd:x:65533:65533::/:/bin/false\n"+b.Login.SSHUser+
		":x:65534:65534::/:/bin/false\n")
	b.write(t, "etc/shadow", fmt.Sprintf("%s:%s:1::::::\n", b.Login.SSHUser, hash))
	b.write(t, "etc/hosts", "127.0.0.1 localhost "+PrivateHost+"\n")
	// Without DNS, the look-up of an unknown name stays on this machine.
	b.write(t, "etc/nsswitch.conf", "passwd: files\ngroup: files\nshadow: files\nhosts: files\n")
}

func (b *Bastion) writeConfig(t testing.TB, methods SSHMethods, settings []string) {
	t.Helper()
	config := strings.Join(settings, "\n") + fmt.Sprintf(`
ListenAddress %s
AuthenticationMethods %s
AuthorizedKeysFile %s/authorized_keys
StrictModes no
UsePAM yes
PidFile none
LogLevel VERBOSE
`, b.Address(), methods, b.Dir)
	for _, keyType := range []string{"ed25519", "ecdsa"} {
		path := filepath.Join(b.Dir, "host_"+keyType)
		NewSSHKey(t, path, "-t", keyType)
		config += "HostKey " + path + "\n"
	}
	b.write(t, "sshd_config", config)
	b.Authorize(t, NewSSHKey(t, b.KeyPath))
}

func (b *Bastion) launch(t testing.TB) {
	t.Helper()
	const script = `
		for file in etc/*; do mount -n --bind "$file" "/$file"; done
		mount -n -t tmpfs -o mode=755 none /run
		mkdir -m 755 /run/sshd
		exec "$0" -D -e -f "$PWD/sshd_config"`
	log, err := os.Create(filepath.Join(b.Dir, "server.log"))
	mustRun(t, err)
	defer log.Close()
	process := exec.Command("setpriv", "--pdeathsig=KILL", "unshare", "--mount", "--propagation=private", "sh", "-ec",
		script, b.sshd)
	process.Dir, process.Stderr = b.Dir, log
	mustRun(t, b.server.run(process))
	for deadline := time.After(time.Minute); !strings.Contains(b.Log(), "Server listening"); {
		select {
		case <-time.After(10 * time.Millisecond):
			continue
		case <-b.server.exited:
		case <-deadline:
		}
		t.Fatalf("sshd did not come up:\n%s", b.Log())
	}
}

func (b *Bastion) write(t testing.TB, name, text string) {
	t.Helper()
	path := filepath.Join(b.Dir, name)
	mustRun(t, os.MkdirAll(filepath.Dir(path), 0o755))
	mustRun(t, os.WriteFile(path, []byte(text), 0o644))
}

// Address is host:port.
func (b *Bastion) Address() string { return fmt.Sprintf("%s:%d", b.Route.Host, b.Route.Port) }

// Authorize adds a line to the account's authorized_keys.
func (b *Bastion) Authorize(t testing.TB, line string) {
	t.Helper()
	before, _ := os.ReadFile(filepath.Join(b.Dir, "authorized_keys"))
	b.write(t, "authorized_keys", string(before)+line+"\n")
}

// KnownHost is the bastion's line for known_hosts, with its "ed25519" or "ecdsa" key.
func (b *Bastion) KnownHost(t testing.TB, keyType string) string {
	t.Helper()
	return fmt.Sprintf("[%s]:%d %s\n", b.Route.Host, b.Route.Port, publicHalf(t, filepath.Join(b.Dir, "host_"+keyType)))
}

// NextCode returns a one-time code (RFC 4226) that works once.
func (b *Bastion) NextCode() string {
	mac := hmac.New(sha1.New, b.codeSecret)
	mac.Write(binary.BigEndian.AppendUint64(nil, b.codesGiven))
	b.codesGiven++
	sum := mac.Sum(nil)
	return fmt.Sprintf("%06d", binary.BigEndian.Uint32(sum[sum[len(sum)-1]&0xf:])&0x7fffffff%1_000_000)
}

// Log is what sshd has logged so far, every login attempt included.
func (b *Bastion) Log() string {
	log, _ := os.ReadFile(filepath.Join(b.Dir, "server.log"))
	return string(log)
}
