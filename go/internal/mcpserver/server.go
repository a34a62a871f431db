// Package mcpserver is the model's door: four tools over MCP on stdio.
package mcpserver

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"io"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/hub"
)

// The shim registers the same file with DSH.
//
//go:embed tools.json
var toolsJSON []byte

// maxConcurrentCalls is high enough that slow queries do not hold up a quick one.
const maxConcurrentCalls = 16

type door struct {
	hub       *hub.Hub
	mcp       *server.MCPServer
	workspace string
}

// Serve answers until in ends or ctx does. It then stops the calls under way and waits for them.
func Serve(ctx context.Context, h *hub.Hub, workspace, version string, in io.Reader, out io.Writer) error {
	d := door{hub: h, workspace: workspace, mcp: server.NewMCPServer("dsh-dbhub-live", version, server.WithToolCapabilities(false))}
	var definitions []struct {
		Name, Description string
		InputSchema       json.RawMessage
		Annotations       mcp.ToolAnnotation
	}
	if err := json.Unmarshal(toolsJSON, &definitions); err != nil {
		return err
	}
	for _, definition := range definitions {
		tool := mcp.NewToolWithRawSchema(definition.Name, definition.Description, definition.InputSchema)
		tool.Annotations = definition.Annotations
		d.mcp.AddTool(tool, d.handle)
	}
	stdio := server.NewStdioServer(d.mcp)
	server.WithWorkerPoolSize(maxConcurrentCalls)(stdio)
	if err := stdio.Listen(ctx, in, out); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

func (d door) handle(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	asker := &asker{server: d.mcp, request: request}
	caller, err := d.callerOf(asker)
	var text string
	if err == nil {
		text, err = d.call(ctx, caller, request)
	}
	switch {
	case errors.Is(err, hub.ErrAnswerLater):
		return asker.pending, nil
	case err != nil:
		return mcp.NewToolResultError(fault.From(err).Error()), nil
	}
	return mcp.NewToolResultText(text), nil
}

func (d door) call(ctx context.Context, caller hub.Caller, request mcp.CallToolRequest) (string, error) {
	switch request.Params.Name {
	case "dbhub_configure":
		return withArguments(ctx, d.hub, caller, request, d.hub.Configure)
	case "dbhub_execute_sql":
		return withArguments(ctx, d.hub, caller, request, d.hub.Execute)
	case "dbhub_search_objects":
		return withArguments(ctx, d.hub, caller, request, d.hub.Search)
	default:
		return d.hub.List(ctx, caller)
	}
}

func withArguments[A any](ctx context.Context, h *hub.Hub, caller hub.Caller, request mcp.CallToolRequest,
	use func(context.Context, hub.Caller, A) (string, error),
) (string, error) {
	var arguments A
	err := decode(request.Params.RawArguments, &arguments)
	if query, isQuery := any(arguments).(hub.Query); err == nil && isQuery && caller.Origin == originDSH {
		err = checkNotRounded(query.Params)
	}
	if err != nil {
		h.Reject(caller, request.Params.Name, err)
		return "", err
	}
	return use(ctx, caller, arguments)
}
