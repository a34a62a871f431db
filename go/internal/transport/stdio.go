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
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// reliefAfter is how long a request may keep the next message from being read, unless that is waiting already.
const reliefAfter = time.Millisecond

// stdio carries messages between one client and the library. The library's own transport
// has no limit on a message, and its hand-overs between goroutines take as long as a quick query.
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

// onStartKey is where a message's context has what to do once it turns out to be a request.
type onStartKey struct{}

func newStdio(name, version string, in io.Reader, out io.Writer) *stdio {
	hooks := &server.Hooks{}
	hooks.AddOnRequestInitialization(func(ctx context.Context, _, _ any) error {
		ctx.Value(onStartKey{}).(func())()
		return nil
	})
	core := server.NewMCPServer(name, version, server.WithToolCapabilities(false), server.WithRecovery(), server.WithHooks(hooks))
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
	go s.read(serving, stop)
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

// read handles one message after another, until one takes so long that another goroutine reads on.
func (s *stdio) read(ctx context.Context, stop context.CancelCauseFunc) {
	for ctx.Err() == nil {
		message, err := s.nextMessage()
		if err != nil {
			stop(err)
			return
		}
		var relief *time.Timer
		patience := reliefAfter
		if s.in.Buffered() > 0 {
			patience = 0
		}
		// The timer starts only when the library knows the request, so that no cancellation can overtake it.
		onStart := func() { relief = time.AfterFunc(patience, func() { s.read(ctx, stop) }) }
		s.handle(context.WithValue(ctx, onStartKey{}, onStart), message)
		if relief != nil && !relief.Stop() {
			return
		}
	}
}

func (s *stdio) handle(ctx context.Context, message []byte) {
	s.handling.RLock()
	defer s.handling.RUnlock()
	if response := s.core.HandleMessage(ctx, message); response != nil {
		s.send(response)
		return
	}
	var answer reply
	if json.Unmarshal(message, &answer) == nil && answer.Method == "" {
		if replies, awaited := s.awaited.LoadAndDelete(answer.ID.String()); awaited {
			replies.(chan reply) <- answer
		}
	}
}

// reply is a client's answer to a request of ours, unless it has a method.
type reply struct {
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
	id, replies := s.lastID.Add(1), make(chan reply, 1)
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
