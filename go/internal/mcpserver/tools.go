// Package mcpserver is the model's door: the four tools, none of which can loosen access.
package mcpserver

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"

	"github.com/mark3labs/mcp-go/mcp"

	"dsh-dbhub-live/internal/app"
	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/inspect"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/query"
	"dsh-dbhub-live/internal/registry"
	"dsh-dbhub-live/internal/render"
	"dsh-dbhub-live/internal/setup"
	"dsh-dbhub-live/internal/transport"
	"dsh-dbhub-live/internal/words"
)

// The shim registers the same file with DSH.
//
//go:embed tools.json
var toolsJSON []byte

// Serve answers an MCP client on stdio. The workspace is that of a client that names none.
func Serve(ctx context.Context, a *app.App, workspace string) error {
	var definitions []struct {
		Name, Description string
		InputSchema       json.RawMessage
		Annotations       mcp.ToolAnnotation
	}
	if err := json.Unmarshal(toolsJSON, &definitions); err != nil {
		return err
	}
	t := tools{a}
	runs := map[string]transport.Run{
		"dbhub_list_sources":   t.listSources,
		"dbhub_configure":      t.configure,
		"dbhub_execute_sql":    t.executeSQL,
		"dbhub_search_objects": t.searchObjects,
	}
	server := transport.Server{Workspace: workspace, Version: a.Version, Refuse: t.refuse}
	for _, definition := range definitions {
		tool := mcp.NewToolWithRawSchema(definition.Name, definition.Description, definition.InputSchema)
		tool.Annotations = definition.Annotations
		server.Operations = append(server.Operations, transport.Operation{Tool: tool, Run: withNotes(runs[tool.Name])})
	}
	return server.Serve(ctx)
}

type tools struct{ *app.App }

func (t tools) listSources(ctx context.Context, caller door.Caller, _ transport.Call) transport.Reply {
	snapshot, err := t.Registry.Snapshot(ctx, caller)
	if err == nil {
		err = snapshot.CheckEnabled()
	}
	if err != nil {
		return failed(err)
	}
	return transport.Reply{Text: list(snapshot, caller.Workspace)}
}

func (t tools) configure(ctx context.Context, caller door.Caller, call transport.Call) transport.Reply {
	var request setup.Configuration
	if err := call.Decode(&request); err != nil {
		return t.refuse(ctx, caller, transport.Call{Name: call.Name}, err)
	}
	saved, err := t.Setup.Configure(ctx, caller, request)
	if err != nil {
		return failed(err)
	}
	text := fmt.Sprintf("Saved %s access=%s", saved.Heading(), saved.Access)
	for _, note := range registry.OptionNotes(saved.Options) {
		text += "\n" + note.String()
	}
	return transport.Reply{Text: text}
}

func (t tools) executeSQL(ctx context.Context, caller door.Caller, call transport.Call) transport.Reply {
	var request query.Request
	err := call.Decode(&request)
	if err == nil && caller.Origin == door.DSHOrigin {
		err = checkNotRounded(request.Params)
	}
	if err != nil {
		return t.refuse(ctx, caller, transport.Call{Name: call.Name}, err)
	}
	res, err := t.Queries.Execute(ctx, caller, request)
	text, _ := render.Reply(res, err, words.Model)
	return transport.Reply{Text: text, Err: err}
}

func (t tools) searchObjects(ctx context.Context, caller door.Caller, call transport.Call) transport.Reply {
	var request inspect.Request
	if err := call.Decode(&request); err != nil {
		return t.refuse(ctx, caller, transport.Call{Name: call.Name}, err)
	}
	text, err := t.Inspector.Search(ctx, caller, request)
	if err != nil {
		return failed(err)
	}
	return transport.Reply{Text: text}
}

// refuse logs a call that did not reach its use case, with whatever can be read of its arguments.
func (t tools) refuse(ctx context.Context, caller door.Caller, call transport.Call, err error) transport.Reply {
	var request query.Request
	_ = json.Unmarshal(call.Arguments, &request)
	t.Queries.Reject(ctx, caller, call.Name, request, err)
	return failed(err)
}

func failed(err error) transport.Reply {
	return transport.Reply{Text: words.Model.Say(fault.From(err)), Err: err}
}

// withNotes ends a reply with what the call had to say beside its result or its error.
func withNotes(run transport.Run) transport.Run {
	return func(ctx context.Context, caller door.Caller, call transport.Call) transport.Reply {
		var notes string
		caller.Note = func(note phrase.Phrase) { notes += "\nnote: " + note.String() }
		reply := run(ctx, caller, call)
		reply.Text += notes
		return reply
	}
}
