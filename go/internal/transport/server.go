// Package transport serves operations over MCP on stdio, for the model's door and for the page's.
package transport

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"maps"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"dsh-dbhub-live/internal/crash"
	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/fault"
)

const callMethod = "tools/call"

// Operation is something that a client can call. Only its name and Run are required.
type Operation struct {
	Name, Description string
	InputSchema       json.RawMessage
	Annotations       *mcp.ToolAnnotations
	Run               Run `json:"-"`
}

func (o Operation) tool() *mcp.Tool {
	if o.InputSchema == nil {
		o.InputSchema = json.RawMessage(`{"type":"object"}`)
	}
	return &mcp.Tool{Name: o.Name, Description: o.Description, InputSchema: o.InputSchema, Annotations: o.Annotations}
}

// Run answers a call.
type Run func(context.Context, door.Caller, Call) Reply

// Call is what a client asks for.
type Call struct {
	Name      string
	Arguments json.RawMessage
}

// Reply is an answer, as its door has worded it.
type Reply struct {
	Text string
	// Err is the failure that Text reports, if any.
	Err error
	// Meta goes into the result's _meta, which is for the client and not for the model.
	Meta map[string]any
}

// Server serves a fixed list of operations.
type Server struct {
	Operations []Operation
	// Workspace is that of a client that names none.
	Workspace, Version string
	// Refuse logs and answers a call that never reached its operation, or that a panic ended.
	Refuse func(ctx context.Context, caller door.Caller, call Call, err error) Reply
}

// Serve answers until stdin ends or ctx does. It then stops the calls under way and waits for them.
func (s Server) Serve(ctx context.Context) error {
	// A client that has gone must not kill us in mid-write: other queries still need stopping.
	signal.Ignore(syscall.SIGPIPE)
	client := newStdio(os.Stdin, os.Stdout)
	client.onOversized = func(err error) { s.Refuse(ctx, s.anyClient(), Call{Name: callMethod}, err) }
	core := mcp.NewServer(&mcp.Implementation{Name: "dsh-dbhub-live", Version: s.Version},
		&mcp.ServerOptions{Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}})
	queue := newQueue()
	var lastCall atomic.Int64
	for _, operation := range s.Operations {
		handler := func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			number, started := lastCall.Add(1), time.Now()
			slog.Debug("call started", "call", number, "operation", operation.Name)
			asker := &asker{request: request}
			reply := s.answer(ctx, operation, asker, queue)
			slog.Debug("call ended", "call", number, "operation", operation.Name, "code", reply.code(),
				"duration", time.Since(started))
			if errors.Is(reply.Err, door.ErrAnswerLater) {
				return asker.pending, nil
			}
			return reply.result(), nil
		}
		core.AddTool(operation.tool(), handler)
	}
	return client.serve(ctx, core)
}

// answer runs an operation when its turn has come.
func (s Server) answer(ctx context.Context, operation Operation, asker *asker, queue *queue) (reply Reply) {
	caller, call := s.anyClient(), Call{operation.Name, asker.request.Params.Arguments}
	var panicked error
	defer func() {
		if panicked != nil || crash.Interrupted(ctx, reply.Err) {
			// Without the arguments, since reading them may be what panicked.
			reply = s.Refuse(ctx, caller, Call{Name: call.Name}, crash.Err)
		}
	}()
	defer crash.Recover(&panicked)

	caller, err := s.callerOf(asker)
	if err == nil {
		err = queue.enter(ctx)
	}
	if err != nil {
		return s.Refuse(ctx, caller, call, err)
	}
	defer queue.leave()

	if token := asker.request.Params.GetProgressToken(); token != nil {
		meter := newMeter(token, func(p *mcp.ProgressNotificationParams) {
			_ = asker.request.Session.NotifyProgress(ctx, p)
		})
		defer meter.Stop() // no notification may follow the reply
		caller.Progress = meter.Count
	}
	meta := map[string]any{}
	caller.KeepWarm = func(idle time.Duration) { meta[keepWarmKey] = idle.Seconds() }
	reply = operation.Run(ctx, caller, call)
	maps.Copy(meta, reply.Meta)
	reply.Meta = meta
	return reply
}

// code is how the call ended, for the diagnostic log.
func (r Reply) code() string {
	switch {
	case r.Err == nil:
		return "ok"
	case errors.Is(r.Err, door.ErrAnswerLater):
		return "asked"
	}
	return string(fault.From(r.Err).Code)
}

func (r Reply) result() *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: r.Text}}, IsError: r.Err != nil, Meta: r.Meta}
}
