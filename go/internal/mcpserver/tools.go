package mcpserver

import (
	"context"
	_ "embed"
	"encoding/json"

	"github.com/mark3labs/mcp-go/mcp"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/hub"
)

// The shim registers the same file with DSH.
//
//go:embed tools.json
var toolsJSON []byte

// Tools returns the model's four tools, none of which can loosen access.
func Tools(h *hub.Hub) ([]Operation, error) {
	var definitions []struct {
		Name, Description string
		InputSchema       json.RawMessage
		Annotations       mcp.ToolAnnotation
	}
	err := json.Unmarshal(toolsJSON, &definitions)
	tools := make([]Operation, len(definitions))
	for i, definition := range definitions {
		tool := &tools[i]
		tool.Tool = mcp.NewToolWithRawSchema(definition.Name, definition.Description, definition.InputSchema)
		tool.Annotations = definition.Annotations
		switch tool.Name {
		case "dbhub_configure":
			takesArguments(tool, h, h.Configure)
		case "dbhub_execute_sql":
			takesArguments(tool, h, h.Execute)
		case "dbhub_search_objects":
			takesArguments(tool, h, h.Search)
		case "dbhub_list_sources":
			tool.Run = func(ctx context.Context, caller hub.Caller, _ json.RawMessage) (string, error) {
				return h.List(ctx, caller)
			}
		}
	}
	return tools, err
}

func takesArguments[A any](tool *Operation, h *hub.Hub, use func(context.Context, hub.Caller, A) (string, error)) {
	run := func(ctx context.Context, caller hub.Caller, raw json.RawMessage) (string, error) {
		var arguments A
		err := Decode(raw, &arguments)
		if query, isQuery := any(arguments).(hub.Query); err == nil && isQuery && caller.Origin == originDSH {
			err = checkNotRounded(query.Params)
		}
		if err != nil {
			h.Reject(ctx, caller, tool.Name, hub.Query{}, err)
			return "", err
		}
		return use(ctx, caller, arguments)
	}
	tool.Run = func(ctx context.Context, caller hub.Caller, raw json.RawMessage) (string, error) {
		var notes string
		caller.Note = func(sentence string) { notes += "\nnote: " + sentence }
		text, err := run(ctx, caller, raw)
		if err != nil && notes != "" {
			failure := *fault.From(err)
			failure.Message += notes
			return "", &failure
		}
		return text + notes, err
	}
}
