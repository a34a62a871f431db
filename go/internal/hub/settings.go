package hub

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/store"
)

// Settings are the plugin's settings as they take effect.
type Settings struct {
	Enabled              bool   `json:"enabled"`
	ShowSidebarEntry     bool   `json:"showSidebarEntry"`
	AnnounceAccessPolicy bool   `json:"announceAccessPolicy"`
	DefaultMaxRows       int    `json:"defaultMaxRows"`
	ExportDir            string `json:"exportDir"`
}

// SomeSettings are the values that a change, or the config block, names.
type SomeSettings struct {
	Enabled              *bool   `json:"enabled,omitempty"`
	ShowSidebarEntry     *bool   `json:"showSidebarEntry,omitempty"`
	AnnounceAccessPolicy *bool   `json:"announceAccessPolicy,omitempty"`
	DefaultMaxRows       *int    `json:"defaultMaxRows,omitempty"`
	ExportDir            *string `json:"exportDir,omitempty"`
}

func (h *Hub) layOver(p source.Preferences, some SomeSettings) source.Preferences {
	if some.Enabled != nil {
		p.Disabled = !*some.Enabled
	}
	p.ShowSidebarEntry, p.AnnounceAccessPolicy = cmp.Or(some.ShowSidebarEntry, p.ShowSidebarEntry), cmp.Or(some.AnnounceAccessPolicy, p.AnnounceAccessPolicy)
	p.DefaultMaxRows, p.ExportDir = *cmp.Or(some.DefaultMaxRows, &p.DefaultMaxRows), *cmp.Or(some.ExportDir, &p.ExportDir)
	if p.ExportDir != "" {
		dshHome := filepath.Dir(filepath.Dir(h.store.Dir))
		p.ExportDir = source.Absolute(p.ExportDir, dshHome)
	}
	return p
}

// effective lets the config block pin what the user has stored, and fills in the defaults.
func (h *Hub) effective(stored source.Preferences, caller Caller) Settings {
	p, yes := h.layOver(stored, caller.Config.SomeSettings), true
	return Settings{
		Enabled:              !p.Disabled,
		ShowSidebarEntry:     *cmp.Or(p.ShowSidebarEntry, &yes),
		AnnounceAccessPolicy: *cmp.Or(p.AnnounceAccessPolicy, &yes),
		DefaultMaxRows:       min(cmp.Or(max(p.DefaultMaxRows, 0), defaultRows), mostRows),
		ExportDir:            cmp.Or(p.ExportDir, filepath.Join(h.store.Dir, "exports")),
	}
}

// Settings stores a change, which may be empty, and returns what takes effect. Turning the tools back on needs the user's yes.
func (h *Hub) Settings(ctx context.Context, caller Caller, change SomeSettings) (Settings, error) {
	data, _, err := h.load(ctx, caller)
	if err == nil && change != (SomeSettings{}) {
		r, turnsOn := h.record(caller, ""), data.Preferences.Disabled && !h.layOver(data.Preferences, change).Disabled
		if err = h.checkSettings(ctx, caller, data.Preferences, change); err == nil {
			data, err = h.update(ctx, func(data *store.Data) error {
				data.Preferences = h.layOver(data.Preferences, change)
				return nil
			})
		}
		if turnsOn {
			r.Statement, r.Decision = "turn the tools on", decisionOn(err)
			r.finish(err)
		}
	}
	if err != nil {
		return Settings{}, err
	}
	return h.effective(data.Preferences, caller), nil
}

func (h *Hub) checkSettings(ctx context.Context, caller Caller, stored source.Preferences, change SomeSettings) error {
	wanted := h.layOver(stored, change)
	if wanted.DefaultMaxRows < 0 || wanted.DefaultMaxRows > mostRows {
		return fault.New(fault.InvalidInput, "the default row limit is out of range. Give 1 to %d, or 0 for %d.", mostRows, defaultRows)
	}
	if wanted.ExportDir != "" && wanted.ExportDir != stored.ExportDir {
		if err := checkWritable(wanted.ExportDir); err != nil {
			return fault.New(fault.InvalidInput, "the export folder cannot be written to: %v. Choose another.", err)
		}
	}
	if stored.Disabled && !wanted.Disabled {
		return caller.confirm(ctx, "enable", "Turn the database tools back on?", "turning the tools on")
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
