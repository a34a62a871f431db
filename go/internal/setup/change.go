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

// confirmLoosening needs the user's yes if the access to is looser than the connection's. A refusal is audited.
func (m Manager) confirmLoosening(
	ctx context.Context, caller door.Caller, before source.Connection, to source.Access,
) error {
	if !to.LooserThan(before.Access) {
		return nil
	}
	r := m.Log.Begin(caller, before.Handle)
	text := phrase.New("Loosen %s from %s to %s?", before.Heading(), before.Access, to)
	err := caller.Confirm(ctx, "loosen", text, phrase.New("loosening %s", before.Handle))
	if err != nil {
		r.Statement, r.Decision = describeAccessChange(before.Access, to), audit.DecisionOn(err)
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
	if after == nil || after.Access.LooserThan(before.Access) {
		if err := r.Reserve(); err != nil {
			return fault.New(fault.StoreError, "nothing was changed, because it cannot be put in the audit log: %v. %s",
				err, audit.CheckDataFolder)
		}
	}
	err = apply()
	r.Finish(err)
	return err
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
	if registry.Route(after.Target).String() != registry.Route(before.Target).String() {
		changes = append(changes, fmt.Sprintf("replace %s with %s", before.Target, after.Target))
	}
	if cmp.Or(after.Env, before.Env) != before.Env {
		changes = append(changes, fmt.Sprintf("rename to %q", after.Env))
	}
	return strings.Join(changes, "; ")
}

func describeAccessChange(from, to source.Access) string {
	verb := "tighten"
	if to.LooserThan(from) {
		verb = "loosen"
	}
	return fmt.Sprintf("%s access from %s to %s", verb, from, to)
}
