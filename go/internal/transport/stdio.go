package transport

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"dsh-dbhub-live/internal/crash"
)

// stdio carries messages between one client and the library, which handles the protocol.
//
// The library's own stdio server is as fast (0.35 ms for a warm call, either way), but it puts no limit on a
// message's size, and it has at most 100 calls in hand. We must see 117, to refuse the last with a coded error and
// an audit line, and to stop a waiting call as soon as it is cancelled.
type stdio struct {
	core *server.MCPServer
	in   *bufio.Reader
	out  io.Writer
	// onOversized hears of each call that is too long to be read.
	onOversized func(error)
	// handling is read-locked for each message.
	handling sync.RWMutex
	// awaited holds, by its id, where the answer to each of our requests goes.
	awaited sync.Map
	lastID  atomic.Int64
}

// readOnKey is where a message's context has the function that lets the next message be read.
type readOnKey struct{}

func newStdio(name, version string, in io.Reader, out io.Writer) *stdio {
	hooks := &server.Hooks{}
	hooks.AddOnRequestInitialization(func(ctx context.Context, _, _ any) error {
		ctx.Value(readOnKey{}).(context.CancelFunc)()
		return nil
	})
	core := server.NewMCPServer(name, version, server.WithToolCapabilities(false), server.WithHooks(hooks))
	return &stdio{core: core, in: bufio.NewReaderSize(in, 64<<10), out: out}
}

// serve answers until the input or ctx ends. It then stops the requests under way and waits for them.
func (s *stdio) serve(ctx context.Context) error {
	session := server.NewInProcessSessionWithHandlers("stdio", nil, s, nil)
	if err := s.core.RegisterSession(ctx, session); err != nil {
		return err
	}
	serving, stop := context.WithCancelCause(s.core.WithContext(ctx, session))
	defer s.handling.Lock() // waits for the messages being handled, and lets no other start
	go crash.Guard(func() { stop(s.read(serving)) })()
	for {
		select {
		case notification := <-session.ClientNotifications():
			s.send(notification)
		case <-serving.Done():
			if err := context.Cause(serving); ctx.Err() == nil && !errors.Is(err, io.EOF) {
				return err
			}
			return nil
		}
	}
}

// read handles each message in a goroutine of its own. It reads on when the library has registered the message as a
// request, or is done with it, so that a cancellation cannot overtake its call.
func (s *stdio) read(ctx context.Context) error {
	for ctx.Err() == nil {
		message, err := s.nextMessage()
		if err != nil {
			return err
		}
		taken, readOn := context.WithCancel(ctx)
		go crash.Guard(func() {
			s.handle(context.WithValue(ctx, readOnKey{}, readOn), message)
			readOn()
		})()
		<-taken.Done()
	}
	return nil
}

func (s *stdio) handle(ctx context.Context, message []byte) {
	s.handling.RLock()
	defer s.handling.RUnlock()
	if response := s.core.HandleMessage(ctx, message); response != nil {
		s.send(response)
		return
	}
	var answer response
	if json.Unmarshal(message, &answer) == nil && answer.Method == "" {
		if replies, awaited := s.awaited.LoadAndDelete(answer.ID.String()); awaited {
			replies.(chan response) <- answer
		}
	}
}

// response is a client's answer to a request of ours, unless it has a method.
type response struct {
	// ID takes a number in quotes too, as some clients send it back.
	ID     json.Number
	Method string
	Result json.RawMessage
	Error  any
}

// Elicit implements server.ElicitationHandler.
func (s *stdio) Elicit(ctx context.Context, request mcp.ElicitationRequest) (*mcp.ElicitationResult, error) {
	if mcp.IsModernProtocol(server.RequestProtocolVersion(ctx)) {
		return nil, errors.New("this protocol has no requests from the server")
	}
	id, replies := s.lastID.Add(1), make(chan response, 1)
	s.awaited.Store(fmt.Sprint(id), replies)
	defer s.awaited.Delete(fmt.Sprint(id))
	s.send(mcp.JSONRPCRequest{
		JSONRPC: mcp.JSONRPC_VERSION, ID: mcp.NewRequestId(id),
		Request: mcp.Request{Method: string(mcp.MethodElicitationCreate)}, Params: request.Params,
	})
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case answer := <-replies:
		if answer.Error != nil {
			return nil, errors.New("the client could not ask")
		}
		var result mcp.ElicitationResult
		return &result, json.Unmarshal(answer.Result, &result)
	}
}

// send ignores a client that has gone, which the end of the input reports.
func (s *stdio) send(message any) { _ = json.NewEncoder(s.out).Encode(message) }
