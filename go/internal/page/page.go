// Package page is the user's door in DSH: the operations of the plugin's page.
// Each takes and returns JSON, and none returns a login. Only here can a masked value be revealed in DSH.
package page

import (
	"context"
	"encoding/json"
	"reflect"

	"dsh-dbhub-live/internal/app"
	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/query"
	"dsh-dbhub-live/internal/transport"
	"dsh-dbhub-live/internal/update"
	"dsh-dbhub-live/internal/view"
	"dsh-dbhub-live/internal/words"
)

type page struct {
	app     *app.App
	updates update.Checker
}

// operation keeps its types, from which the page's TypeScript ones are generated.
type operation struct {
	transport.Operation
	request, reply reflect.Type
}

// nothing is an empty request or reply.
type nothing struct{}

func (p page) table() []operation {
	return []operation{
		define("overview", p.overview),
		define("connections", p.connections),
		define("save", p.save),
		define("testForm", p.testForm),
		define("readString", readString),
		define("coverage", p.coverage),
		define("test", p.test),
		define("setAccess", p.setAccess),
		define("duplicate", p.duplicate),
		define("remove", p.remove),
		define("scan", scan),
		define("settings", p.app.Setup.Settings),
		define("activity", p.activity),
		define("diagnose", p.diagnose),
		define("changes", p.changes),
		define("changedRows", p.changedRows),
		define("previewUndo", p.previewUndo),
		define("undo", p.undo),
		define("neighbours", p.neighbours),
		define("health", p.health),
		define("cleanUp", p.cleanUp),
		define("checkUpdate", p.checkUpdate),

		define("tables", p.tables),
		define("describeTable", p.describeTable),
		define("run", p.run),
		define("history", p.history),
		define("exportFiles", p.exportFiles),
		define("importFile", p.importFile),
	}
}

// Serve answers the shim on stdio.
func Serve(ctx context.Context, a *app.App, workspace string) error {
	p := page{a, update.Checker{Dir: a.Dir, Version: a.Version}}
	server := transport.Server{Workspace: workspace, Version: a.Version, Refuse: p.refuse}
	for _, entry := range p.table() {
		server.Operations = append(server.Operations, entry.Operation)
	}
	return server.Serve(ctx)
}

func (p page) refuse(ctx context.Context, caller door.Caller, call transport.Call, err error) transport.Reply {
	p.app.Queries.Reject(ctx, caller, call.Name, query.Request{}, err)
	return failed(err)
}

func failed(err error) transport.Reply {
	return transport.Reply{
		Text: words.Person.Say(fault.From(err)), Err: err, Meta: view.View{Failure: view.OfError(err)}.Meta(),
	}
}

func define[Request, Reply any](name string, use func(context.Context, door.Caller, Request) (Reply, error)) operation {
	run := func(ctx context.Context, caller door.Caller, call transport.Call) transport.Reply {
		var request Request
		if err := call.Decode(&request); err != nil {
			return failed(err)
		}
		reply, err := use(ctx, atThePage(caller), request)
		if err != nil {
			return failed(err)
		}
		text, err := json.Marshal(reply)
		return transport.Reply{Text: string(text), Err: err}
	}
	served := transport.Operation{Name: name, Run: run}
	return operation{served, reflect.TypeFor[Request](), reflect.TypeFor[Reply]()}
}

// atThePage keeps two dialogs from opening: one that would confirm what the user has just clicked, and one that would
// ask for a password, for which the form has a field.
func atThePage(caller door.Caller) door.Caller {
	caller.Origin = door.PageOrigin
	caller = answering(caller, "enable", nil)
	return answering(caller, "password", door.ErrNobodyToAsk)
}

// answering settles the questions on a topic without showing them. A nil verdict is a yes.
func answering(caller door.Caller, topic string, verdict error) door.Caller {
	ask := caller.Prompt
	caller.Prompt = func(ctx context.Context, question door.Question) (door.Answer, error) {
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
