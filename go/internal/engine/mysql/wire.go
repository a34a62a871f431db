package mysql

import (
	"bufio"
	"bytes"
	"database/sql/driver"
	"encoding/binary"
	"io"
	"net"
	"reflect"
	"slices"
	"unsafe"

	"github.com/go-sql-driver/mysql"

	"dsh-dbhub-live/internal/engine"
)

// The driver logs in, and from then on we exchange the packets ourselves. Its own commands drop what an exact answer
// needs: the server's text of a number, the count of warnings and the state of the transaction. Nor can it reset a
// session. Without those we would have to ask between the user's statements, and they can tell.

const (
	maxPayload = 1<<24 - 1

	okPacket   = 0x00
	filePacket = 0xFB
	eofPacket  = 0xFE
	errPacket  = 0xFF
	nullCell   = 0xFB
)

var errMalformed = engine.Cause("the server sent a malformed packet")

// wire carries the packets of a session that has logged in.
type wire struct {
	socket   net.Conn
	incoming *bufio.Reader
	// queued holds the packets that go out with the next command.
	queued []byte
	// What the driver agreed on with the server.
	omitsEOF, cachesColumns bool
}

// takeOver reads three private fields of the driver, whose version go.mod pins. Every test of this engine depends on
// them.
func takeOver(loggedIn driver.Conn) *wire {
	const deprecateEOF, cacheMetadata = 1 << 24, 1 << 4
	fields := reflect.ValueOf(loggedIn).Elem()
	socket := *(*net.Conn)(unsafe.Pointer(fields.FieldByName("netConn").UnsafeAddr()))
	return &wire{
		socket:        socket,
		incoming:      bufio.NewReaderSize(socket, 32<<10),
		omitsEOF:      fields.FieldByName("capabilities").Uint()&deprecateEOF != 0,
		cachesColumns: fields.FieldByName("extCapabilities").Uint()&cacheMetadata != 0,
	}
}

// command starts an exchange. A failure to send shows in the next receive, perhaps with the server's reason.
func (w *wire) command(code byte, arguments []byte) {
	payload := append([]byte{code}, arguments...)
	for sequence, length := uint32(0), maxPayload; length == maxPayload; sequence++ {
		length = min(len(payload), maxPayload)
		header := binary.LittleEndian.AppendUint32(nil, uint32(length)|sequence<<24)
		_, _ = w.socket.Write(slices.Concat(w.queued, header, payload[:length]))
		payload, w.queued = payload[length:], nil
	}
}

// queue takes a command that fits in one packet.
func (w *wire) queue(code byte, arguments string) {
	w.queued = append(append(binary.LittleEndian.AppendUint32(w.queued, uint32(1+len(arguments))), code), arguments...)
}

func (w *wire) flush() {
	if w.queued != nil {
		_, _ = w.socket.Write(w.queued)
		w.queued = nil
	}
}

// receive returns the next packet, which is valid until the next call, or the error that it holds.
func (w *wire) receive() (packet, error) {
	payload, err := w.nextPayload()
	if len(payload) == maxPayload {
		parts := [][]byte{payload}
		for err == nil && len(payload) == maxPayload {
			payload, err = w.nextPayload()
			parts = append(parts, payload)
		}
		payload = slices.Concat(parts...)
	}
	switch {
	case err != nil:
		return nil, err
	case len(payload) == 0:
		return nil, errMalformed
	case payload[0] == errPacket:
		return nil, serverError(payload[1:])
	}
	return payload, nil
}

func (w *wire) nextPayload() ([]byte, error) {
	header, err := w.take(4)
	if err != nil {
		return nil, err
	}
	return w.take(int(binary.LittleEndian.Uint32(header) & maxPayload))
}

func (w *wire) take(length int) ([]byte, error) {
	if length > w.incoming.Size() {
		data := make([]byte, length)
		_, err := io.ReadFull(w.incoming, data)
		return data, err
	}
	data, err := w.incoming.Peek(length)
	_, _ = w.incoming.Discard(len(data))
	return data, err
}

func serverError(p packet) error {
	answer := &mysql.MySQLError{Number: uint16(p.integer(2))}
	if bytes.HasPrefix(p, []byte("#")) {
		copy(answer.SQLState[:], p.bytes(6)[1:])
	}
	answer.Message = string(p)
	return answer
}

// packet is what is left to read of a payload. Reading past its end panics, and exchange makes that errMalformed.
type packet []byte

func (p *packet) bytes(length int) []byte {
	if length < 0 || length > len(*p) {
		panic(errMalformed)
	}
	data := (*p)[:length]
	*p = (*p)[length:]
	return data
}

func (p *packet) integer(size int) uint64 {
	var padded [8]byte
	copy(padded[:], p.bytes(size))
	return binary.LittleEndian.Uint64(padded[:])
}

// length reads an integer whose first byte gives its size.
func (p *packet) length() uint64 {
	switch first := p.bytes(1)[0]; first {
	case 0xFC:
		return p.integer(2)
	case 0xFD:
		return p.integer(3)
	case 0xFE:
		return p.integer(8)
	default:
		return uint64(first)
	}
}

func (p *packet) text() []byte { return p.bytes(int(p.length())) }

// endsRows tells the end of a result from a row whose first cell is so long that it starts with the same byte.
func (p packet) endsRows() bool { return p[0] == eofPacket && len(p) < maxPayload }

func appendText(out []byte, text string) []byte {
	if len(text) < nullCell {
		return append(append(out, byte(len(text))), text...)
	}
	return append(binary.LittleEndian.AppendUint64(append(out, 0xFE), uint64(len(text))), text...)
}
