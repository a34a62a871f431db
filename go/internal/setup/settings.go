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

// Settings stores a change, which may be empty, and returns what takes effect. Turning the tools back on needs the user's yes.
func (m Manager) Settings(ctx context.Context, caller door.Caller, change config.SomeSettings) (registry.Settings, error) {
	data, _, err := m.Registry.Read(ctx, caller.Host)
	if err == nil && change != (config.SomeSettings{}) {
		r, turnsOn := m.Log.Begin(caller, ""), data.Preferences.Disabled && !m.Registry.LayOver(data.Preferences, change).Disabled
		if err = m.checkSettings(ctx, caller, data.Preferences, change); err == nil {
			data, err = m.Registry.Store.Change(ctx, func(data *store.Data) error {
				data.Preferences = m.Registry.LayOver(data.Preferences, change)
				return nil
			})
		}
		if turnsOn {
			r.Statement, r.Decision = "turn the tools on", audit.DecisionOn(err)
			r.Finish(err)
		}
	}
	if err != nil {
		return registry.Settings{}, err
	}
	return m.Registry.Effective(data.Preferences, caller), nil
}

func (m Manager) checkSettings(ctx context.Context, caller door.Caller, stored source.Preferences, change config.SomeSettings) error {
	wanted := m.Registry.LayOver(stored, change)
	if wanted.DefaultMaxRows < 0 || wanted.DefaultMaxRows > result.MaxRows {
		return fault.New(fault.InvalidInput, "the default row limit is out of range. Give 1 to %d, or 0 for %d.", result.MaxRows, registry.DefaultRows)
	}
	if wanted.ExportDir != "" && wanted.ExportDir != stored.ExportDir {
		if err := checkWritable(wanted.ExportDir); err != nil {
			return fault.New(fault.InvalidInput, "the export folder cannot be written to: %v. Choose another.", err)
		}
	}
	if stored.Disabled && !wanted.Disabled {
		return caller.Confirm(ctx, "enable", phrase.New("Turn the database tools back on?"), phrase.New("turning the tools on"))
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
