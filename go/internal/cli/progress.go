package cli

import (
	"context"
	"fmt"
	"os"
	"time"

	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/query"
	"dsh-dbhub-live/internal/result"
)

// withProgress runs a request. If a person watches stderr, a line there counts the rows until the call asks or ends.
func withProgress(e env, request query.Request) (result.Result, error) {
	if isWatched(os.Stderr) {
		started, shown := time.Now(), 0
		meter := &door.Meter{Interval: time.Second / 2, Report: func(rows int64) {
			line := fmt.Sprintf("rows so far: %s (%s; Ctrl-C stops it)",
				display.Number(rows), time.Since(started).Round(time.Second))
			shown = max(shown, len(line))
			fmt.Fprintf(os.Stderr, "\r%-*s", shown, line)
		}}
		erase := func() {
			if meter.Stop(); shown > 0 {
				fmt.Fprintf(os.Stderr, "\r%*s\r", shown+len("^C"), "") // not every console knows the escape for it
				shown = 0
			}
		}
		defer erase()
		ask := e.caller.Prompt
		e.caller.Progress = meter.Count
		e.caller.Prompt = func(ctx context.Context, question door.Question) (door.Answer, error) {
			erase()
			defer func() { started = time.Now() }()
			return ask(ctx, question)
		}
	}
	return e.app.Queries.Execute(e.ctx, e.caller, request)
}
