package cli

import (
	"cmp"
	"fmt"
	"slices"

	"dsh-dbhub-live/internal/hub"
	"dsh-dbhub-live/internal/source"
)

type doctorCommand struct {
	Clean bool `help:"Offer again to remove an earlier version's plaintext."`
	output
}

func (c doctorCommand) Run(e env) error {
	findings := append([]hub.Finding{{OK: true, Text: "dbhub-live " + e.version}}, e.hub.Doctor(e.ctx, e.caller, c.Clean)...)
	var rows [][]string
	for _, finding := range findings {
		rows = append(rows, []string{map[bool]string{true: "ok", false: "PROBLEM"}[finding.OK], finding.Text})
	}
	err := c.print(findings, table(rows))
	if slices.ContainsFunc(findings, func(f hub.Finding) bool { return !f.OK }) {
		return cmp.Or(err, errReported)
	}
	return err
}

type settingsCommand struct {
	Enabled        *bool `negatable:"" help:"Turn the tools on or off."`
	DefaultMaxRows *int  `help:"The row limit of a call that gives none; 0 means 200." placeholder:"N"`
	output
}

func (c settingsCommand) Run(e env) error {
	now, err := e.hub.Preferences(e.ctx, e.caller, func(p *source.Preferences) {
		if c.Enabled != nil {
			p.Disabled = !*c.Enabled
		}
		p.DefaultMaxRows = *cmp.Or(c.DefaultMaxRows, &p.DefaultMaxRows)
	})
	if err != nil {
		return err
	}
	return c.print(now, fmt.Sprintf("enabled=%t default-max-rows=%d", !now.Disabled, now.DefaultMaxRows))
}
