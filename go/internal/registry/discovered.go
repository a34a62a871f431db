package registry

import (
	"context"
	"slices"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/source"
)

// consentToDiscovered asks what Configure would ask, since the model can write the project's files too.
func (r *Registry) consentToDiscovered(ctx context.Context, known *Snapshot, src Source) error {
	former, err := r.FormerUse(known, src.Env, src.Target)
	effects := phrase.Join(" ", former, known.ForeignFile(src.Target))
	if err != nil || effects.IsZero() {
		return err
	}
	text := phrase.New("Connect to %s, which %q names? %s", src.Target, src.File, effects)
	err = known.caller.Confirm(ctx, "discovered", text, phrase.New("using %s", src.Target))
	if fault.Is(err, fault.ApprovalUnavailable) {
		return fault.Append(err, "%s The user can store it with: dbhub-live set default --access ask", effects)
	}
	return err
}

// hasRenamed reports whether the database that discovery finds is already listed, under the name that it was given
// in place of default. It is found again once that connection is deleted, or the project's files name another.
func (s *Snapshot) hasRenamed(found source.Target) bool {
	return slices.ContainsFunc(s.All, func(src Source) bool {
		return src.Workspace == s.caller.Workspace && src.Entry != nil && src.Entry.WasDefault &&
			src.String() == found.String()
	})
}

// FormerUse says where else a name that no stored connection has leads, or led until the model renamed its connection.
// Whoever relies on the name would be sent to the target unawares.
func (r *Registry) FormerUse(known *Snapshot, env string, target source.Target) (phrase.Phrase, error) {
	if other, err := known.Find(env); err == nil && other.Env != env && !SameTarget(other.Target, target) {
		return phrase.New("Until now the name %q stood for %s.", env, other.Heading()), nil
	}
	vacancies, err := r.Store.Vacancies()
	for _, vacancy := range vacancies {
		if vacancy.Is(known.caller.Workspace, env) && !SameTarget(vacancy.Target, target) {
			return phrase.New("The name %q stood for %s until that was renamed.", env, Route(vacancy.Target)), nil
		}
	}
	return phrase.Phrase{}, err
}
