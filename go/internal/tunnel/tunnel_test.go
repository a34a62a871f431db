package tunnel

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/jackc/pgx/v5/pgconn"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/testdb"
	"dsh-dbhub-live/internal/words"
)

func newTunnel(t *testing.T, settings ...string) (*Tunnel, *testdb.Bastion) {
	t.Helper()
	b := testdb.NewBastion(t, testdb.ByKey, settings...)
	tunnel, _ := newPerson(t).logIn(b.Route, b.Login)
	return tunnel, b
}

func closedPort(t *testing.T) int {
	t.Helper()
	port, err := testdb.FreePort()
	assert.NilError(t, err)
	return port
}

func TestADeadlineEndsAReadAndSparesTheConnection(t *testing.T) {
	tunnel, _ := newTunnel(t)
	conn := dial(t, tunnel, serve(t, echo))
	assert.NilError(t, conn.SetReadDeadline(time.Now().Add(20*time.Millisecond)))
	_, err := conn.Read(make([]byte, 1))
	assert.Assert(t, errors.Is(err, os.ErrDeadlineExceeded))
	assert.NilError(t, conn.SetReadDeadline(time.Time{}))
	echoes(t, conn)
}

func TestClosingUnblocksARead(t *testing.T) {
	tunnel, b := newTunnel(t)
	port := serve(t, echo)
	first, second := dial(t, tunnel, port), dial(t, tunnel, port)
	time.AfterFunc(20*time.Millisecond, func() { _ = first.Close() })
	_, err := first.Read(make([]byte, 1))
	assert.Equal(t, err, io.ErrClosedPipe)
	echoes(t, second)

	time.AfterFunc(20*time.Millisecond, tunnel.Close)
	_, err = second.Read(make([]byte, 1))
	assert.Equal(t, err, io.EOF)
	_, err = tunnel.DialContext(t.Context(), "tcp", private(port))
	failsAt(t, err, fault.TunnelFailed, fault.LayerNetwork, b.Address(), "was lost")
}

func TestTheLastWriteArrivesBeforeTheClose(t *testing.T) {
	tunnel, _ := newTunnel(t)
	received := make(chan []byte, 1)
	conn := dial(t, tunnel, serve(t, func(conn net.Conn) {
		data, _ := io.ReadAll(conn)
		received <- data
	}))
	_, err := io.WriteString(conn, "goodbye")
	assert.NilError(t, errors.Join(err, conn.Close()))
	select {
	case data := <-received:
		assert.Equal(t, string(data), "goodbye")
	case <-time.After(time.Minute):
		t.Fatal("the server never saw the close")
	}
}

func TestBothSidesMayWriteMuchAtOnce(t *testing.T) {
	// Rekeying on the way checks the host key callback too.
	tunnel, _ := newTunnel(t, "RekeyLimit 4M")
	conn := dial(t, tunnel, serve(t, echo))
	query := bytes.Repeat([]byte("0123456789abcdef"), 1<<16)
	readBack := func() {
		reply := make([]byte, len(query))
		_, err := io.ReadFull(conn, reply)
		assert.NilError(t, err)
		assert.Assert(t, bytes.Equal(reply, query))
	}
	_, err := conn.Write(query)
	assert.NilError(t, err)
	readBack()

	go func() { _, _ = conn.Write(bytes.Repeat(query, 16)) }()
	for range 16 {
		readBack()
	}
}

func TestAServerThatHangsUpEndsALongWrite(t *testing.T) {
	tunnel, _ := newTunnel(t)
	conn := dial(t, tunnel, serve(t, func(conn net.Conn) { _, _ = io.WriteString(conn, "packet too large") }))
	_, _ = conn.Write(make([]byte, 16<<20))
	reply, err := io.ReadAll(conn)
	assert.NilError(t, err)
	assert.Equal(t, string(reply), "packet too large")
}

func TestTheBastionReachesItsOwnSocket(t *testing.T) {
	tunnel, b := newTunnel(t)
	socket := filepath.Join(b.Dir, "db.sock")
	_, err := tunnel.DialContext(t.Context(), "unix", socket)
	failsAt(t, err, fault.SourceUnreachable, fault.LayerNetwork, "socket exists")

	listener, err := net.Listen("unix", socket)
	assert.NilError(t, err)
	assert.NilError(t, os.Chmod(socket, 0o777))
	serveOn(t, listener, echo)
	conn, err := tunnel.DialContext(t.Context(), "unix", socket)
	assert.NilError(t, err)
	echoes(t, conn)
}

func TestAQueryIsCancelledThroughTheTunnel(t *testing.T) {
	tunnel, _ := newTunnel(t)
	db := testdb.New(t, source.Postgres)
	config, err := pgconn.ParseConfig(db.URL() + "?sslmode=disable")
	assert.NilError(t, err)
	config.Host, config.DialFunc = testdb.PrivateHost, tunnel.DialContext
	config.LookupFunc = func(_ context.Context, host string) ([]string, error) { return []string{host}, nil }
	conn, err := pgconn.ConnectConfig(t.Context(), config)
	assert.NilError(t, err)

	sleep := conn.Exec(t.Context(), "SELECT pg_sleep(60)")
	const sleepers = "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'"
	for deadline := time.Now().Add(time.Minute); db.Native(t, sleepers) == "0"; {
		assert.Assert(t, time.Now().Before(deadline), "the query never started")
		time.Sleep(10 * time.Millisecond)
	}
	assert.NilError(t, conn.CancelRequest(t.Context()))
	rejection, _ := errors.AsType[*pgconn.PgError](sleep.Close())
	if rejection == nil || rejection.Code != "57014" {
		t.Errorf("the query ended with %v", rejection)
	}
}

func TestARefusedLoginIsWordedWhollyInChinese(t *testing.T) {
	t.Parallel()
	a := authenticator{handshake: &handshake{hop: &hop{host: "edge", port: "22", user: "alice"}}}
	key := &keyFile{path: "work.ppk"}
	key.parse("PuTTY-User-Key-File-3")
	a.noteProblem(key)
	a.noteProblem(key)
	text := fault.From(a.hop.refused([]string{byKey}, a.findings)).Text
	assert.Equal(t, words.Model.Say(text), "the SSH server edge:22 refused the login (it takes: publickey). "+
		"The key work.ppk cannot be used: it is in PuTTY's format; export it from PuTTYgen as an OpenSSH key. "+
		"Check the SSH account and its key or password.")
	assert.Equal(t, words.Chinese.Say(text), "SSH 服务器 edge:22 拒绝了登录（它接受的方式：publickey）。"+
		"密钥 work.ppk 无法使用：它是 PuTTY 格式，请用 PuTTYgen 导出为 OpenSSH 密钥。 请检查 SSH 账号及其密钥或密码。")
}

func TestAFailureToForwardNamesItsLayer(t *testing.T) {
	open := private(serve(t, echo))
	for _, test := range []struct {
		name, setting, network, address string
		code                            fault.Code
		layer                           fault.Layer
	}{
		{"closed port", "", "tcp", private(closedPort(t)), fault.SourceUnreachable, fault.LayerNetwork},
		{"unknown name", "", "tcp", "no..name:5432", fault.SourceUnreachable, fault.LayerNetwork},
		{"forwarding is off", "AllowTcpForwarding no", "tcp", open, fault.TunnelFailed, fault.LayerForwarding},
		{"another host is permitted", "PermitOpen localhost:1", "tcp", open, fault.TunnelFailed, fault.LayerForwarding},
		{"UDP", "", "udp", open, fault.TunnelFailed, fault.LayerForwarding},
	} {
		t.Run(test.name, func(t *testing.T) {
			tunnel, _ := newTunnel(t, test.setting)
			_, err := tunnel.DialContext(t.Context(), test.network, test.address)
			failsAt(t, err, test.code, test.layer, test.address)
		})
	}
}

func TestAFailureToReachAHopNamesIt(t *testing.T) {
	web := func(conn net.Conn) { _, _ = io.WriteString(conn, "HTTP/1.1 400 Bad Request\r\n") }
	for cause, port := range map[string]int{
		"cannot connect":                  closedPort(t),
		"did not answer in time":          serve(t, func(conn net.Conn) { _, _ = io.Copy(io.Discard, conn) }),
		"did not answer as an SSH server": serve(t, web),
	} {
		t.Run(cause, func(t *testing.T) {
			p := newPerson(t)
			p.limit = time.Second
			err := p.fail(source.SSH{Host: "127.0.0.1", Port: port}, source.Login{})
			failsAt(t, err, fault.TunnelFailed, fault.LayerNetwork, fmt.Sprint("127.0.0.1:", port), cause)
		})
	}
	t.Run("behind a jump host", func(t *testing.T) {
		p, jump := newPerson(t), testdb.NewBastion(t, testdb.ByPassword)
		route := source.SSH{Host: testdb.PrivateHost, Port: closedPort(t), ProxyJump: jump.Address()}
		failsAt(t, p.fail(route, jump.Login), fault.TunnelFailed, fault.LayerNetwork,
			jump.Address()+" cannot reach "+private(route.Port))
	})
	t.Run("no common cipher", func(t *testing.T) {
		p, b := newPerson(t), testdb.NewBastion(t, testdb.ByKey, "Ciphers 3des-cbc")
		failsAt(t, p.fail(b.Route, b.Login), fault.TunnelFailed, fault.LayerSSHLogin, "algorithms")
	})
}

// mutable passes on what is written to it until it is muted.
type mutable struct {
	io.Writer
	muted *atomic.Bool
}

func (m mutable) Write(p []byte) (int, error) {
	if m.muted.Load() {
		return len(p), nil
	}
	return m.Writer.Write(p)
}

func TestABastionThatGoesSilentHangsNothing(t *testing.T) {
	p, b := newPerson(t), testdb.NewBastion(t, testdb.ByPassword)
	var muted atomic.Bool
	route := b.Route
	route.Port = serve(t, func(client net.Conn) {
		if server, err := net.Dial("tcp", b.Address()); err == nil {
			defer server.Close()
			go func() { _, _ = io.Copy(mutable{client, &muted}, server) }()
			_, _ = io.Copy(server, client)
		}
	})
	p.limit = 2 * time.Second
	tunnel, _ := p.open(route, b.Login)
	muted.Store(true)
	_, err := tunnel.DialContext(t.Context(), "tcp", private(closedPort(t)))
	failsAt(t, err, fault.TunnelFailed, fault.LayerNetwork, "did not answer in time")

	muted.Store(false)
	options := p.options()
	options.Ask = func(context.Context, Prompt) (string, error) {
		muted.Store(true)
		return b.Login.SSHPassword, nil
	}
	_, _, err = Open(t.Context(), route, account(b), options)
	failsAt(t, err, fault.TunnelFailed, fault.LayerNetwork, "did not answer in time")
}

func TestCancellingEndsOpen(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	port := serve(t, func(conn net.Conn) {
		cancel()
		_, _ = io.Copy(io.Discard, conn)
	})
	_, _, err := Open(ctx, source.SSH{Host: "127.0.0.1", Port: port}, source.Login{}, newPerson(t).options())
	failsAt(t, err, fault.Cancelled, "")
}
