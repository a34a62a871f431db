package mysql

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"net"
	"slices"
	"strconv"
	"strings"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
)

// A server reads one command at a time from its socket, so ours can travel with the next without waiting for their
// answers. The protocol does not promise that, and some proxies drop a session that does it.

// mostQueued keeps what is sent ahead within a socket's buffer, or else both ends could wait to write.
const mostQueued = 16 << 10

// awaited is a command of ours whose answer has not been read.
type awaited struct {
	sink engine.Sink
	// then gets its error, and returns that if the session cannot go on.
	then func(error) error
}

// mustWork is an awaited's then for a command that has worked on this session before.
func mustWork(err error) error { return err }

// ahead queues a command for the next flight. Where nothing may be sent ahead, it runs the command at once.
func (c *conn) ahead(code byte, arguments string, sink engine.Sink, then func(error) error) error {
	c.queue(code, arguments)
	if c.awaited = append(c.awaited, awaited{sink, then}); c.pipelines && len(c.queued) < mostQueued {
		return nil
	}
	return c.catchUp()
}

func (c *conn) execAhead(sql string) error { return c.ahead(comQuery, sql, &engine.Table{}, mustWork) }

// catchUp sends what is queued, and reads every answer that is awaited.
func (c *conn) catchUp() (failure error) {
	c.flush()
	all := c.awaited
	c.awaited = nil
	for _, a := range all {
		err := c.exchange(func() error {
			_, err := c.results(request{sink: a.sink}, nil)
			return err
		})
		if fault.Is(err, fault.SourceUnreachable) {
			return err
		}
		failure = cmp.Or(failure, a.then(err))
	}
	return failure
}

// command starts an exchange, behind the commands that are queued. If one of those fails, the session is dropped, so
// that no answer is taken from a session that is not as we set it up.
func (c *conn) command(code byte, arguments []byte) {
	var err error
	if len(arguments) > mostQueued {
		err = c.catchUp()
	}
	if err == nil {
		c.wire.command(code, arguments)
		err = c.catchUp()
	}
	if err != nil {
		c.abandon()
		c.incoming.Reset(failedReader{err})
	}
}

type failedReader struct{ cause error }

func (r failedReader) Read([]byte) (int, error) {
	if fault.Is(r.cause, fault.SourceUnreachable) {
		return 0, r.cause
	}
	return 0, engine.Cause("%s", fault.From(r.cause).Text.WithoutFullStop())
}

// greetedSocket keeps the number that the other end gives the session as it greets.
type greetedSocket struct {
	net.Conn
	hasRead bool
	id      *string
}

func (s *greetedSocket) Read(into []byte) (int, error) {
	n, err := s.Conn.Read(into)
	if header := 5; !s.hasRead && n > header {
		if _, rest, _ := bytes.Cut(into[header:n], []byte{0}); len(rest) >= 4 { // past the version
			*s.id = strconv.FormatUint(uint64(binary.LittleEndian.Uint32(rest)), 10)
		}
		s.hasRead = true
	}
	return n, err
}

// takesPipelines holds for MySQL and MariaDB themselves, from the versions on that can reset a session. A proxy that
// reads the packets greets with a number of its own. Aurora has one built in, and calls its folder oscar.
func (c *conn) takesPipelines(product string, major, minor int) bool {
	isOther := func(name string) bool { return strings.Contains(product, name) }
	isRecent := major > 5 && !c.isMariaDB() || major == 5 && minor == 7 || major > 10 || major == 10 && minor >= 3
	return c.greetedID == c.id && isRecent && !c.isUnguarded &&
		!slices.ContainsFunc([]string{"oscar", "aurora", "oceanbase", "vitess", "polardb"}, isOther)
}
