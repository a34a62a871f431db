package cli

import (
	"fmt"

	"dsh-dbhub-live/internal/config"
)

//nolint:lll // a tag cannot be wrapped
type settingsCommand struct {
	Enabled        *bool   `negatable:"" help:"Turn the tools on or off."`
	DefaultMaxRows *int    `help:"The row limit of a call that gives none; 0 means 200." placeholder:"N"`
	ExportDir      *string `help:"Where exports go; empty for the data folder. A relative path starts at the DSH home." placeholder:"DIR"`
	output
}

func (c settingsCommand) Run(e env) error {
	change := config.SomeSettings{Enabled: c.Enabled, DefaultMaxRows: c.DefaultMaxRows, ExportDir: c.ExportDir}
	now, err := e.app.Setup.Settings(e.ctx, e.caller, change)
	if err != nil {
		return err
	}
	return c.print(now, fmt.Sprintf("enabled=%t default-max-rows=%d export-dir=%s",
		now.Enabled, now.DefaultMaxRows, now.ExportDir))
}
