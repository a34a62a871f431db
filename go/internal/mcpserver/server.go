// Package mcpserver serves operations over MCP on stdio. Tools is the model's door.
package mcpserver

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/hub"
)

// Operation is something that a client can call.
type Operation struct {
	mcp.Tool
	Run func(ctx context.Context, caller hub.Caller, arguments json.RawMessage) (string, error)
}

// Server serves a fixed list of operations.
type Server struct {
	Operations []Operation
	// Workspace is that of a client that names none.
	Workspace, Version string
	// Reject logs a call that never reached its operation.
	Reject func(ctx context.Context, caller hub.Caller, operation string, query hub.Query, err error)
}

// Serve answers until in ends or ctx does. It then stops the calls under way and waits for them.
// Out must keep concurrent writes apart, as a file does.
func (s Server) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	client := newStdio("dsh-dbhub-live", s.Version, in, out)
	client.onOversized = func(err error) { s.Reject(ctx, s.anyClient(), string(mcp.MethodToolsCall), hub.Query{}, err) }
	turns := newTurns()
	for _, operation := range s.Operations {
		client.core.AddTool(operation.Tool, func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			asker := &asker{server: client.core, request: request}
			caller, err := s.callerOf(asker)
			if err == nil {
				err = turns.take(ctx)
			}
			if err != nil {
				var query hub.Query
				_ = json.Unmarshal(request.Params.RawArguments, &query) // whatever can be read of it is logged
				s.Reject(ctx, caller, operation.Name, query, err)
				return mcp.NewToolResultError(fault.From(err).Error()), nil
			}
			defer turns.end()
			return call(ctx, operation, caller, asker), nil
		})
	}
	return client.serve(ctx)
}

func call(ctx context.Context, operation Operation, caller hub.Caller, asker *asker) *mcp.CallToolResult {
	if meta := asker.request.Params.Meta; meta != nil && meta.ProgressToken != nil {
		caller.Progress = func(rows int64) {
			_ = asker.server.SendNotificationToClient(ctx, "notifications/progress", map[string]any{"progressToken": meta.ProgressToken, "progress": rows, "message": "rows exported"})
		}
	}
	var meta *mcp.Meta
	caller.KeepWarm = func(idle time.Duration) {
		meta = &mcp.Meta{AdditionalFields: map[string]any{keepWarmKey: idle.Seconds()}}
	}
	text, err := operation.Run(ctx, caller, asker.request.Params.RawArguments)
	result := mcp.NewToolResultText(text)
	switch {
	case errors.Is(err, hub.ErrAnswerLater):
		return asker.pending
	case err != nil:
		result = mcp.NewToolResultError(fault.From(err).Error())
	}
	result.Meta = meta
	return result
}
