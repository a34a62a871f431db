package hub

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"dsh-dbhub-live/internal/discover"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/store"
)

// Source is a connection, wherever it is defined.
type Source struct {
	source.Connection
	Origin Origin `json:"origin"`
	// File is where a discovered connection was found.
	File string `json:"file,omitempty"`

	entry *store.Entry // nil unless stored
	// problem is why a declared connection cannot be used.
	problem error
	// secrets is called only for the source in use.
	secrets func(context.Context) (source.Login, error)
}

// Problem is why a declared connection cannot be used, or nil.
func (s Source) Problem() error { return s.problem }

// Origin is where a connection is defined.
type Origin string

// The origins. A declared connection hides a stored one of its name, and both hide a discovered one.
const (
	Declared   Origin = "declared"
	Stored     Origin = "stored"
	Discovered Origin = "discovered"
)

// unlocked is a source with its login.
type unlocked struct {
	Source
	login source.Login
}

func (s Source) unlock(ctx context.Context) (unlocked, error) {
	if s.problem != nil {
		return unlocked{Source: s}, s.problem
	}
	login, err := s.secrets(ctx)
	return unlocked{s, login}, err
}

// sources is every connection as one caller sees it at one moment.
type sources struct {
	caller   Caller
	settings Settings
	all      []Source
	// everywhere has every connection, those that the caller cannot see too.
	everywhere []*source.Connection
	// discovered is the one of them that was found in the project's files, if any.
	discovered *source.Connection
	// notes are sentences on what could not be read.
	notes []string
}

func (h *Hub) sources(ctx context.Context, caller Caller) (*sources, error) {
	s, err := h.configured(ctx, caller)
	if err == nil {
		s.addDiscovered()
	}
	return s, err
}

// configured leaves out what would be discovered, which costs a look at the project's files.
func (h *Hub) configured(ctx context.Context, caller Caller) (*sources, error) {
	return h.configuredIn(ctx, caller, func(string) bool { return true })
}

// configuredIn also leaves out the stored connections of unwanted workspaces.
func (h *Hub) configuredIn(ctx context.Context, caller Caller, wanted func(workspace string) bool) (*sources, error) {
	data, note, err := h.load(ctx, caller)
	if err != nil {
		return nil, err
	}
	s := &sources{caller: caller, settings: h.effective(data.Preferences, caller)}
	if note != "" {
		s.notes = append(s.notes, note)
	}
	if problem := caller.Config.problem; problem != nil {
		s.notes = append(s.notes, problem.Error())
	}
	s.addDeclared(ctx)
	declared := s.all
	s.all = slices.Grow(s.all, len(data.Connections))
	for i := range data.Connections {
		entry := &data.Connections[i]
		if s.everywhere = append(s.everywhere, &entry.Connection); !wanted(entry.Workspace) {
			continue
		}
		if slices.ContainsFunc(declared, func(d Source) bool { return d.Workspace == entry.Workspace && d.Env == entry.Env }) {
			s.notes = append(s.notes, fmt.Sprintf("The stored connection %q is hidden by the declared one.", entry.Env))
			continue
		}
		s.all = append(s.all, Source{Connection: entry.Connection, Origin: Stored, entry: entry, secrets: func(context.Context) (source.Login, error) {
			return h.storedLogin(*entry)
		}})
	}
	return s, nil
}

func (h *Hub) storedLogin(entry store.Entry) (source.Login, error) {
	secrets, err := h.store.Unseal(entry)
	if err == nil && entry.Pending {
		err = fault.New(fault.SecretMissing, "a secret of %s is kept by DSH's credential service, which has not given it. The user starts DSH and uses any database tool once, or runs: %s",
			entry.Handle, addCommand(entry.Workspace, entry.Env, "--replace"))
	}
	return secrets.Login, err
}

func (s *sources) addDiscovered() {
	if s.env(source.DefaultEnv) != nil {
		return
	}
	found := discover.Automatic(s.caller.Workspace)
	s.notes = append(s.notes, problemNotes(found)...)
	for _, candidate := range found.Candidates {
		connection := s.caller.connection(source.DefaultEnv)
		connection.Target, connection.Access = candidate.Target, s.ceiling(candidate.Target)
		s.everywhere, s.discovered = append(s.everywhere, &connection), &connection
		s.all = append(s.all, Source{Connection: connection, Origin: Discovered, File: candidate.File, secrets: func(context.Context) (source.Login, error) {
			if candidate.LacksPassword {
				return candidate.Login, fault.New(fault.SecretMissing, "the password in %q is a placeholder that the project's files do not fill. %s", candidate.File,
					s.caller.told("To have the user enter it, call dbhub_configure with no arguments.", "To enter it, run: "+addCommand(s.caller.Workspace, source.DefaultEnv)))
			}
			return candidate.Login, nil
		}})
	}
}

func problemNotes(found discover.Result) (notes []string) {
	for _, problem := range found.Problems {
		notes = append(notes, fmt.Sprintf("%q cannot be used: %s.", problem.File, strings.TrimSuffix(problem.Cause, ".")))
	}
	return notes
}

// connection names an environment of the caller's workspace.
func (c Caller) connection(env string) source.Connection {
	handle := source.Handle(cmp.Or(c.Title, filepath.Base(c.Workspace)), c.Workspace, env)
	return source.Connection{Handle: handle, Workspace: c.Workspace, Env: env}
}

// env returns the caller's connection of exactly that name, or nil.
func (s *sources) env(name string) *Source {
	if i := slices.IndexFunc(s.all, func(e Source) bool { return e.Workspace == s.caller.Workspace && e.Env == name }); i >= 0 {
		return &s.all[i]
	}
	return nil
}

func (s *sources) checkEnabled() error {
	if problem := s.caller.Config.problem; problem != nil {
		return problem
	}
	if !s.settings.Enabled {
		return fault.New(fault.PluginDisabled, "the user has turned the database tools off. Tell the user, who can run dbhub-live settings --enabled, and try no other route.")
	}
	return nil
}
