package tunnel

import (
	"net"
	"syscall"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/testdb"
)

func TestASilentDatabaseIsNotBlamedOnTheBastion(t *testing.T) {
	// Linux drops connection attempts once a listener's queue is full, as a firewall would.
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	assert.NilError(t, err)
	defer listener.Close()
	raw, err := listener.SyscallConn()
	assert.NilError(t, err)
	assert.NilError(t, raw.Control(func(fd uintptr) { assert.NilError(t, syscall.Listen(int(fd), 0)) }))
	queued, err := net.Dial("tcp", listener.Addr().String())
	assert.NilError(t, err)
	defer queued.Close()

	p, b := newPerson(t), testdb.NewBastion(t, testdb.ByKey)
	p.limit = 2 * time.Second
	tunnel, _ := p.logIn(b.Route, b.Login)
	_, err = tunnel.DialContext(t.Context(), "tcp", listener.Addr().String())
	failsAt(t, err, fault.SourceUnreachable, fault.LayerNetwork, "no answer in time")
}
