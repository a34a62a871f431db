package tunnel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/testdb"
)

func TestMain(m *testing.M) {
	defer testdb.StopShared()
	m.Run()
}

var errDeclined = errors.New("the user declined")

// person is a user with an empty home folder and no agent, who trusts every host.
type person struct {
	t    *testing.T
	home string
	// answers are given in turn, after which the person declines.
	answers  []string
	distrust bool
	limit    time.Duration
	// dawdle is how long the person thinks.
	dawdle time.Duration

	prompts      []Prompt
	fingerprints []string
}

func newPerson(t *testing.T) *person {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	t.Setenv("SSH_AUTH_SOCK", filepath.Join(home, "no-agent"))
	return &person{t: t, home: home}
}

func (p *person) path(name string) string { return filepath.Join(p.home, name) }

func (p *person) write(name, text string) {
	p.t.Helper()
	assert.NilError(p.t, os.MkdirAll(filepath.Dir(p.path(name)), 0o700))
	assert.NilError(p.t, os.WriteFile(p.path(name), []byte(text), 0o600))
}

func (p *person) options() Options {
	return Options{
		KnownHosts: p.path("data/known_hosts"),
		Limit:      cmp.Or(p.limit, time.Minute),
		TrustHost: func(_ context.Context, _, fingerprint string) error {
			time.Sleep(p.dawdle)
			if p.fingerprints = append(p.fingerprints, fingerprint); p.distrust {
				return errDeclined
			}
			return nil
		},
		Ask: func(_ context.Context, prompt Prompt) (string, error) {
			time.Sleep(p.dawdle)
			if p.prompts = append(p.prompts, prompt); len(p.prompts) > len(p.answers) {
				return "", errDeclined
			}
			return p.answers[len(p.prompts)-1], nil
		},
	}
}

// asked lists the kinds of prompt so far, with ! after a retry.
func (p *person) asked() string {
	var kinds []string
	for _, prompt := range p.prompts {
		kinds = append(kinds, string(prompt.Kind)+map[bool]string{true: "!"}[prompt.Retry])
	}
	return strings.Join(kinds, " ")
}

// open logs in and proves that the tunnel carries data.
func (p *person) open(route source.SSH, login source.Login) (*Tunnel, source.Login) {
	p.t.Helper()
	tunnel, login := p.logIn(route, login)
	echoes(p.t, dial(p.t, tunnel, serve(p.t, echo)))
	return tunnel, login
}

func (p *person) logIn(route source.SSH, login source.Login) (*Tunnel, source.Login) {
	p.t.Helper()
	ctx, cancel := context.WithCancel(p.t.Context())
	defer cancel() // The tunnel must outlive it.
	tunnel, login, err := Open(ctx, route, login, p.options())
	assert.NilError(p.t, err)
	p.t.Cleanup(tunnel.Close)
	return tunnel, login
}

// fail returns Open's error, which must give nothing away.
func (p *person) fail(route source.SSH, login source.Login) error {
	p.t.Helper()
	tunnel, _, err := Open(p.t.Context(), route, login, p.options())
	if err == nil {
		tunnel.Close()
		p.t.Fatal("the login worked")
	}
	lacks(p.t, err.Error(), p.home, login.SSHUser, login.SSHPassword, login.SSHPassphrase)
	return err
}

// alias is the bastion's block for an ssh config.
func alias(name string, b *testdb.Bastion, lines ...string) string {
	return fmt.Sprintf("Host %s\nHostName %s\nPort %d\nUser %s\n%s\n", name, b.Route.Host, b.Route.Port,
		b.Login.SSHUser, strings.Join(lines, "\n"))
}

// keyless is the bastion's route without its key.
func keyless(b *testdb.Bastion) source.SSH { return source.SSH{Host: b.Route.Host, Port: b.Route.Port} }

// account is the bastion's login without its password.
func account(b *testdb.Bastion) source.Login { return source.Login{SSHUser: b.Login.SSHUser} }

func echo(conn net.Conn) { _, _ = io.Copy(conn, conn) }

// serve listens on loopback until the test ends, and returns the port.
func serve(t *testing.T, handle func(net.Conn)) int {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	assert.NilError(t, err)
	serveOn(t, listener, handle)
	return listener.Addr().(*net.TCPAddr).Port
}

func serveOn(t *testing.T, listener net.Listener, handle func(net.Conn)) {
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				defer conn.Close()
				handle(conn)
			}()
		}
	}()
}

func private(port int) string { return fmt.Sprintf("%s:%d", testdb.PrivateHost, port) }

func dial(t *testing.T, tunnel *Tunnel, port int) net.Conn {
	t.Helper()
	conn, err := tunnel.DialContext(t.Context(), "tcp", private(port))
	assert.NilError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func echoes(t *testing.T, conn net.Conn) {
	t.Helper()
	_, err := io.WriteString(conn, "ping")
	assert.NilError(t, err)
	reply, err := io.ReadAll(io.LimitReader(conn, 4))
	assert.NilError(t, err)
	assert.Equal(t, string(reply), "ping")
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	assert.NilError(t, err)
	return string(data)
}

func lacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if part != "" && strings.Contains(text, part) {
			t.Errorf("%q holds %q", text, part)
		}
	}
}

func failsAt(t *testing.T, err error, code fault.Code, layer fault.Layer, says ...string) {
	t.Helper()
	if err == nil {
		t.Fatal("no error")
	}
	t.Log(err)
	assert.Equal(t, fault.From(err).Code, code)
	assert.Equal(t, fault.From(err).Layer, layer)
	for _, part := range says {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("the error lacks %q", part)
		}
	}
}
