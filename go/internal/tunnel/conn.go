package tunnel

import (
	"io"
	"net"
	"time"

	"dsh-dbhub-live/internal/crash"
)

// flushLimit is how long Close lets the last write, often a driver's goodbye, take to leave.
const flushLimit = 250 * time.Millisecond

// endpoint is an address as a bastion understands it.
type endpoint struct{ network, address string }

func (e endpoint) Network() string { return e.network }
func (e endpoint) String() string  { return e.address }

// forwarded is an SSH channel behind a pipe, which adds the deadlines that channels lack.
type forwarded struct {
	net.Conn
	channel io.Closer
	remote  endpoint
	flushed chan struct{}
}

func bridge(channel io.ReadWriteCloser, remote endpoint) net.Conn {
	near, far := net.Pipe()
	conn := &forwarded{Conn: near, channel: channel, remote: remote, flushed: make(chan struct{})}
	go crash.Guard(func() {
		_, _ = io.Copy(far, channel)
		_ = far.Close()
	})()
	go crash.Guard(func() {
		_, _ = io.Copy(channel, far)
		close(conn.flushed)
		// A server may hang up halfway through a long write. The writer must get to its end to read why.
		_, _ = io.Copy(io.Discard, far)
	})()
	return conn
}

// RemoteAddr is the address that was dialled. pgx dials it again to cancel a query.
func (f *forwarded) RemoteAddr() net.Addr { return f.remote }

func (f *forwarded) Close() error {
	err := f.Conn.Close()
	select {
	case <-f.flushed:
	case <-time.After(flushLimit):
	}
	// Closing a channel writes to the bastion, which may have stopped reading.
	go crash.Guard(func() { _ = f.channel.Close() })()
	return err
}
