package cli

import (
	"cmp"
	"slices"

	"dsh-dbhub-live/internal/words"
)

type doctorCommand struct {
	Clean bool `help:"Offer again to remove an earlier version's plaintext."`
	output
}

type finding struct {
	OK   bool   `json:"ok"`
	Text string `json:"text"`
}

func (c doctorCommand) Run(e env) error {
	findings := []finding{{true, "dbhub-live " + e.app.Version}}
	for _, found := range e.app.Setup.Doctor(e.ctx, e.caller, c.Clean) {
		findings = append(findings, finding{found.OK, words.Person.Say(found.Text)})
	}
	var rows [][]string
	for _, f := range findings {
		rows = append(rows, []string{map[bool]string{true: "ok", false: "PROBLEM"}[f.OK], f.Text})
	}
	err := c.print(findings, table(rows))
	if slices.ContainsFunc(findings, func(f finding) bool { return !f.OK }) {
		return cmp.Or(err, errReported)
	}
	return err
}
