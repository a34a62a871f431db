package sqlserver

import (
	"cmp"
	"context"
	"errors"
	"net"
	"time"

	mssql "github.com/microsoft/go-mssqldb"

	"dsh-dbhub-live/internal/crash"
	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/source"
)

const (
	// browserWait ends the wait for a datagram that a firewall dropped, while there is time left to say so.
	browserWait = 3 * time.Second
	// packetPrelogin is the type of the first packet, and of those that carry the TLS handshake.
	packetPrelogin = 0x12
)

// dialer holds on to the socket, since the driver's handshake heeds no context.
type dialer struct {
	target  source.Target
	attempt *engine.Attempt
	login   context.Context

	// browsing means that the driver has got no further than asking SQL Server Browser for the port.
	browsing bool
	socket   *socket
	// keep frees the socket from the login's context, and reports whether it is still open.
	keep func() bool
}

// HostName makes this a mssql.HostDialer, which is given the host's name unresolved.
func (d *dialer) HostName() string { return d.target.Host }

// DialContext is called again when a gateway, such as Azure's, redirects the login.
func (d *dialer) DialContext(ctx context.Context, network, address string) (net.Conn, error) {
	d.browsing = network == "udp"
	opened, err := d.attempt.Dial(ctx, network, address)
	if err != nil {
		return nil, err
	}
	hangUp := func() { _ = opened.Close() }
	if d.browsing {
		time.AfterFunc(browserWait, crash.Guard(hangUp))
	}
	d.socket, d.keep = &socket{Conn: opened}, context.AfterFunc(d.login, crash.Guard(hangUp))
	return d.socket, nil
}

// explain sorts the driver's failure to log in.
func (d *dialer) explain(err error) error {
	if refusal, fromServer := errors.AsType[mssql.Error](err); fromServer {
		return refused(d.target, refusal)
	}
	switch {
	case d.browsing:
		return cmp.Or(d.attempt.DialFault(), engine.CannotConnect(fault.LayerNetwork, d.target, err,
			phrase.New("Check the instance's name and that SQL Server Browser answers on UDP port 1434, or give the "+
				"instance's port.")))
	// The driver starts a handshake that we did not ask for only when the server demands it.
	case d.attempt.TLS == nil && d.socket != nil && d.socket.prelogins > 1:
		return d.attempt.PlainTextRefused()
	}
	return d.attempt.BrokeOff(d.login, err)
}

// socket counts the prelogin packets that are sent.
type socket struct {
	net.Conn
	prelogins int
}

func (s *socket) Write(packet []byte) (int, error) {
	if len(packet) > 0 && packet[0] == packetPrelogin {
		s.prelogins++
	}
	return s.Conn.Write(packet)
}
