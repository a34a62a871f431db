package page

import (
	"context"
	"path/filepath"
	"time"

	"dsh-dbhub-live/internal/console"
	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/export"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/result"
	"dsh-dbhub-live/internal/view"
	"dsh-dbhub-live/internal/words"
)

type tablesRequest struct {
	sourceRequest
	WithColumns bool `json:"withColumns"`
}

func (p page) tables(ctx context.Context, caller door.Caller, request tablesRequest) (console.Outline, error) {
	return p.app.Console.Tables(ctx, caller, request.Source, request.WithColumns)
}

type describeRequest struct {
	sourceRequest
	Schema string `json:"schema"`
	Name   string `json:"name"`
}

func (p page) describeTable(ctx context.Context, caller door.Caller, r describeRequest) (console.TableOutline, error) {
	return p.app.Console.Describe(ctx, caller, r.Source, r.Schema, r.Name)
}

type historyRequest struct {
	sourceRequest
	Forget bool `json:"forget"`
}

func (p page) history(ctx context.Context, caller door.Caller, r historyRequest) (list[console.PastSQL], error) {
	return p.app.Console.History(ctx, caller, r.Source, r.Forget)
}

// Ran is how some work of the console ended. Beside a failure, Result has what came before it.
type Ran struct {
	Result       *view.Result     `json:"result"`
	Failure      *view.Failure    `json:"failure,omitempty"`
	Notes        list[words.Text] `json:"notes"`
	Milliseconds int64            `json:"milliseconds"`
	// MayHaveChangedTables is false for a read, and for a write that can be undone whole, which changed only rows.
	MayHaveChangedTables bool `json:"mayHaveChangedTables"`
}

type runRequest struct {
	console.Work
	// Reveal asks for the true values of masked columns.
	Reveal bool `json:"reveal"`
}

func (p page) run(ctx context.Context, caller door.Caller, r runRequest) (Ran, error) {
	return p.inConsole(ctx, caller, r.Source, r.Reveal, func(caller door.Caller) (result.Result, error) {
		return p.app.Console.Run(ctx, caller, r.Work)
	})
}

// transfer is filled in by the shim, which lends a private folder for the length of the call.
type transfer struct {
	Folder string `json:"folder"`
	// Upload is the name of the file there that the user picked.
	Upload string `json:"upload"`
}

type exportRequest struct {
	runRequest
	transfer
	Format export.Format `json:"format"`
}

func (p page) exportFiles(ctx context.Context, caller door.Caller, r exportRequest) (Ran, error) {
	return p.inConsole(ctx, caller, r.Source, r.Reveal, func(caller door.Caller) (result.Result, error) {
		return p.app.Console.Export(ctx, caller, r.Work, r.Format, r.Folder)
	})
}

type importRequest struct {
	sourceRequest
	transfer
	Table  string `json:"table"`
	Reveal bool   `json:"reveal"`
}

func (p page) importFile(ctx context.Context, caller door.Caller, r importRequest) (Ran, error) {
	return p.inConsole(ctx, caller, r.Source, r.Reveal, func(caller door.Caller) (result.Result, error) {
		return p.app.Console.Import(ctx, caller, r.Source, r.Table, filepath.Join(r.Folder, r.Upload))
	})
}

// revealing takes the person's switch as their yes. It must still be put on record first, which a shell in DSH's
// sandbox cannot do.
func (p page) revealing(ctx context.Context, caller door.Caller, source string, reveal bool) (door.Caller, error) {
	if caller.Reveal = reveal; !reveal {
		return caller, nil
	}
	return caller, p.app.Setup.ConfirmReveal(ctx, answering(caller, "reveal", nil), source)
}

// inConsole does some work for the person, and words how it ended.
func (p page) inConsole(
	ctx context.Context, caller door.Caller, source string, reveal bool, work func(door.Caller) (result.Result, error),
) (ran Ran, err error) {
	if caller, err = p.revealing(ctx, caller, source, reveal); err != nil {
		return ran, err
	}
	caller.Note = func(note phrase.Phrase) { ran.Notes = append(ran.Notes, words.ForPage(note)) }
	// The time that the person takes over a question is not the database's.
	started, ask := time.Now(), caller.Prompt
	caller.Prompt = func(ctx context.Context, question door.Question) (door.Answer, error) {
		defer func(asked time.Time) { started = started.Add(time.Since(asked)) }(time.Now())
		return ask(ctx, question)
	}
	res, err := work(caller)
	ran.Milliseconds = time.Since(started).Milliseconds()
	ran.Result, ran.Failure = view.OfResult(res), view.OfError(err)
	ran.MayHaveChangedTables = len(res.Outcome) > 0 && (res.Undo == "" || !res.NotUndone.IsZero())
	return ran, nil
}
