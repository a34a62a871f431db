package cli

import (
	"strconv"

	"dsh-dbhub-live/internal/setup"
)

type scanCommand struct {
	Mise bool   `help:"Run mise env, which executes the project's code, instead of reading its files."`
	Save int    `help:"Test and save the candidate with this number." placeholder:"N"`
	As   string `help:"The name to save it under." placeholder:"ENV"`
	placementFlags
	output
}

func (c scanCommand) Run(e env) error {
	if c.Save != 0 {
		form := c.form(c.As)
		form.Candidate, form.Mise = c.Save, c.Mise
		return c.printHandle(e.app.Setup.Save(e.ctx, e.caller, form))
	}
	candidates, notes := setup.Scan(e.ctx, e.caller, c.Mise)
	warn(notes)
	if len(candidates) == 0 {
		return c.print(candidates, "No connection was found.")
	}
	rows := [][]string{{"N", "TARGET", "FILE", "NAME"}}
	for i, candidate := range candidates {
		rows = append(rows, []string{strconv.Itoa(i + 1), candidate.Label, candidate.File, candidate.Name})
	}
	return c.print(candidates, table(rows)+"\nSave one with --save N --as ENV.")
}
