package cli

import (
	"cmp"
	"slices"

	"dsh-dbhub-live/internal/hub"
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
