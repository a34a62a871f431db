package cli

import (
	"context"
	"fmt"
	"os"

	"dsh-dbhub-live/internal/export"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/query"
	"dsh-dbhub-live/internal/statement"
)

//nolint:lll // a tag cannot be wrapped
type sqlCommand struct {
	sourceArgument
	SQL     *string       `arg:"" name:"sql" optional:"" help:"The statements. Without it, or with -, they are read from stdin."`
	Params  string        `help:"A JSON array for ?, or an object for :name." placeholder:"JSON"`
	Format  format        `enum:",table,csv,json" default:"" help:"Print the rows as a table, csv or json. By default a terminal gets a table, and a pipe a JSON array for each row." placeholder:"FORMAT"`
	MaxRows *int          `help:"The most rows of each result: 200 by default, up to 10000. Without it, csv and json have every row." placeholder:"N"`
	Export  export.Format `help:"Write the whole result to a new file: csv, json or xlsx." placeholder:"FORMAT"`
	DryRun  bool          `help:"Show what a write would do, and change nothing."`
	Reveal  bool          `help:"Send true values to a pipe or a file too, once you confirm it on a terminal."`
}

func (c sqlCommand) Run(e env) (err error) {
	request := query.Request{Source: c.Source, MaxRows: c.MaxRows, Export: c.Export, DryRun: c.DryRun, MayBeDump: true}
	if c.Format.isData() && (c.Export != "" || c.DryRun) {
		return fault.New(fault.InvalidInput,
			"--format %s prints rows, which --export and --dry-run do not. Leave one out.", string(c.Format))
	}
	if c.Params != "" {
		if err := request.Params.UnmarshalJSON([]byte(c.Params)); err != nil {
			return err
		}
	}
	if c.SQL != nil && *c.SQL != "-" {
		request.SQL = *c.SQL
	} else if request.SQL, err = readScript(e.ctx); err != nil {
		return err
	}
	// An export is a file, wherever its path is printed.
	e.caller.Reveal = c.Export == "" && mayReveal()
	if c.Reveal && !e.caller.Reveal {
		if err := e.app.Setup.ConfirmReveal(e.ctx, e.caller, c.Source); err != nil {
			return err
		}
		e.caller.Reveal = true
	}
	return c.Format.execute(e, request)
}

// readScript refuses a file that is too long without reading it.
func readScript(ctx context.Context) (string, error) {
	if sizeOf(os.Stdin) > statement.MaxDumpBytes {
		return "", statement.ErrDumpTooLong
	}
	if isWatched(os.Stdin) {
		fmt.Fprintln(os.Stderr, "Type the SQL, and end it with Ctrl-D (on Windows, Ctrl-Z and Enter).")
	}
	return readText(ctx, statement.MaxDumpBytes)
}
