// Package console is what a person does by hand on the page: looking through tables, and running SQL.
// It adds no way to the database. Everything goes through query and inspect, with their guards and their audit log.
package console

import (
	"context"
	"encoding/json"
	"os"
	"strings"

	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/export"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/inspect"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/policy"
	"dsh-dbhub-live/internal/query"
	"dsh-dbhub-live/internal/registry"
	"dsh-dbhub-live/internal/result"
	"dsh-dbhub-live/internal/statement"
)

const (
	// resultBytes has room for 10,000 rows of 50 usual cells.
	resultBytes = 48 << 20
	// downloadBytes is bounded because DSH and the browser each hold a download in memory.
	downloadBytes = 100 << 20
)

// Console serves one data folder.
type Console struct {
	Registry  *registry.Registry
	Queries   query.Runner
	Inspector inspect.Inspector
}

// Work is SQL that the person wrote or, with Browse, a look at a table's rows.
type Work struct {
	Source  string  `json:"source"`
	SQL     string  `json:"sql"`
	Browse  *Browse `json:"browse,omitempty"`
	MaxRows int     `json:"maxRows"`
}

// Run does the work. With an error, it still returns the results that came before the failure.
func (c Console) Run(ctx context.Context, caller door.Caller, work Work) (result.Result, error) {
	if work.MaxRows == 0 {
		work.MaxRows = result.MaxRows
	}
	request, err := c.request(ctx, caller, work)
	if err != nil {
		return result.Result{}, err
	}
	res, err := c.execute(ctx, caller, request)
	if work.Browse == nil && res.Source.Handle != "" {
		// SQL that was stopped is worth keeping too.
		failure := historyOf(c.Registry.Store, res.Source).add(context.WithoutCancel(ctx), work.SQL)
		if failure != nil && caller.Note != nil {
			caller.Note(phrase.New("The SQL could not be kept in the history: %v", failure))
		}
	}
	return res, err
}

// Export writes all the rows of the work to files in a folder, from which the person downloads them.
func (c Console) Export(
	ctx context.Context, caller door.Caller, work Work, format export.Format, folder string,
) (result.Result, error) {
	work.MaxRows = 0
	request, err := c.request(ctx, caller, work)
	if err != nil {
		return result.Result{}, err
	}
	// Not the usual folder, where the model looks for its own exports: these may hold revealed values.
	request.Export, caller.Config.ExportDir = format, &folder

	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	tooLarge := fault.New(fault.ExportFailed, "the export is larger than %d MiB, which is the most that the page "+
		"downloads. Export fewer rows, or use dbhub-live sql --export.", downloadBytes>>20)
	caller.Progress = func(int64) {
		if sizeOf(folder) > downloadBytes {
			stop(tooLarge)
		}
	}
	res, err := c.execute(ctx, caller, request)
	if caller.Progress(0); fault.Is(context.Cause(ctx), fault.ExportFailed) {
		return result.Result{Source: res.Source}, tooLarge
	}
	return res, err
}

func sizeOf(folder string) (bytes int64) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			bytes += info.Size()
		}
	}
	return bytes
}

// Import loads a file into a table, which is named as SQL spells it.
func (c Console) Import(ctx context.Context, caller door.Caller, source, table, file string) (result.Result, error) {
	return c.execute(ctx, caller, query.Request{Source: source, Into: table, File: file})
}

func (c Console) execute(ctx context.Context, caller door.Caller, request query.Request) (result.Result, error) {
	caller.Mode, caller.MaxBytes = policy.ModeReview, resultBytes
	return c.Queries.Execute(ctx, caller, request)
}

func (c Console) request(ctx context.Context, caller door.Caller, work Work) (query.Request, error) {
	request := query.Request{Source: work.Source, SQL: work.SQL, MaxRows: &work.MaxRows}
	if work.Browse == nil {
		var err error
		request.Params, err = paramsOf(work.SQL)
		return request, err
	}
	descriptor, err := c.engineOf(ctx, caller, work.Source)
	if err == nil {
		request.SQL, request.Params, err = work.Browse.query(descriptor, work.MaxRows)
	}
	return request, err
}

// paramsOf reads the values of the SQL's placeholders from its first line, which is then "-- params: " and their JSON.
// As part of the text, they go with it into the history. Any other comment is only that.
func paramsOf(sql string) (params statement.Params, err error) {
	line, _, _ := strings.Cut(strings.TrimSpace(sql), "\n")
	values, isGiven := strings.CutPrefix(line, "-- params:")
	if isGiven && strings.ContainsAny(values, "[{") && json.Valid([]byte(values)) {
		err = params.UnmarshalJSON([]byte(values))
	}
	return params, err
}

func (c Console) engineOf(ctx context.Context, caller door.Caller, source string) (engine.Descriptor, error) {
	_, found, err := c.Registry.Lookup(ctx, caller, source)
	descriptor, _ := engine.Describe(found.Engine)
	return descriptor, err
}
