// Package mcpserver serves operations over MCP on stdio. Tools is the model's door.
package mcpserver

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/hub"
)

// maxConcurrentCalls is high enough that slow queries do not hold up a quick one.
const maxConcurrentCalls = 16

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
}

// Serve answers until in ends or ctx does. It then stops the calls under way and waits for them.
// Out must keep concurrent writes apart, as a file does.
func (s Server) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	core := server.NewMCPServer("dsh-dbhub-live", s.Version, server.WithToolCapabilities(false))
	for _, operation := range s.Operations {
		core.AddTool(operation.Tool, func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return s.call(ctx, operation, &asker{server: core, request: request}), nil
		})
	}
	stdio := server.NewStdioServer(core)
	server.WithWorkerPoolSize(maxConcurrentCalls)(stdio)
	if err := stdio.Listen(ctx, bounded(in, out), out); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

func (s Server) call(ctx context.Context, operation Operation, asker *asker) *mcp.CallToolResult {
	caller, err := s.callerOf(asker)
	if meta := asker.request.Params.Meta; meta != nil && meta.ProgressToken != nil {
		caller.Progress = func(rows int64) {
			_ = asker.server.SendNotificationToClient(ctx, "notifications/progress", map[string]any{"progressToken": meta.ProgressToken, "progress": rows, "message": "rows exported"})
		}
	}
	var text string
	var meta *mcp.Meta
	caller.KeepWarm = func(idle time.Duration) {
		meta = &mcp.Meta{AdditionalFields: map[string]any{keepWarmKey: idle.Seconds()}}
	}
	if err == nil {
		text, err = operation.Run(ctx, caller, asker.request.Params.RawArguments)
	}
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
