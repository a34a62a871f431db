package query

import (
	"context"
	"slices"
	"time"

	"dsh-dbhub-live/internal/audit"
	"dsh-dbhub-live/internal/export"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/render"
	"dsh-dbhub-live/internal/result"
	"dsh-dbhub-live/internal/session"
	"dsh-dbhub-live/internal/statement"
)

const (
	exportLimit = 10 * time.Minute
	previewRows = 5
	// mostExports keeps every path within the reply.
	mostExports = 8
)

// exportAll streams the script's whole results to new files, and returns their paths and first rows.
// Ran is the index of the statement that failed, which is past the end if no statement is at fault.
func exportAll(
	ctx context.Context, j *job, s *session.Session, script []*statement.Statement, record *audit.Record,
) (none result.Result, ran int, err error) {
	queries := slices.DeleteFunc(slices.Clone(script), func(st *statement.Statement) bool {
		return st.Session && !st.HasWord("fetch") && !st.HasWord("execute")
	})
	if len(queries) > mostExports {
		return none, len(script), fault.New(fault.InvalidInput,
			"an export takes at most %d statements. Split them over several calls.", mostExports)
	}
	preview := render.NewCollector(result.Export, previewRows, s.Login.Scrub)
	files := export.New(j.snapshot.Settings.ExportDir, j.source.Handle, j.Export, preview)
	defer files.Discard()
	files.Progress = j.caller.Progress

	ran, err = readEach(ctx, j, s, script, exportLimit, files, func(sql string) bool {
		files.SQL = sql
		return files.Err() == nil
	})
	if fault.Is(err, fault.Cancelled) || fault.Is(err, fault.Timeout) {
		return none, ran, fault.Append(err, "No file was kept.")
	} else if err != nil {
		return none, ran, err
	}
	written, err := files.Finish()
	if fault.Is(err, fault.ExportFailed) {
		return none, len(script), fault.Append(err, "No file was kept.")
	} else if err != nil {
		return none, len(script), fault.New(fault.ExportFailed,
			"%v. No file was kept. The user frees space, or sets another export folder.", err)
	}
	res := preview.Result()
	res.Files = written
	for _, file := range written {
		record.Rows += file.Rows
	}
	return res, ran, nil
}
