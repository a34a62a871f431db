package hub

import (
	"context"
	"errors"
	"time"

	"dsh-dbhub-live/internal/audit"
	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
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
)

// record is a call's audit entry in the making.
type record struct {
	audit.Entry
	log      audit.Log
	started  time.Time
	reserved *audit.Line
}

func (h *Hub) record(caller Caller, name string) *record {
	if source.LooksLikeConnectionString(name) {
		name = ""
	}
	now := time.Now()
	return &record{log: h.audit, started: now, Entry: audit.Entry{
		Time:     now.UTC().Truncate(time.Millisecond),
		Source:   display.Shorten(name, maxNameBytes),
		Origin:   caller.Origin,
		Decision: decisionNone,
	}}
}

// reserve puts a write on record before it runs. If the process dies, the outcome stays unknown.
func (r *record) reserve() (err error) {
	r.Outcome = string(fault.OutcomeUnknown)
	if r.reserved, err = r.log.Reserve(r.Entry); err != nil {
		return fault.New(fault.AuditFailed, "the write did not run, because it cannot be put in the audit log: %v. Check the data folder's permissions and free space.", err)
	}
	return nil
}

// finish logs the call. The call itself is over, so a failure to log cannot change its result.
func (r *record) finish(err error) {
	r.DurationMS, r.Outcome = time.Since(r.started).Milliseconds(), "ok"
	if err != nil {
		r.Outcome = string(fault.From(err).Code)
	}
	switch {
	case errors.Is(err, ErrAnswerLater):
	case r.reserved != nil:
		_ = r.reserved.Complete(r.Entry)
	default:
		_ = r.log.Append(r.Entry)
	}
}

// Reject logs a call whose arguments a door could not read.
func (h *Hub) Reject(caller Caller, operation string, err error) {
	r := h.record(caller, "")
	r.Statement = operation
	r.finish(err)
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
