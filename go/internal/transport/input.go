package transport

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"dsh-dbhub-live/internal/fault"
)

const (
	// maxMessageBytes has room for the longest SQL with every character escaped.
	maxMessageBytes = 8 << 20
	maxOutlineBytes = 4 << 10
)

// nextMessage returns the next line that is neither blank nor refused. The last needs no line end.
func (s *stdio) nextMessage() ([]byte, error) {
	for {
		line, err := s.nextLine()
		if len(bytes.TrimSpace(line)) > 0 {
			return line, nil
		} else if err != nil {
			return nil, err
		}
	}
}

// nextLine refuses a line past the limit, and returns it as empty. The library would hold several copies of it.
func (s *stdio) nextLine() (line []byte, err error) {
	var oversized *outline
	for more := true; more; more = errors.Is(err, bufio.ErrBufferFull) {
		var part []byte
		part, err = s.in.ReadSlice('\n')
		if line = append(line, part...); oversized == nil && len(line) > maxMessageBytes {
			oversized = &outline{}
		}
		if oversized != nil {
			oversized.add(line)
			line = line[:0]
		}
	}
	if oversized != nil {
		s.refuse(oversized.text)
	}
	return line, err
}

func (s *stdio) refuse(outline []byte) {
	var request struct {
		ID     json.RawMessage
		Method string
	}
	_ = json.Unmarshal(outline, &request)
	refusal := fault.New(fault.InvalidInput,
		"the message is longer than the limit of 8 MiB, so nothing was run. Split the work over several calls.")
	switch request.Method {
	case callMethod:
		s.onOversized(refusal)
		s.sendAnswer(request.ID, "result", Reply{Text: refusal.Error(), Err: refusal}.result())
	case "": // the id of an answer is ours, and may equal one of the client's
		s.sendError(nil, jsonrpc.CodeInvalidRequest, refusal.Error())
	default:
		s.sendError(request.ID, jsonrpc.CodeInvalidRequest, refusal.Error())
	}
}

// outline is the top level of a JSON object, with nested objects and arrays left empty. It finds the id of a request
// that is too long to keep, even if the id comes after the parameters.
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
