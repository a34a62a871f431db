package registry

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/nearest"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/source"
)

const maxSuggestions = 5

var listCommand = phrase.New("dbhub_list_sources")

// Find returns the source with this handle, or with this environment name in the caller's workspace.
func (s *Snapshot) Find(name string) (Source, error) {
	if source.LooksLikeConnectionString(name) {
		return Source{}, source.ErrNotAName
	}
	name = display.Shorten(strings.TrimSpace(name), source.MaxNameBytes)
	if name == "" {
		return Source{}, fault.New(fault.InvalidInput,
			"no source is named. Give a handle or an environment name; %s shows them.", listCommand)
	}
	env, _ := source.EnvName(name)
	if i := slices.IndexFunc(s.All, func(e Source) bool { return strings.EqualFold(e.Handle, name) }); i >= 0 {
		return s.All[i], nil
	}
	for _, matches := range []func(Source) bool{
		func(e Source) bool { return e.Workspace == s.caller.Workspace && e.Env == env },
		func(e Source) bool { return e.Workspace == s.caller.Workspace && strings.EqualFold(e.Env, env) },
		func(e Source) bool { return e.Entry != nil && slices.Contains(e.Entry.Aliases, strings.ToLower(name)) },
	} {
		// "Prod" is no answer to "prod" if "PROD" exists too.
		if i := slices.IndexFunc(s.All, matches); i >= 0 && !slices.ContainsFunc(s.All[i+1:], matches) {
			return s.All[i], nil
		}
	}
	err := unknownSource(s.All, s.caller, name)
	for _, note := range s.Notes {
		err = fault.Append(err, "%s", note)
	}
	return Source{}, err
}

// Lookup finds a source in any workspace.
func (r *Registry) Lookup(ctx context.Context, caller door.Caller, name string) (*Snapshot, Source, error) {
	known, err := r.configured(ctx, caller)
	if err != nil {
		return nil, Source{}, err
	}
	found, err := known.Find(name)
	if err != nil || strings.EqualFold(found.Env, source.DefaultEnv) {
		known.addDiscovered()
		found, err = known.Find(name)
	}
	return known, found, err
}

// Usable finds a source that the caller may query.
func (r *Registry) Usable(ctx context.Context, caller door.Caller, name string) (*Snapshot, Unlocked, error) {
	known, found, err := r.Lookup(ctx, caller, name)
	if known != nil {
		err = cmp.Or(known.CheckEnabled(), err)
	}
	if err == nil && found.Workspace != caller.Workspace {
		err = fault.New(fault.OtherWorkspace, "%s belongs to the workspace %s. Copy it here with dbhub_configure "+
			"and copyFrom, which the user confirms.", found.Handle, display.Visible(found.Workspace))
	}
	if err == nil && found.Origin == Discovered {
		err = r.consentToDiscovered(ctx, known, found)
	}
	if err != nil {
		return nil, Unlocked{Source: found}, err
	}
	ready, err := found.Unlock(ctx)
	ready.Masker = r.masker(ctx, known, found)
	return known, ready, err
}

func unknownSource(entries []Source, caller door.Caller, name string) error {
	near := nearest.Rank(entries, maxSuggestions, func(e Source) (nearest.Distance, bool) {
		distance := nearest.Between(name, e.Handle, e.Env)
		if e.Workspace == caller.Workspace {
			return distance, true
		}
		// Another workspace's connection is named only if it is close, and after an own one that is as close.
		distance.Slips++
		return distance, distance.Slips <= 3
	})
	if len(near) == 0 {
		return fault.New(fault.UnknownSource, "there is no source %q, and this workspace has no connection. "+
			"Add one with dbhub_configure, or the user runs: %s", name, door.AddCommand(caller.Workspace, source.DefaultEnv))
	}
	var labels []phrase.Phrase
	for _, e := range near {
		if e.Workspace == caller.Workspace {
			labels = append(labels, phrase.New("%s (%s)", e.Handle, e.Env))
		} else {
			labels = append(labels, phrase.New("%s (another workspace)", e.Handle))
		}
	}
	return fault.New(fault.UnknownSource, "there is no source %q. Nearest: %s. %s shows them all.",
		name, phrase.Join(", ", labels...), listCommand)
}

// ErrChanged reports a connection that somebody changed while the call was under way.
func ErrChanged(name phrase.Phrase) error {
	return fault.New(fault.SourceChanged, "%s changed in the meantime, so nothing was done. Try again.", name)
}

// ErrDeclared reports an attempt to change a declared connection.
func ErrDeclared(env string) error {
	return fault.New(fault.SourceDeclared, "%q is declared in the plugin's config block, and changes only there. "+
		"Use it as it is, or choose another name.", env)
}

// Handle returns the handle that a name stands for, or the name if no connection has it any more.
func (r *Registry) Handle(ctx context.Context, caller door.Caller, name string) string {
	if _, found, err := r.Lookup(ctx, caller, name); err == nil {
		return found.Handle
	}
	return name
}
