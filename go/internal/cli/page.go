package cli

import (
	"dsh-dbhub-live/internal/page"
	"dsh-dbhub-live/internal/store"
	"dsh-dbhub-live/internal/update"
)

// pageCommand is what the shim runs for the plugin's page.
type pageCommand struct{}

func (pageCommand) Run(e env) error {
	dir, err := store.DefaultDir()
	if err != nil {
		return err
	}
	return e.serve(page.Operations(e.hub, update.Checker{Dir: dir, Version: e.version}))
}
