package mcpserver

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"

	"github.com/mark3labs/mcp-go/mcp"

	"dsh-dbhub-live/internal/fault"
)

const (
	// maxMessageBytes has room for the longest SQL with every character escaped.
	maxMessageBytes = 8 << 20
	maxOutlineBytes = 4 << 10
)

// boundedInput passes on lines up to the limit, and itself refuses longer ones,
// of which the library would hold and parse several copies.
type boundedInput struct {
	in     *bufio.Reader
	out    io.Writer
	unread []byte
	err    error
}

func bounded(in io.Reader, out io.Writer) io.Reader {
	return &boundedInput{in: bufio.NewReaderSize(in, 64<<10), out: out}
}

func (b *boundedInput) Read(into []byte) (int, error) {
	for len(b.unread) == 0 {
		if b.err != nil {
			return 0, b.err
		}
		b.unread, b.err = b.nextLine()
	}
	n := copy(into, b.unread)
	b.unread = b.unread[n:]
	return n, nil
}

// nextLine returns nothing for a line that it has refused.
func (b *boundedInput) nextLine() (line []byte, err error) {
	var oversized *outline
	for more := true; more; more = errors.Is(err, bufio.ErrBufferFull) {
		var part []byte
		part, err = b.in.ReadSlice('\n')
		if line = append(line, part...); oversized == nil && len(line) > maxMessageBytes {
			oversized = &outline{}
		}
		if oversized != nil {
			oversized.add(line)
			line = line[:0]
		}
	}
	if oversized != nil {
		b.refuse(oversized.text)
	}
	return line, err
}

func (b *boundedInput) refuse(outline []byte) {
	var request struct {
		ID     mcp.RequestId
		Method mcp.MCPMethod
	}
	// Without an id, the refusal goes to null, as for any message that cannot be parsed.
	_ = json.Unmarshal(outline, &request)
	text := fault.New(fault.InvalidInput, "the message is longer than the limit of 8 MiB, so nothing was run. Split the work over several calls.").Error()
	var response any = mcp.NewJSONRPCResultResponse(request.ID, mcp.NewToolResultError(text))
	if request.Method == "" {
		request.ID = mcp.RequestId{} // the id of an answer is ours, and may equal one of the client's
	}
	if request.Method != mcp.MethodToolsCall {
		response = mcp.NewJSONRPCError(request.ID, mcp.INVALID_REQUEST, text, nil)
	}
	_ = json.NewEncoder(b.out).Encode(response)
}

// outline is a JSON object with what it nests left empty. That keeps a request's id, which may follow its parameters.
type outline struct {
	text              []byte
	depth             int
	inString, escaped bool
}

func (o *outline) add(part []byte) {
	for _, c := range part {
		before := o.depth
		switch {
		case o.escaped:
			o.escaped = false
		case o.inString:
			o.inString, o.escaped = c != '"', c == '\\'
		case c == '"':
			o.inString = true
		case c == '{', c == '[':
			o.depth++
		case c == '}', c == ']':
			o.depth--
		}
		if min(before, o.depth) <= 1 && len(o.text) < maxOutlineBytes {
			o.text = append(o.text, c)
		}
	}
}
