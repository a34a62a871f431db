package cli

import (
	"fmt"
	"time"

	"dsh-dbhub-live/internal/audit"
)

type auditCommand struct {
	Source  string        `help:"Only this handle, or environment of this workspace."`
	Kind    string        `enum:",read,write" default:"" help:"Only read or write calls."`
	Outcome string        `help:"Only this outcome: ok, error, or an error's code."`
	Since   time.Duration `help:"Only the last while, such as 24h."`
	Limit   int           `default:"50" help:"The most entries to show."`
	output
}

func (c auditCommand) Run(e env) error {
	handle := e.app.Registry.Handle(e.ctx, e.caller, c.Source)
	entries, err := e.app.Log.Recent(func(entry audit.Entry) bool {
		return (c.Source == "" || entry.Source == handle || entry.Latest == handle) &&
			(c.Kind == "" || entry.Kind == c.Kind) &&
			entry.HasOutcome(c.Outcome) &&
			(c.Since == 0 || time.Since(entry.Time) <= c.Since)
	}, c.Limit)
	if err != nil {
		return err
	}
	rows := [][]string{{"TIME", "SOURCE", "ORIGIN", "KIND", "DECISION", "OUTCOME", "ROWS", "MS", "STATEMENT"}}
	for _, entry := range entries {
		outcome := entry.Outcome
		if entry.Transaction != "" {
			outcome += ", " + entry.Transaction
		}
		rows = append(rows, []string{
			entry.Time.Local().Format(time.DateTime), entry.Source, entry.Origin, entry.Kind, entry.Decision,
			outcome, fmt.Sprint(entry.Rows), fmt.Sprint(entry.DurationMS), entry.Statement,
		})
	}
	return c.print(entries, table(rows))
}
