package cli

import (
	"fmt"
	"os"

	"dsh-dbhub-live/internal/export"
	"dsh-dbhub-live/internal/hub"
	"dsh-dbhub-live/internal/statement"
)

type sqlCommand struct {
	sourceArgument
	SQL     *string       `arg:"" name:"sql" optional:"" help:"The statements. Without it, or with -, they are read from stdin."`
	Params  string        `help:"A JSON array for ?, or an object for :name." placeholder:"JSON"`
	MaxRows *int          `help:"The most rows of each result: 200 by default, up to 10000." placeholder:"N"`
	Export  export.Format `help:"Write the whole result to a new file: csv or json." placeholder:"FORMAT"`
}

func (c sqlCommand) Run(e env) (err error) {
	query := hub.Query{Source: c.Source, MaxRows: c.MaxRows, Export: c.Export}
	e.caller.Progress = func(rows int64) { fmt.Fprintln(os.Stderr, rows, "rows so far") }
	if c.Params != "" {
		if err := query.Params.UnmarshalJSON([]byte(c.Params)); err != nil {
			return err
		}
	}
	if c.SQL != nil && *c.SQL != "-" {
		query.SQL = *c.SQL
	} else if query.SQL, err = readText(e.ctx, statement.MaxBytes); err != nil {
		return err
	}
	text, err := e.hub.Execute(e.ctx, e.caller, query)
	if err == nil {
		_, err = fmt.Println(text)
	}
	return err
}
