package hub

import (
	"context"
	"errors"
	"fmt"
	"time"

	"dsh-dbhub-live/internal/audit"
	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/statement"
)

// The audit log's words for a call's kind, and for what the access rule made of it.
const (
	kindRead  = "read"
	kindWrite = "write"

	decisionNone        = "none"
	decisionAllowed     = "allowed"
	decisionApproved    = "approved"
	decisionRefused     = "refused"
	decisionDenied      = "denied"
	decisionUnavailable = "unavailable"

	maxSummaryBytes = 500

	checkDataFolder = "Check the data folder's permissions and free space."
)

// record is a call's audit entry in the making.
type record struct {
	audit.Entry
	log      audit.Log
	started  time.Time
	reserved *audit.Line
	note     func(...string)
}

func (h *Hub) record(caller Caller, name string) *record {
	if source.LooksLikeConnectionString(name) {
		name = ""
	}
	now := time.Now()
	return &record{log: h.audit, started: now, note: caller.note, Entry: audit.Entry{
		Time:     now.UTC().Truncate(time.Millisecond),
		Source:   display.Shorten(name, maxNameBytes),
		Origin:   caller.Origin,
		Decision: decisionNone,
	}}
}

// reserve puts a write on record before it runs. If the process dies, the outcome stays unknown.
func (r *record) reserve() error {
	if err := r.reserveLine(); err != nil {
		return fault.New(fault.AuditFailed, "the write did not run, because it cannot be put in the audit log: %v. %s",
			err, checkDataFolder)
	}
	return nil
}

func (r *record) reserveLine() (err error) {
	r.Outcome = string(fault.OutcomeUnknown)
	r.reserved, err = r.log.Reserve(r.Entry)
	return err
}

// finish logs the call. The call itself is over, so a failure to log cannot change its result, and is only reported.
func (r *record) finish(err error) {
	r.DurationMS, r.Outcome = time.Since(r.started).Milliseconds(), "ok"
	if err != nil {
		r.Outcome = string(fault.From(err).Code)
	}
	switch {
	case errors.Is(err, ErrAnswerLater):
	case r.reserved != nil:
		if err := r.reserved.Complete(r.Entry); err != nil {
			r.note(fmt.Sprintf("The audit log has this call, but not its outcome: %v. %s", err, checkDataFolder))
		}
	default:
		if failure := r.log.Append(r.Entry); failure != nil && !fault.Is(err, fault.AuditFailed) {
			r.note(fmt.Sprintf("This call is not in the audit log: %v. %s", failure, checkDataFolder))
		}
	}
}

// Reject logs a call that a door did not pass on. The query holds what could be read of its arguments.
func (h *Hub) Reject(ctx context.Context, caller Caller, operation string, query Query, err error) {
	r := h.record(caller, query.Source)
	r.Statement = operation
	defer r.finish(err)
	if query.Source == "" {
		return
	}
	var named unlocked
	if _, found, err := h.lookup(ctx, caller, query.Source); err == nil {
		r.Source = found.Handle
		named, _ = found.unlock(ctx)
	}
	if statement.Check(query.SQL) == nil {
		r.Statement = statement.Default(named.Engine).Summary(query.SQL, named.login.Scrub, maxSummaryBytes)
	}
}

// Audit returns up to limit log entries that pass the filter, newest first.
func (h *Hub) Audit(keep func(audit.Entry) bool, limit int) ([]audit.Entry, error) {
	entries, err := h.audit.Read(keep, limit)
	if err != nil {
		return nil, fault.New(fault.StoreError, "the audit log cannot be read: %v. Check the data folder's permissions.", err)
	}
	return entries, nil
}

// Handle returns the handle that a name stands for, or the name if no connection has it any more.
func (h *Hub) Handle(ctx context.Context, caller Caller, name string) string {
	if _, found, err := h.lookup(ctx, caller, name); err == nil {
		return found.Handle
	}
	return name
}
