package source

// Preferences are the user's choices that belong to no connection. A zero field means its default.
type Preferences struct {
	// Disabled turns the tools off.
	Disabled             bool  `json:"disabled,omitzero"`
	ShowSidebarEntry     *bool `json:"showSidebarEntry,omitzero"`
	AnnounceAccessPolicy *bool `json:"announceAccessPolicy,omitzero"`
	// ExportDir is an absolute path.
	ExportDir      string `json:"exportDir,omitzero"`
	DefaultMaxRows int    `json:"defaultMaxRows,omitzero"`
}
