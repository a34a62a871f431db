package cli

import (
	"path/filepath"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/query"
)

type importCommand struct {
	sourceArgument
	Table  string `arg:"" help:"The table, which must exist."`
	File   string `arg:"" help:"A CSV, TSV, JSON, JSON Lines or xlsx file, with the columns' names."`
	DryRun bool   `help:"Check every row and show what it would do, and change nothing."`
}

func (c importCommand) Run(e env) error {
	if c.Table == "" || c.File == "" || c.File == "-" {
		return fault.New(fault.InvalidInput, "name a table and a file. A load reads its file twice, so stdin will not do.")
	}
	// As for any command, a path starts at the current folder, and not at --workspace.
	path, err := filepath.Abs(c.File)
	if err != nil {
		return fault.New(fault.InvalidInput, "the file cannot be read: %v.", err)
	}
	return execute(e, query.Request{Source: c.Source, Into: c.Table, File: path, DryRun: c.DryRun})
}
