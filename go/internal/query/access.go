package query

import (
	"context"
	"slices"
	"sync"

	"dsh-dbhub-live/internal/audit"
	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/policy"
	"dsh-dbhub-live/internal/registry"
	"dsh-dbhub-live/internal/session"
	"dsh-dbhub-live/internal/source"
)

// authorize applies the access policy to a write, and returns the terms on which it may run. If the user is asked,
// the session is a new one afterwards.
func (r Runner) authorize(
	ctx context.Context, j *job, s *session.Session, show previewer, whyWrite phrase.Phrase, record *audit.Record,
) (agreed terms, err error) {
	record.Decision = audit.Refused
	if j.Export != "" {
		return agreed, fault.New(fault.InvalidInput, "only reads can be exported, and %s. Nothing was changed.", whyWrite)
	}
	if err := checkWritable(ctx, j, whyWrite); err != nil {
		return agreed, err
	}
	if policy.Write(j.source.Access, j.caller.Mode) == policy.Runs && !j.movesSecrets {
		record.Decision = audit.Allowed
		protectOtherFiles(j, s, false)
		return agreed, nil
	}

	syntax := s.Dialect().Syntax
	agreed, err = askApproval(ctx, j, s, show)
	if record.Decision = audit.DecisionOn(err); err != nil {
		return agreed, err
	}
	// All must still be as the user was shown it.
	if j.snapshot, err = r.reload(ctx, j); err != nil {
		return agreed, err
	}
	if err := checkWritable(ctx, j, whyWrite); err != nil {
		record.Decision = audit.Refused
		return agreed, err
	}
	if err := s.LogIn(ctx); err != nil {
		return agreed, err
	}
	if s.Dialect().Syntax != syntax {
		return agreed, registry.ErrChanged(j.source.Name())
	}
	protectOtherFiles(j, s, true)
	return agreed, nil
}

// checkWritable refuses a write that no yes could allow.
func checkWritable(ctx context.Context, j *job, whyWrite phrase.Phrase) error {
	var cause phrase.Phrase
	switch policy.Write(j.source.Access, j.caller.Mode) {
	case policy.RefusedByConnection:
		cause = phrase.New("%s is read-only", j.source.Name())
	case policy.RefusedByHost:
		cause = phrase.New("this DSH session is in read-only mode")
	default:
		if cause = j.snapshot.CheckCeiling(ctx, j.source.Source); ctx.Err() != nil {
			return fault.Append(fault.ErrCancelled, "Nothing was changed.")
		}
	}
	if cause.IsZero() {
		return nil
	}
	return fault.New(fault.ReadOnlyViolation, "%s, and %s. %s", cause, whyWrite, door.NoOtherRoute)
}

// reload reads the connections again, and fails if the job's own has changed.
func (r Runner) reload(ctx context.Context, j *job) (*registry.Snapshot, error) {
	snapshot, found, err := r.Registry.Lookup(ctx, j.caller, j.source.Handle)
	var now registry.Unlocked
	if err == nil {
		now, err = found.Unlock(ctx)
	}
	if err != nil || now.Connection != j.source.Connection || now.Login != j.source.Login {
		return nil, registry.ErrChanged(j.source.Name())
	}
	return snapshot, snapshot.CheckEnabled()
}

// protectOtherFiles keeps a write from reaching, through ATTACH, the file of a connection that would refuse it.
func protectOtherFiles(j *job, s *session.Session, wasApproved bool) {
	guard, reachesFiles := s.Conn.(engine.FileGuard)
	if !reachesFiles {
		return
	}
	// Few writes attach a file, and only those pay for a look at the project's files.
	connections := sync.OnceValue(j.snapshot.Everywhere)
	guard.Protect(func(path string) bool {
		file := source.Target{Engine: j.source.Engine, Database: path}
		// The call's own file has passed the policy, whoever else has a connection to it.
		isOwn := file.SameServer(j.source.Target)
		return !isOwn && slices.ContainsFunc(connections(), func(other *source.Connection) bool {
			return !policy.MayReach(other.Access, j.caller.Mode, wasApproved) && file.SameServer(other.Target)
		})
	})
}
