package setup

import (
	"cmp"
	"context"
	"os"

	"dsh-dbhub-live/internal/audit"
	"dsh-dbhub-live/internal/config"
	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/registry"
	"dsh-dbhub-live/internal/result"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/store"
)

// Settings stores a change, which may be empty, and returns what takes effect.
// Turning the tools back on needs the user's yes.
func (m Manager) Settings(
	ctx context.Context, caller door.Caller, change config.SomeSettings,
) (none registry.Settings, _ error) {
	data, _, err := m.Registry.Read(ctx, caller.Host)
	if err != nil {
		return none, err
	}
	stored := data.Preferences
	if change == (config.SomeSettings{}) {
		return m.Registry.Effective(stored, caller), nil
	}
	r, wanted := m.Log.Begin(caller, ""), m.Registry.Apply(stored, change)
	turnsOn := stored.Disabled && !wanted.Disabled
	if err = cmp.Or(checkRows(caller, change), checkExportDir(stored, wanted)); err == nil && turnsOn {
		question := phrase.New("Turn the database tools back on?")
		err = caller.Confirm(ctx, "enable", question, phrase.New("turning the tools on"))
	}
	if err == nil {
		err = m.Registry.Store.Update(ctx, func(data *store.Data) error {
			data.Preferences = m.Registry.Apply(data.Preferences, change)
			stored = data.Preferences
			return nil
		})
	}
	if turnsOn {
		r.Statement, r.Decision = "turn the tools on", audit.DecisionOn(err)
		r.Finish(err)
	}
	return m.Registry.Effective(stored, caller), err
}

// checkRows takes 0 for the default only from the command line, whose help says so. On the page it reads as no limit.
func checkRows(caller door.Caller, change config.SomeSettings) error {
	switch rows := change.DefaultMaxRows; {
	case rows == nil, *rows >= 1 && *rows <= result.MaxRows:
	case caller.Origin == door.PageOrigin:
		return fault.New(fault.InvalidInput, "the row limit must be a whole number from 1 to %d. It is %d by default.",
			result.MaxRows, registry.DefaultRows)
	case *rows != 0:
		return fault.New(fault.InvalidInput, "the default row limit is out of range. Give 1 to %d, or 0 for %d.",
			result.MaxRows, registry.DefaultRows)
	}
	return nil
}

func checkExportDir(stored, wanted source.Preferences) error {
	if wanted.ExportDir != "" && wanted.ExportDir != stored.ExportDir {
		if err := checkWritable(wanted.ExportDir); err != nil {
			return fault.New(fault.InvalidInput, "the export folder cannot be written to: %v. Choose another.", err)
		}
	}
	return nil
}

func checkWritable(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	probe, err := os.CreateTemp(dir, ".dbhub-live")
	if err != nil {
		return err
	}
	// A full disk may still take an empty file, or a short one.
	_, err = probe.Write(make([]byte, 4096))
	return cmp.Or(err, probe.Close(), os.Remove(probe.Name()))
}
