package hub

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/export"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/render"
	"dsh-dbhub-live/internal/statement"
)

const (
	exportLimit   = 10 * time.Minute
	previewRows   = 5
	progressEvery = time.Second
	// mostExports keeps every path within the reply.
	mostExports = 8
)

// export streams the script's whole results to new files, and returns their paths and first rows.
func (c *call) export(ctx context.Context) (text, notARead string, err error) {
	queries := slices.DeleteFunc(slices.Clone(c.script), func(st *statement.Statement) bool {
		return st.Session && !st.HasWord("fetch") && !st.HasWord("execute")
	})
	if len(queries) > mostExports {
		return "", "", fault.New(fault.InvalidInput, "an export takes at most %d statements. Split them over several calls.", mostExports)
	}
	preview := render.NewPage(previewRows, func(int, bool) string { return "only this preview; the file has every row" }, c.session.login.Scrub)
	files := export.New(c.known.settings.ExportDir, c.source.Handle, c.query.Export, preview)
	defer files.Discard()
	if report, last := c.caller.Progress, time.Now(); report != nil {
		files.Progress = func(rows int64) {
			if time.Since(last) >= progressEvery {
				last = time.Now()
				report(rows)
			}
		}
	}

	_, notARead, err = c.readAll(ctx, exportLimit, files, func(sql string) bool {
		files.SQL = sql
		return files.Err() == nil
	})
	if notARead != "" || err != nil {
		return "", notARead, err
	}
	c.noteSession(preview)
	results, err := files.Finish()
	if err != nil {
		return "", "", fault.New(fault.ExportFailed, "%v. No file was kept. The user frees space, or sets another export folder.", err)
	}
	lines := make([]string, len(results))
	for i, result := range results {
		lines[i] = fmt.Sprintf("exported %s to %s", display.Count(result.Rows, "row"), result.Path)
		c.record.Rows += result.Rows
	}
	return preview.Text(heading(c.source.Connection), strings.Join(lines, "\n")), "", nil
}
