// Package transport serves operations over MCP on stdio, for the model's door and for the page's.
package transport

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"dsh-dbhub-live/internal/door"
)

// Operation is something that a client can call.
type Operation struct {
	mcp.Tool
	Run Run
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
	// Refuse logs and answers a call that never reached its operation.
	Refuse func(ctx context.Context, caller door.Caller, call Call, err error) Reply
}

// Serve answers until stdin ends or ctx does. It then stops the calls under way and waits for them.
func (s Server) Serve(ctx context.Context) error {
	// A client that has gone must not kill us in mid-write: other queries still need stopping.
	signal.Ignore(syscall.SIGPIPE)
	client := newStdio("dsh-dbhub-live", s.Version, os.Stdin, os.Stdout)
	client.onOversized = func(err error) { s.Refuse(ctx, s.anyClient(), Call{Name: string(mcp.MethodToolsCall)}, err) }
	turns := newTurns()
	for _, operation := range s.Operations {
		client.core.AddTool(operation.Tool, func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			asker := &asker{server: client.core, request: request}
			caller, err := s.callerOf(asker)
			if err == nil {
				err = turns.take(ctx)
			}
			if err != nil {
				return toolResult(s.Refuse(ctx, caller, Call{operation.Name, request.Params.RawArguments}, err)), nil
			}
			defer turns.end()
			return call(ctx, operation, caller, asker), nil
		})
	}
	return client.serve(ctx)
}

func call(ctx context.Context, operation Operation, caller door.Caller, asker *asker) *mcp.CallToolResult {
	if meta := asker.request.Params.Meta; meta != nil && meta.ProgressToken != nil {
		caller.Progress = func(rows int64) {
			_ = asker.server.SendNotificationToClient(ctx, "notifications/progress", map[string]any{"progressToken": meta.ProgressToken, "progress": rows, "message": "rows exported"})
		}
	}
	meta := map[string]any{}
	caller.KeepWarm = func(idle time.Duration) { meta[keepWarmKey] = idle.Seconds() }
	reply := operation.Run(ctx, caller, Call{operation.Name, asker.request.Params.RawArguments})
	if errors.Is(reply.Err, door.ErrAnswerLater) {
		return asker.pending
	}
	maps.Copy(meta, reply.Meta)
	reply.Meta = meta
	return toolResult(reply)
}

func toolResult(reply Reply) *mcp.CallToolResult {
	result := mcp.NewToolResultText(reply.Text)
	result.IsError = reply.Err != nil
	if len(reply.Meta) > 0 {
		result.Meta = &mcp.Meta{AdditionalFields: reply.Meta}
	}
	return result
}
