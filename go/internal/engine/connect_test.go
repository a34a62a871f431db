package engine_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/testdb"
)

// relay dials as a tunnel does: it alone knows where a name leads, and hands out one end of a pipe.
type relay struct {
	to      string
	mutex   sync.Mutex
	dialled []string
}

func (r *relay) dial(ctx context.Context, network, address string) (net.Conn, error) {
	r.mutex.Lock()
	r.dialled = append(r.dialled, network+" "+address)
	r.mutex.Unlock()
	server, err := new(net.Dialer).DialContext(ctx, "tcp", r.to)
	if err != nil {
		return nil, err
	}
	near, far := net.Pipe()
	for _, ends := range [][2]net.Conn{{far, server}, {server, far}} {
		go func() {
			_, _ = io.Copy(ends[0], ends[1])
			_ = ends[0].Close()
		}()
	}
	return near, nil
}

// dialing opens db, as the test has changed it, and closes it when the test ends.
func dialing(t *testing.T, db testdb.Database, dial engine.Dial) (session, error) {
	t.Helper()
	conn, err := subjects[db.Target.Engine].open(t.Context(), db.Target, db.Login, dial)
	if err == nil {
		t.Cleanup(conn.Close)
	}
	return session{conn, t}, err
}

func direct(t *testing.T, db testdb.Database) session {
	t.Helper()
	c, err := dialing(t, db, new(net.Dialer).DialContext)
	assert.NilError(t, err)
	return c
}

// value is the last cell of a result's first row.
func (s session) value(sql string) string {
	s.t.Helper()
	var result engine.Table
	assert.NilError(s.t, s.Read(s.t.Context(), s.parse(sql), &result))
	return result.Rows[0][len(result.Rows[0])-1]
}

func failsAt(t *testing.T, err error, code fault.Code, layer fault.Layer) {
	t.Helper()
	if !fault.Is(err, code) || fault.From(err).Layer != layer {
		t.Errorf("got %v, want %s at the layer %q", err, code, layer)
	}
}

// cancelWhileRunning cancels a statement once the server shows it, and checks that it stopped there.
func cancelWhileRunning(t *testing.T, db *testdb.Database, c session) {
	t.Helper()
	slow := subjects[db.Target.Engine].slow
	running := "SELECT count(*) FROM information_schema.processlist WHERE db = database() AND info = '" + slow + "'"
	if db.Target.Engine == source.Postgres {
		running = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND state = 'active' " +
			"AND query = '" + slow + "'"
	}
	ctx, cancel := context.WithCancel(t.Context())
	st := c.parse(slow)
	var reading sync.WaitGroup
	reading.Go(func() { _ = c.Read(ctx, st, &transcript{}) })
	for deadline := time.Now().Add(time.Minute); db.Native(t, running) == "0"; {
		assert.Assert(t, time.Now().Before(deadline), "the statement never started")
		time.Sleep(10 * time.Millisecond)
	}
	cancel()
	reading.Wait()
	assert.DeepEqual(t, db.Native(t, running), "0")
	assert.DeepEqual(t, c.read(total), totalAtFirst)
}

func TestEveryConnectionIsDialledByItsUnresolvedName(t *testing.T) {
	t.Parallel()
	testdb.Each(
		t,
		slices.Concat(testdb.Servers, testdb.TLSServers),
		func(t *testing.T, db *testdb.Database) {
			tunnel, far := &relay{to: db.Target.Address()}, *db
			far.Target.Host, far.Target.Port = testdb.CertifiedName, 7
			c, err := dialing(t, far, tunnel.dial)
			assert.NilError(t, err)
			atLogin := len(tunnel.dialled)
			cancelWhileRunning(t, db, c)
			assert.Assert(t, len(tunnel.dialled) > atLogin)
			assert.DeepEqual(t, slices.Compact(tunnel.dialled), []string{"tcp db.invalid:7"})
		},
	)
}

func TestADialsCodedErrorComesOutUnchanged(t *testing.T) {
	t.Parallel()
	refusal := fault.At(fault.LayerForwarding, fault.New(fault.TunnelFailed, "the bastion does not forward."))
	for _, name := range append([]source.Engine{source.SQLServer}, testdb.Servers...) {
		t.Run(string(name), func(t *testing.T) {
			db := testdb.Database{
				Target: source.Target{Engine: name, Host: testdb.CertifiedName, Port: 7}, Login: source.Login{User: "app"},
			}
			dials := 0
			_, err := dialing(t, db, func(context.Context, string, string) (net.Conn, error) {
				dials++
				return nil, refusal
			})
			assert.Equal(t, err, refusal)
			assert.DeepEqual(t, dials, 1)
		})
	}
}

func TestAUnixSocketIsUsedWithoutTLS(t *testing.T) {
	t.Parallel()
	testdb.Each(t, testdb.TLSServers, func(t *testing.T, db *testdb.Database) {
		db.Target.Host, db.Target.TLS.Mode = db.Server.SocketHost(), source.TLSVerifyFull
		c := direct(t, *db)
		assert.DeepEqual(t, c.transport(db.Target.Engine), plain)
		cancelWhileRunning(t, db, c)
	})
}

func TestAFailureNamesItsLayer(t *testing.T) {
	t.Parallel()
	answering := func(words string) engine.Dial {
		return func(context.Context, string, string) (net.Conn, error) {
			near, far := net.Pipe()
			go func() { _, _ = io.Copy(io.Discard, far) }()
			go func() {
				_, _ = io.WriteString(far, words)
				_ = far.Close()
			}()
			return near, nil
		}
	}
	noRoute := func(context.Context, string, string) (net.Conn, error) { return nil, errors.New("no route") }
	testdb.Each(t, testdb.Servers, func(t *testing.T, db *testdb.Database) {
		wrongPassword, wrongAccount, wrongName := *db, *db, *db
		wrongPassword.Login.Password, wrongAccount.Login.User, wrongName.Target.Database = "wrong", "unheard_of", "nope"
		for name, test := range map[string]struct {
			db    testdb.Database
			dial  engine.Dial
			code  fault.Code
			layer fault.Layer
		}{
			"no route":        {*db, noRoute, fault.SourceUnreachable, fault.LayerNetwork},
			"hung up on":      {*db, answering(""), fault.SourceUnreachable, fault.LayerNetwork},
			"another service": {*db, answering("SSH-2.0-OpenSSH\r\n"), fault.SourceUnreachable, fault.LayerNetwork},
			"wrong password":  {wrongPassword, new(net.Dialer).DialContext, fault.AuthFailed, fault.LayerDatabaseLogin},
			"wrong account":   {wrongAccount, new(net.Dialer).DialContext, fault.AuthFailed, fault.LayerDatabaseLogin},
			"wrong database":  {wrongName, new(net.Dialer).DialContext, fault.UnknownDatabase, fault.LayerDatabaseName},
		} {
			t.Run(name, func(t *testing.T) {
				_, err := dialing(t, test.db, test.dial)
				failsAt(t, err, test.code, test.layer)
				assert.DeepEqual(t, strings.Contains(err.Error(), test.db.Login.User), false)
			})
		}
	})
}

// MySQL answers each unknown account with a login plugin picked at random, so one name proves little.
func TestEveryUnknownAccountIsARefusedLogin(t *testing.T) {
	t.Parallel()
	testdb.Each(
		t,
		[]source.Engine{testdb.MariaDBTLS, testdb.MySQLTLS},
		func(t *testing.T, db *testdb.Database) {
			for i := range 60 {
				db.Login.User = fmt.Sprint("unheard_of_", i)
				db.Target.TLS.Mode = []source.TLSMode{source.TLSPrefer, source.TLSDisable}[i%2]
				_, err := dialing(t, *db, new(net.Dialer).DialContext)
				failsAt(t, err, fault.AuthFailed, fault.LayerDatabaseLogin)
				assert.DeepEqual(t, strings.Contains(fmt.Sprint(err), db.Login.User), false)
			}
		},
	)
}

func TestMySQLsDefaultAuthenticationWorksFromTheFirstLogin(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, source.MySQL)
	assert.DeepEqual(t, db.Native(t, "SELECT plugin FROM mysql.user WHERE user = '"+db.Login.User+"'"),
		"caching_sha2_password")
	for mode, want := range map[source.TLSMode]string{source.TLSPrefer: encrypted, source.TLSDisable: plain} {
		db.Target.TLS.Mode = mode
		db.Native(t, "FLUSH PRIVILEGES") // which empties the cache of logins
		assert.DeepEqual(t, direct(t, *db).transport(source.MySQL), want)
		assert.DeepEqual(t, direct(t, *db).transport(source.MySQL), want)
	}
}

func TestMySQL57WorksWithAPlainURL(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, testdb.MySQL57)
	var err error
	db.Target, db.Login, err = source.Parse(db.URL(), "")
	assert.NilError(t, err)
	c := direct(t, *db)
	assert.DeepEqual(t, c.value("SELECT LEFT(VERSION(), 4)"), "5.7.")
	// It has nothing newer, which only prefer accepts.
	assert.DeepEqual(t, c.value("SHOW SESSION STATUS LIKE 'Ssl_version'"), "TLSv1.1")
	assert.DeepEqual(t, outcome(t, *db, source.TLS{Mode: source.TLSRequire}), atTLS)
	assert.DeepEqual(t, c.read("SELECT 编号 FROM 订单 WHERE 客户 = ? AND 编号 > ?", "李四", json.Number("1")),
		"[编号] number:2 done -1")
	assert.Assert(t,
		fault.Is(c.Read(t.Context(), c.parse("DELETE FROM items"), &transcript{}), fault.ReadOnlyViolation))
	assert.Assert(
		t,
		strings.Contains(
			fault.From(c.Read(t.Context(), c.parse("SELECT * FROM nope"), &transcript{})).
				Text.Scrubbed(strings.ToUpper).
				String(),
			"NOPE",
		),
	)
	cancelWhileRunning(t, db, c)

	assert.NilError(t, c.Begin(t.Context()))
	assert.DeepEqual(t, c.exec("UPDATE items SET qty = 0 WHERE id = 1"), " done 1")
	assert.NilError(t, c.Commit(t.Context()))
	assert.DeepEqual(t, db.Native(t, total), "50")
}
