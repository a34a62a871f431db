package registry

import (
	"cmp"
	"path/filepath"

	"dsh-dbhub-live/internal/config"
	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/result"
	"dsh-dbhub-live/internal/source"
)

// DefaultRows is the row limit of a call that gives none, unless the user has set another.
const DefaultRows = 200

// Settings are the plugin's settings as they take effect.
type Settings struct {
	Enabled              bool   `json:"enabled"`
	ShowSidebarEntry     bool   `json:"showSidebarEntry"`
	AnnounceAccessPolicy bool   `json:"announceAccessPolicy"`
	DefaultMaxRows       int    `json:"defaultMaxRows"`
	ExportDir            string `json:"exportDir"`
}

// Apply returns the stored settings, changed where some gives a value.
func (r *Registry) Apply(p source.Preferences, some config.SomeSettings) source.Preferences {
	if some.Enabled != nil {
		p.Disabled = !*some.Enabled
	}
	p.ShowSidebarEntry = cmp.Or(some.ShowSidebarEntry, p.ShowSidebarEntry)
	p.AnnounceAccessPolicy = cmp.Or(some.AnnounceAccessPolicy, p.AnnounceAccessPolicy)
	p.DefaultMaxRows = *cmp.Or(some.DefaultMaxRows, &p.DefaultMaxRows)
	p.ExportDir = *cmp.Or(some.ExportDir, &p.ExportDir)
	if p.ExportDir != "" {
		dshHome := filepath.Dir(filepath.Dir(r.Store.Dir))
		p.ExportDir = source.Absolute(p.ExportDir, dshHome)
	}
	return p
}

// Effective lets the config block pin what the user has stored, and fills in the defaults.
func (r *Registry) Effective(stored source.Preferences, caller door.Caller) Settings {
	p, yes := r.Apply(stored, caller.Config.SomeSettings), true
	return Settings{
		Enabled:              !p.Disabled,
		ShowSidebarEntry:     *cmp.Or(p.ShowSidebarEntry, &yes),
		AnnounceAccessPolicy: *cmp.Or(p.AnnounceAccessPolicy, &yes),
		DefaultMaxRows:       min(cmp.Or(max(p.DefaultMaxRows, 0), DefaultRows), result.MaxRows),
		ExportDir:            cmp.Or(p.ExportDir, filepath.Join(r.Store.Dir, "exports")),
	}
}
