package page

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"dsh-dbhub-live/internal/config"
	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/registry"
	"dsh-dbhub-live/internal/setup"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/view"
	"dsh-dbhub-live/internal/words"
)

// Folder is a workspace as DSH's registry names it.
type Folder struct {
	Path  string `json:"path"`
	Title string `json:"title"`
}

// Workspace is a folder with its connections.
type Workspace struct {
	Folder
	Connections list[Connection] `json:"connections"`
	// Notes say what could not be read.
	Notes list[words.Text] `json:"notes"`
}

// Connection is one line of the page.
type Connection struct {
	Handle string          `json:"handle"`
	Env    string          `json:"env"`
	Access source.Access   `json:"access"`
	Origin registry.Origin `json:"origin"`
	File   string          `json:"file,omitempty"`
	// Label is the target as the model sees it.
	Label  string      `json:"label"`
	Engine view.Engine `json:"engine"`
	// Place is the server, or a file's folder, up to the separator. The page may cut it to fit, but never Database.
	Place     string `json:"place"`
	Database  string `json:"database"`
	Tunnelled bool   `json:"tunnelled"`
	// Options are those from its connection string that the form has no field for.
	Options list[string] `json:"options"`
	// Masks is empty where they are the default.
	Masks string `json:"masks,omitempty"`
	// Failure is why a declared connection cannot be used.
	Failure *view.Failure        `json:"failure,omitempty"`
	Form    setup.ConnectionForm `json:"form"`
}

// Overview is what the page shows when it opens.
type Overview struct {
	Version  string            `json:"version"`
	Settings registry.Settings `json:"settings"`
	// Pinned holds the settings that the config block fixes.
	Pinned     config.SomeSettings `json:"pinned"`
	Workspaces list[Workspace]     `json:"workspaces"`
	// Engines are those that the form offers. A new connection starts with the first.
	Engines []view.Engine `json:"engines"`
}

type overviewRequest struct {
	Workspaces []Folder `json:"workspaces"`
}

// overview lists DSH's workspaces, and then any other that has a stored connection.
func (p page) overview(ctx context.Context, caller door.Caller, request overviewRequest) (Overview, error) {
	overview := Overview{Version: p.updates.Version, Pinned: caller.Config.SomeSettings, Engines: view.Engines()}
	all, _, err := p.app.Registry.Sources(ctx, caller)
	if err != nil {
		return overview, err
	}
	folders := request.Workspaces
	for _, src := range all {
		isListed := slices.ContainsFunc(folders, func(f Folder) bool { return f.Path == src.Workspace })
		if src.Origin == registry.Stored && !isListed {
			folders = append(folders, Folder{Path: src.Workspace})
		}
	}
	for _, folder := range folders {
		caller.Workspace, caller.Title = folder.Path, folder.Title
		workspace, err := p.connections(ctx, caller, nothing{})
		if err != nil {
			return overview, err
		}
		overview.Workspaces = append(overview.Workspaces, workspace)
	}
	overview.Settings, err = p.app.Setup.Settings(ctx, caller, config.SomeSettings{})
	return overview, err
}

// connections lists the caller's workspace.
func (p page) connections(ctx context.Context, caller door.Caller, _ nothing) (Workspace, error) {
	own, notes, err := p.app.Registry.OwnSources(ctx, caller)
	title := cmp.Or(caller.Title, filepath.Base(caller.Workspace))
	workspace := Workspace{Folder: Folder{caller.Workspace, title}, Notes: view.Texts(notes)}
	for _, src := range own {
		workspace.Connections = append(workspace.Connections, describe(ctx, caller.Host, src))
	}
	return workspace, err
}

func describe(ctx context.Context, host door.Host, src registry.Source) Connection {
	c := Connection{
		Handle: src.Handle, Env: src.Env, Access: src.Access, Origin: src.Origin, File: src.File,
		Engine: view.OfEngine(src.Engine), Database: src.Database, Tunnelled: src.SSH != (source.SSH{}),
		Masks: src.Masks.Label(), Form: setup.Form(ctx, host, src),
	}
	c.Form.SSHProxyJump = source.WithoutAccounts(c.Form.SSHProxyJump)
	if err := src.Problem(); err != nil {
		c.Failure = view.OfError(err)
		return c
	}
	c.Label, c.Options = src.String(), setup.OptionList(src.Target)
	if src.Engine.IsFile() {
		c.Place, c.Database = filepath.Split(src.Database)
	} else {
		server := source.Target{Engine: src.Engine, Host: src.Host, Port: src.Port, Instance: src.Instance}
		_, c.Place, _ = strings.Cut(server.String(), "://")
	}
	return c
}
