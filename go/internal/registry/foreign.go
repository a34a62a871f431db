package registry

import (
	"path/filepath"
	"slices"

	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/source"
)

// ForeignFile says which other workspace a SQLite file belongs to, if any. A file needs no password,
// so its path alone would get round the question that copying that workspace's connection asks.
func (s *Snapshot) ForeignFile(target source.Target) phrase.Phrase {
	if !target.Engine.IsFile() || target.NeedsConsent() {
		return phrase.Phrase{} // a share is asked about anyway, and to look at it would be to log in there
	}
	here := s.caller.Workspace
	workspaces := append([]string{here}, s.caller.Workspaces...)
	var holders []*source.Connection
	for _, connection := range s.everywhere {
		workspaces = append(workspaces, connection.Workspace)
		if connection != s.discovered && target.SameServer(connection.Target) {
			holders = append(holders, connection)
		}
	}
	if slices.ContainsFunc(holders, func(c *source.Connection) bool { return c.Workspace == here }) {
		return phrase.Phrase{}
	}
	owner := workspaceOf(target.Database, workspaces)
	for _, holder := range holders {
		// The holder's own path decides, since the target's may be a hard link.
		if workspaceOf(holder.Database, workspaces) != here {
			owner = holder.Workspace
		}
	}
	if owner == "" || owner == here {
		return phrase.Phrase{}
	}
	return phrase.New("The file belongs to the workspace %s.", display.Visible(owner))
}

// workspaceOf returns the innermost workspace that a file really is in, or the empty string.
func workspaceOf(file string, workspaces []string) (innermost string) {
	file, _ = door.CanonicalWorkspace(file)
	for _, workspace := range workspaces {
		path, err := filepath.Rel(workspace, file)
		if err == nil && filepath.IsLocal(path) && len(workspace) > len(innermost) {
			innermost = workspace
		}
	}
	return innermost
}
