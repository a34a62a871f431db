// Package page is the user's door in DSH: the operations of the plugin's page.
// Each takes and returns JSON, and none returns a secret or an account name.
package page

import (
	"context"
	"encoding/json"
	"reflect"

	"github.com/mark3labs/mcp-go/mcp"

	"dsh-dbhub-live/internal/hub"
	"dsh-dbhub-live/internal/mcpserver"
	"dsh-dbhub-live/internal/update"
)

type door struct {
	hub     *hub.Hub
	updates update.Checker
}

// operation keeps its types, from which the page's TypeScript ones are generated.
type operation struct {
	mcpserver.Operation
	request, reply reflect.Type
}

// nothing is an empty request or reply.
type nothing struct{}

func (d door) table() []operation {
	return []operation{
		define("overview", d.overview),
		define("connections", d.connections),
		define("save", d.save),
		define("testForm", d.testForm),
		define("test", d.test),
		define("setAccess", d.setAccess),
		define("duplicate", d.duplicate),
		define("remove", d.remove),
		define("scan", scan),
		define("settings", d.hub.Settings),
		define("activity", d.activity),
		define("diagnose", d.diagnose),
		define("cleanUp", d.cleanUp),
		define("checkUpdate", d.checkUpdate),
	}
}

// Operations returns all that the page can do.
func Operations(h *hub.Hub, updates update.Checker) (operations []mcpserver.Operation) {
	for _, entry := range (door{h, updates}).table() {
		operations = append(operations, entry.Operation)
	}
	return operations
}

func define[Request, Reply any](name string, use func(context.Context, hub.Caller, Request) (Reply, error)) operation {
	run := func(ctx context.Context, caller hub.Caller, arguments json.RawMessage) (string, error) {
		var request Request
		if err := mcpserver.Decode(arguments, &request); err != nil {
			return "", err
		}
		reply, err := use(ctx, atThePage(caller), request)
		if err != nil {
			return "", err
		}
		text, err := json.Marshal(reply)
		return string(text), err
	}
	return operation{mcpserver.Operation{Tool: mcp.NewTool(name), Run: run}, reflect.TypeFor[Request](), reflect.TypeFor[Reply]()}
}

// atThePage does not ask again for what the user has just clicked, nor open a dialog for a password that the form has a field for.
func atThePage(caller hub.Caller) hub.Caller {
	caller.Origin = hub.PageOrigin
	caller = answering(caller, "enable", nil)
	return answering(caller, "password", hub.ErrNobodyToAsk)
}

// answering settles the questions on a topic without showing them. A nil verdict is a yes.
func answering(caller hub.Caller, topic string, verdict error) hub.Caller {
	ask := caller.Ask
	caller.Ask = func(ctx context.Context, question hub.Question) (hub.Answer, error) {
		if question.Topic == topic {
			return nil, verdict
		}
		return ask(ctx, question)
	}
	return caller
}

// list is a slice that JSON shows as [] when it is nil.
type list[T any] []T

func (l list[T]) MarshalJSON() ([]byte, error) { return json.Marshal(append([]T{}, l...)) }
