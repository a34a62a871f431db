package setup

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"dsh-dbhub-live/internal/audit"
	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/registry"
	"dsh-dbhub-live/internal/source"
)

// confirmLoosening needs the user's yes if the access or the masks are looser than the connection's.
// A refusal is audited.
func (m Manager) confirmLoosening(
	ctx context.Context, caller door.Caller, before source.Connection, access source.Access, masks source.Masks,
) error {
	var questions []phrase.Phrase
	var changes []string
	if access.LooserThan(before.Access) {
		questions = append(questions, phrase.New("Loosen %s from %s to %s?",
			phrase.New("%s %s", before.Name(), before.Target), before.Access, access))
		changes = append(changes, describeAccessChange(before.Access, access))
	}
	if masks.LooserThan(before.Masks) {
		questions = append(questions, maskQuestion(caller, before, masks))
		changes = append(changes, describeMaskChange(before.Masks, masks))
	}
	if questions == nil {
		return nil
	}
	r := m.Log.Begin(caller, before.Handle)
	err := caller.Confirm(ctx, "loosen", phrase.Join(" ", questions...), phrase.New("loosening %s", before.Name()))
	if err != nil {
		r.Statement, r.Decision = strings.Join(changes, "; "), audit.DecisionOn(err)
		r.Finish(err)
	}
	return err
}

// recordChange runs apply, which turns the connection before into after, and audits that. Before is nil for a new
// connection, and after for a removal. A loosening or a removal does not happen unless it is in the log.
func (m Manager) recordChange(caller door.Caller, before, after *source.Connection, apply func() error) (err error) {
	change := describeChange(before, after)
	if change == "" {
		return apply()
	}
	r := m.Log.Begin(caller, before.Handle)
	r.Statement, r.Decision = change, audit.Allowed
	isRename := after != nil && after.Env != before.Env
	if isRename {
		r.RenamedTo = caller.Connection(after.Env).Handle // so that the reserved line has room for it
	}
	if after == nil || after.Access.LooserThan(before.Access) || after.Masks.LooserThan(before.Masks) {
		if err := reserve(r); err != nil {
			return err
		}
	}
	if err = apply(); err == nil && isRename {
		r.RenamedTo = after.Handle
	}
	r.Finish(err)
	return err
}

func reserve(r *audit.Record) error {
	if err := r.Reserve(); err != nil {
		return fault.New(fault.StoreError, "nothing was changed, because it cannot be put in the audit log: %v. %s",
			err, audit.CheckDataFolder)
	}
	return nil
}

// describeChange is empty if nothing changes of where an existing connection leads, what it allows or its name.
func describeChange(before, after *source.Connection) string {
	if before == nil {
		return ""
	}
	if after == nil {
		return fmt.Sprintf("remove %s with access %s", before.Target, before.Access)
	}
	var changes []string
	if after.Access != before.Access {
		changes = append(changes, describeAccessChange(before.Access, after.Access))
	}
	if after.Masks != before.Masks {
		changes = append(changes, describeMaskChange(before.Masks, after.Masks))
	}
	if registry.Route(after.Target).String() != registry.Route(before.Target).String() {
		changes = append(changes, fmt.Sprintf("replace %s with %s", before.Target, after.Target))
	}
	if cmp.Or(after.Env, before.Env) != before.Env {
		changes = append(changes, fmt.Sprintf("rename to %q", after.Env))
	}
	return strings.Join(changes, "; ")
}

func describeAccessChange(from, to source.Access) string {
	return fmt.Sprintf("%s access from %s to %s", direction(to.LooserThan(from)), from, to)
}

func direction(isLooser bool) string {
	if isLooser {
		return "loosen"
	}
	return "tighten"
}
