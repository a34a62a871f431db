// Package registry knows which connections there are, wherever they are defined, and which one a name means.
package registry

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"dsh-dbhub-live/internal/discover"
	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/mask"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/store"
	"dsh-dbhub-live/internal/tunnel"
)

// Registry reads the connections of one data folder.
type Registry struct {
	Store store.Store
	// Upgrade, if set, runs before the store is first read, and again only until it says that it is finished.
	// Its note says what an earlier version left that could not be taken over.
	Upgrade func(context.Context, door.Host) (note phrase.Phrase, isFinished bool, err error)

	isUpgraded atomic.Bool
	// maskKeys has those that have been derived, by their purpose.
	maskKeys sync.Map
}

// Read returns what the store holds, which the caller must not change, and the upgrade's note.
func (r *Registry) Read(ctx context.Context, host door.Host) (data *store.Data, note phrase.Phrase, err error) {
	if r.Upgrade != nil && !r.isUpgraded.Load() {
		var isFinished bool
		if note, isFinished, err = r.Upgrade(ctx, host); err != nil {
			return nil, note, err
		}
		r.isUpgraded.Store(isFinished)
	}
	data, err = r.Store.Load()
	return data, note, err
}

// Source is a connection, wherever it is defined.
type Source struct {
	source.Connection
	Origin Origin `json:"origin"`
	// File is where a discovered connection was found.
	File string `json:"file,omitempty"`

	// Entry is nil unless it is stored.
	Entry *store.Entry `json:"-"`
	// problem is why a declared connection cannot be used.
	problem error
	// login is called only for the source in use.
	login func(context.Context) (source.Login, error)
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

// Unlocked is a source with its login.
type Unlocked struct {
	Source
	Login source.Login
	// Masker is set by Usable, unless the caller may see every value.
	Masker *mask.Masker
}

// Unlock opens the login.
func (s Source) Unlock(ctx context.Context) (Unlocked, error) {
	if s.problem != nil {
		return Unlocked{Source: s}, s.problem
	}
	login, err := s.login(ctx)
	return Unlocked{Source: s, Login: login}, err
}

// Snapshot is every connection as one caller sees it at one moment.
type Snapshot struct {
	caller   door.Caller
	Settings Settings
	All      []Source
	// everywhere has every connection, those that the caller cannot see too.
	everywhere []*source.Connection
	// discovered is the one of them that was found in the project's files, if any.
	discovered *source.Connection
	// Notes say what could not be read.
	Notes []phrase.Phrase
}

// Snapshot reads every connection that the caller can see.
func (r *Registry) Snapshot(ctx context.Context, caller door.Caller) (*Snapshot, error) {
	s, err := r.configured(ctx, caller)
	if err == nil {
		s.addDiscovered()
	}
	return s, err
}

// configured leaves out what would be discovered, which costs a look at the project's files.
func (r *Registry) configured(ctx context.Context, caller door.Caller) (*Snapshot, error) {
	return r.configuredIn(ctx, caller, func(string) bool { return true })
}

// configuredIn also leaves out the stored connections of unwanted workspaces.
func (r *Registry) configuredIn(
	ctx context.Context, caller door.Caller, wanted func(workspace string) bool,
) (*Snapshot, error) {
	data, note, err := r.Read(ctx, caller.Host)
	if err != nil {
		return nil, err
	}
	s := &Snapshot{caller: caller, Settings: r.Effective(data.Preferences, caller)}
	if !note.IsZero() {
		s.Notes = append(s.Notes, note)
	}
	if problem := caller.Config.Problem; problem != nil {
		s.Notes = append(s.Notes, fault.From(problem).Phrase())
	}
	if rows := caller.Config.DefaultMaxRows; rows != nil && *rows != s.Settings.DefaultMaxRows {
		s.Notes = append(s.Notes, phrase.New("defaultMaxRows in the config block is out of range, so the limit is %d.",
			s.Settings.DefaultMaxRows))
	}
	s.addDeclared(ctx)
	declared := s.All
	s.All = slices.Grow(s.All, len(data.Connections))
	for i := range data.Connections {
		entry := &data.Connections[i]
		if s.everywhere = append(s.everywhere, &entry.Connection); !wanted(entry.Workspace) {
			continue
		}
		if named(declared, entry.Workspace, entry.Env) != nil {
			s.Notes = append(s.Notes, phrase.New("The stored connection %q is hidden by the declared one.", entry.Env))
			continue
		}
		login := func(context.Context) (source.Login, error) { return r.storedLogin(*entry) }
		s.All = append(s.All, Source{Connection: entry.Connection, Origin: Stored, Entry: entry, login: login})
	}
	s.raiseMasks()
	return s, nil
}

func (r *Registry) storedLogin(entry store.Entry) (source.Login, error) {
	login, _, err := r.Store.Unseal(entry)
	if err == nil && entry.Incomplete {
		err = fault.New(fault.SecretMissing, "a secret of %s is kept by DSH's credential service, which has not "+
			"given it. The user starts DSH and uses any database tool once, or runs: %s",
			entry.Handle, door.AddCommand(entry.Workspace, entry.Env, "--replace"))
	}
	return login, err
}

func (s *Snapshot) addDiscovered() {
	if s.Env(source.DefaultEnv) != nil {
		return
	}
	found := discover.Automatic(s.caller.Workspace)
	s.Notes = append(s.Notes, ProblemNotes(found)...)
	for _, candidate := range found.Candidates {
		if s.hasRenamed(candidate.Target) {
			continue
		}
		connection := s.caller.Connection(source.DefaultEnv)
		connection.Target, connection.Access = candidate.Target, s.Ceiling(candidate.Target)
		connection.Masks = s.MaskFloor(candidate.Target)
		s.everywhere, s.discovered = append(s.everywhere, &connection), &connection
		login := func(context.Context) (source.Login, error) {
			if !candidate.LacksPassword {
				return candidate.Login, nil
			}
			// Only a person's wording shows the command.
			next := phrase.New("To have the user enter it, call dbhub_configure with no arguments.%.0s",
				door.AddCommand(s.caller.Workspace, source.DefaultEnv))
			return candidate.Login, fault.New(fault.SecretMissing,
				"the password in %q is a placeholder that the project's files do not fill. %s", candidate.File, next)
		}
		s.All = append(s.All, Source{Connection: connection, Origin: Discovered, File: candidate.File, login: login})
	}
}

// ProblemNotes says which of a project's files, or what in them, could not be used.
func ProblemNotes(found discover.Result) (notes []phrase.Phrase) {
	for _, problem := range found.Problems {
		if cause := problem.Cause.WithoutFullStop(); problem.IsPartial {
			notes = append(notes, phrase.New("Part of %q was left out: %s.", problem.File, cause))
		} else {
			notes = append(notes, phrase.New("%q cannot be used: %s.", problem.File, cause))
		}
	}
	return append(notes, found.Guesses...)
}

// Env returns the caller's connection of exactly that name, or nil.
func (s *Snapshot) Env(name string) *Source { return named(s.All, s.caller.Workspace, name) }

func named(sources []Source, workspace, env string) *Source {
	for i := range sources {
		if sources[i].Workspace == workspace && sources[i].Env == env {
			return &sources[i]
		}
	}
	return nil
}

// Everywhere returns every connection, those that the caller cannot see too.
func (s *Snapshot) Everywhere() []*source.Connection {
	s.addDiscovered()
	return s.everywhere
}

// CheckEnabled fails if the tools are off.
func (s *Snapshot) CheckEnabled() error {
	if problem := s.caller.Config.Problem; problem != nil {
		return problem
	}
	if !s.Settings.Enabled {
		return fault.New(fault.PluginDisabled, "the user has turned the database tools off. "+
			"Tell the user, who can run dbhub-live settings --enabled, and try no other route.")
	}
	return nil
}

// Route names the target and the way there, for the user.
func Route(target source.Target) phrase.Phrase {
	if target.SSH == (source.SSH{}) {
		return phrase.Plain(target.String())
	}
	return phrase.New("%s through SSH %s", target, tunnel.Describe(target.SSH))
}
