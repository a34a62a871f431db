package hub

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
)

// confirmLoosening needs the user's yes if the access to is looser than the connection's. A refusal is audited.
func (h *Hub) confirmLoosening(ctx context.Context, caller Caller, before source.Connection, to source.Access) error {
	if !to.LooserThan(before.Access) {
		return nil
	}
	r := h.record(caller, before.Handle)
	text := fmt.Sprintf("Loosen %s from %s to %s?", heading(before), before.Access, to)
	err := caller.confirm(ctx, "loosen", text, "loosening "+before.Handle)
	if err != nil {
		r.Statement, r.Decision = describeAccessChange(before.Access, to), decisionOn(err)
		r.finish(err)
	}
	return err
}

// recordChange runs apply, which turns the connection before into after, and audits that. Before is nil for a new
// connection, and after for a removal. A loosening or a removal does not happen unless it is in the log.
func (h *Hub) recordChange(caller Caller, before, after *source.Connection, apply func() error) (err error) {
	change := describeChange(before, after)
	if change == "" {
		return apply()
	}
	r := h.record(caller, before.Handle)
	r.Statement, r.Decision = change, decisionAllowed
	if after == nil || after.Access.LooserThan(before.Access) {
		if err := r.reserveLine(); err != nil {
			return fault.New(fault.StoreError, "nothing was changed, because it cannot be put in the audit log: %v. %s",
				err, checkDataFolder)
		}
	}
	err = apply()
	r.finish(err)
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
	if route(after.Target) != route(before.Target) {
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

// decisionOn is the audit log's word for the outcome of a question.
func decisionOn(err error) string {
	switch {
	case err == nil:
		return decisionApproved
	case fault.Is(err, fault.ApprovalDenied):
		return decisionDenied
	case fault.Is(err, fault.ApprovalUnavailable):
		return decisionUnavailable
	}
	return decisionNone
}
