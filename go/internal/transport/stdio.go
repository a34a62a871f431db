package transport

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// stdio carries messages between one client and the library, which handles the protocol.
//
// The library's own stdio transport ends the session at a line that is too long or is not JSON. It also drops the
// answers of the calls that are under way when the input ends, and those say what was committed.
type stdio struct {
	in  *bufio.Reader
	out io.Writer
	// onOversized hears of each call that is too long to be read.
	onOversized func(error)

	serving context.Context
	stop    context.CancelCauseFunc
	// unanswered holds, by each request's id, the function that lets the next message be read.
	unanswered sync.Map
	// handling is read-locked for each of them.
	handling sync.RWMutex
	// lastRequest is done once the last request that was read has begun.
	lastRequest context.Context
}

func newStdio(in io.Reader, out io.Writer) *stdio {
	return &stdio{in: bufio.NewReaderSize(in, 64<<10), out: out}
}

// serve answers until the input or ctx ends. It then stops the requests under way and waits for their answers.
func (s *stdio) serve(ctx context.Context, core *mcp.Server) error {
	s.serving, s.stop = context.WithCancelCause(ctx)
	core.AddReceivingMiddleware(s.begin)
	if _, err := core.Connect(ctx, s, nil); err != nil {
		return err
	}
	<-s.serving.Done()
	s.handling.Lock() // never released, so that no other request starts
	if err := context.Cause(s.serving); ctx.Err() == nil && !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

// begin lets the reading go on, and makes the request stop when the serving does.
func (s *stdio) begin(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		if readOn, ok := s.unanswered.Load(request.GetID()); ok {
			readOn.(context.CancelFunc)()
		}
		ctx, cancel := context.WithCancelCause(ctx)
		defer cancel(nil)
		defer context.AfterFunc(s.serving, func() { cancel(context.Cause(s.serving)) })()
		return next(ctx, method, request)
	}
}

// Read implements mcp.Connection. It first waits for the last request to begin: one that was cancelled before then
// would end without a coded error or an audit line.
func (s *stdio) Read(context.Context) (jsonrpc.Message, error) {
	if s.lastRequest != nil {
		<-s.lastRequest.Done()
	}
	for {
		line, err := s.nextMessage()
		if err != nil {
			s.stop(err)
			select {} // were the library to hear of the end, it would send no more answers
		}
		message, _ := jsonrpc.DecodeMessage(line)
		switch message := message.(type) {
		case *jsonrpc.Response:
			return withNumericID(message), nil
		case *jsonrpc.Request:
			if !message.IsCall() || s.admit(message.ID) {
				return message, nil
			}
			s.sendError(nil, jsonrpc.CodeInvalidRequest, "a request with this id is under way")
		default:
			s.sendError(nil, jsonrpc.CodeParseError, "the line is not a JSON-RPC message")
		}
	}
}

// admit notes a request, unless its id is in use.
func (s *stdio) admit(id jsonrpc.ID) bool {
	begun, readOn := context.WithCancel(context.Background())
	if _, isInUse := s.unanswered.LoadOrStore(id, readOn); isInUse {
		readOn()
		return false
	}
	s.lastRequest = begun
	s.handling.RLock()
	return true
}

// withNumericID mends the answer of a client that sends our number back in quotes, as some do.
func withNumericID(answer *jsonrpc.Response) *jsonrpc.Response {
	text, _ := answer.ID.Raw().(string)
	if number, err := strconv.Atoi(text); err == nil {
		answer.ID, _ = jsonrpc.MakeID(float64(number))
	}
	return answer
}

// Write implements mcp.Connection. It ignores a client that has gone, which the end of the input reports.
func (s *stdio) Write(_ context.Context, message jsonrpc.Message) error {
	answer, isAnswer := message.(*jsonrpc.Response)
	if isAnswer {
		if readOn, ok := s.unanswered.LoadAndDelete(answer.ID); ok {
			defer s.handling.RUnlock()
			readOn.(context.CancelFunc)()
		}
	}
	if isAnswer && answer.Error == nil {
		// The result is JSON already. The library would scan it once more, which takes 5% of a call for a page of rows.
		id, err := json.Marshal(answer.ID.Raw())
		_, _ = fmt.Fprintf(s.out, `{"jsonrpc":"2.0","id":%s,"result":%s}`+"\n", id, []byte(answer.Result))
		return err
	}
	line, err := jsonrpc.EncodeMessage(message)
	if err == nil {
		_, _ = s.out.Write(append(line, '\n'))
	}
	return err
}

// sendError answers what never reached the library. An id that could not be read goes back as null.
func (s *stdio) sendError(id json.RawMessage, code int64, text string) {
	s.sendAnswer(id, "error", jsonrpc.Error{Code: code, Message: text})
}

func (s *stdio) sendAnswer(id json.RawMessage, member string, value any) {
	_ = json.NewEncoder(s.out).Encode(map[string]any{"jsonrpc": "2.0", "id": id, member: value})
}

// Connect implements mcp.Transport.
func (s *stdio) Connect(context.Context) (mcp.Connection, error) { return s, nil }

// Close implements mcp.Connection. The streams are the process's own, and stay open.
func (s *stdio) Close() error { return nil }

// SessionID implements mcp.Connection.
func (s *stdio) SessionID() string { return "" }
