package main

import (
	"context"
	"testing"

	"dsh-dbhub-live/internal/app"
	"dsh-dbhub-live/internal/cli"
	"dsh-dbhub-live/internal/crash"
	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/transport"
)

// withBugs, as the value of asProgram, runs the program with buggyServers.
const withBugs = "with bugs"

// buggyServers make "page" a command that panics, and give "mcp" operations that do.
var buggyServers = cli.Servers{
	Page: func(context.Context, *app.App, string) error { panic("canary") },
	MCP: func(ctx context.Context, _ *app.App, _ string) error {
		inBackground := crash.Guard(func() { panic("canary") })
		server := transport.Server{
			Refuse: func(_ context.Context, _ door.Caller, _ transport.Call, err error) transport.Reply {
				return transport.Reply{Text: err.Error(), Err: err}
			},
		}
		for name, do := range map[string]func(context.Context){
			"works":        func(context.Context) {},
			"panics":       func(context.Context) { panic("canary") },
			"inBackground": func(ctx context.Context) { go inBackground(); <-ctx.Done() },
			"hangs":        func(context.Context) { go inBackground(); select {} },
		} {
			run := func(ctx context.Context, _ door.Caller, _ transport.Call) transport.Reply {
				if do(ctx); ctx.Err() != nil {
					return transport.Reply{Text: fault.ErrCancelled.Error(), Err: fault.ErrCancelled}
				}
				return transport.Reply{Text: "done"}
			}
			server.Operations = append(server.Operations, transport.Operation{Name: name, Run: run})
		}
		return server.Serve(ctx)
	},
}

func userWithBugs(t *testing.T) (u *user, log func() reply) {
	u = newUser(t)
	u.env = []string{asProgram + "=" + withBugs}
	return u, u.logDiagnostics()
}

func TestAPanicInACommandIsACodedError(t *testing.T) {
	t.Parallel()
	u, log := userWithBugs(t)
	u.run("", "page").fails("INTERNAL_ERROR", "outcome is unknown").lacks("canary", "goroutine")
	log().has("msg=panic", "cli.Run:").lacks("canary")
}

func TestAPanicInAnOperationFailsOnlyItsCall(t *testing.T) {
	t.Parallel()
	u, log := userWithBugs(t)
	c := u.mcp(nil)
	for range 17 { // one more than may run at once
		c.call("panics", nil).fails("INTERNAL_ERROR", "outcome is unknown").lacks("canary", "transport")
	}
	c.call("works", nil).ok("done")
	log().has("msg=panic", "transport.Server.answer:", "operation=panics code=INTERNAL_ERROR").lacks("canary")
}

func TestAPanicInTheBackgroundFailsTheCallsAndEndsTheProcess(t *testing.T) {
	t.Parallel()
	for _, operation := range []string{"inBackground", "hangs"} {
		t.Run(operation, func(t *testing.T) {
			u, log := userWithBugs(t)
			c := u.mcp(nil)
			id := c.begin(operation, nil)
			if operation == "inBackground" {
				c.finish(id).fails("INTERNAL_ERROR", "outcome is unknown")
			}
			u.exited(c.process.Wait(), c.stderr.String()).fails("INTERNAL_ERROR").lacks("canary", "goroutine")
			log().has("msg=panic").lacks("canary")
		})
	}
}
