package registry

import (
	"cmp"
	"context"
	"slices"

	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/phrase"
)

// Sources returns every connection by workspace, the caller's first, and notes on what could not be read.
func (r *Registry) Sources(ctx context.Context, caller door.Caller) (all []Source, notes []phrase.Phrase, err error) {
	known, err := r.Snapshot(ctx, caller)
	if err != nil {
		return nil, nil, err
	}
	return known.Sorted(), known.Notes, nil
}

// OwnSources is Sources for the caller's workspace alone, and cheap enough to call for every workspace in turn.
func (r *Registry) OwnSources(
	ctx context.Context, caller door.Caller,
) (own []Source, notes []phrase.Phrase, err error) {
	known, err := r.configuredIn(ctx, caller, func(workspace string) bool { return workspace == caller.Workspace })
	if err != nil {
		return nil, nil, err
	}
	known.addDiscovered()
	return known.All, known.Notes, nil
}

// Sorted returns the connections by workspace, the caller's first.
func (s *Snapshot) Sorted() []Source {
	order := func(c Source) string {
		if c.Workspace == s.caller.Workspace {
			return ""
		}
		return c.Workspace
	}
	all := append([]Source{}, s.All...)
	slices.SortStableFunc(all, func(a, b Source) int { return cmp.Compare(order(a), order(b)) })
	return all
}
