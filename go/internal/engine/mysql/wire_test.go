package mysql

import (
	"bufio"
	"bytes"
	"net"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
)

// fakeSocket keeps what is sent to it.
type fakeSocket struct {
	net.Conn
	sent   bytes.Buffer
	closed bool
}

func (s *fakeSocket) Write(data []byte) (int, error) { return s.sent.Write(data) }

func (s *fakeSocket) Close() error {
	s.closed = true
	return nil
}

// replaying returns a session whose server sends these bytes and hangs up.
func replaying(stream string) (*conn, *fakeSocket) {
	socket := &fakeSocket{}
	incoming := bufio.NewReader(strings.NewReader(stream))
	return &conn{wire: &wire{socket: socket, incoming: incoming}, rawSocket: socket}, socket
}

// framed puts a header before each payload: three bytes of length, and a sequence number.
func framed(payloads ...string) string {
	var stream strings.Builder
	for i, payload := range payloads {
		stream.Write([]byte{byte(len(payload)), byte(len(payload) >> 8), byte(len(payload) >> 16), byte(i + 1)})
		stream.WriteString(payload)
	}
	return stream.String()
}

func TestLengthEncodedIntegers(t *testing.T) {
	t.Parallel()
	for encoded, want := range map[string]uint64{
		"\x00": 0, "\xfa": 250, "\xfc\xfb\x00": 251, "\xfc\xff\xff": 65535, "\xfd\x00\x00\x01": 65536,
		"\xfe\x00\x00\x00\x01\x00\x00\x00\x00": 1 << 24, "\xfe\xff\xff\xff\xff\xff\xff\xff\xff": 1<<64 - 1,
	} {
		p := packet(encoded + "rest")
		assert.Equal(t, p.length(), want)
		assert.Equal(t, string(p), "rest")
	}
}

// The length 251 needs a longer form, since that byte alone stands for NULL.
func TestLengthEncodedStrings(t *testing.T) {
	t.Parallel()
	for length, prefix := range map[int]string{0: "\x00", 250: "\xfa", 251: "\xfe\xfb\x00\x00\x00\x00\x00\x00\x00"} {
		text := strings.Repeat("x", length)
		assert.Equal(t, string(appendText(nil, text)), prefix+text)
	}
}

func TestAFullPacketIsFollowedByAnother(t *testing.T) {
	t.Parallel()
	full := "\x03" + strings.Repeat("x", 0xFFFFFE)
	for rest, lastPacket := range map[string]string{"": "\x00\x00\x00\x01", "yz": "\x02\x00\x00\x01yz"} {
		stream := "\xff\xff\xff\x00" + full + lastPacket
		c, socket := replaying(stream + framed("next"))
		c.command(comQuery, []byte(full[1:]+rest))
		assert.Assert(t, socket.sent.String() == stream, "sent, with %q over", rest)

		for _, want := range []string{full + rest, "next"} {
			got, err := c.receive()
			assert.NilError(t, err)
			assert.Assert(t, string(got) == want, "received, with %q over", rest)
		}
	}
}

func TestAHugeFirstCellDoesNotEndTheRows(t *testing.T) {
	t.Parallel()
	row := make(packet, 0xFFFFFF)
	row[0] = 0xFE
	assert.Assert(t, !row.endsRows())
	assert.Assert(t, packet(endOfRows).endsRows())
}
