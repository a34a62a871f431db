package audit

import (
	"errors"
	"log/slog"
	"time"

	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/source"
)

// The log's words for a call's kind, and for what the access policy made of it.
const (
	Read  = "read"
	Write = "write"

	Undecided   = "none"
	Allowed     = "allowed"
	Approved    = "approved"
	Refused     = "refused"
	Denied      = "denied"
	Unavailable = "unavailable"
)

// MaxStatementBytes bounds an entry's statement.
const MaxStatementBytes = 500

// CheckDataFolder is the next step when the log cannot be written.
var CheckDataFolder = phrase.New("Check the data folder's permissions and free space.")

// Record is a call's entry in the making.
type Record struct {
	Entry
	log      Log
	started  time.Time
	reserved *Line
	note     func(phrase.Phrase)
}

// Begin starts the record of a call that names a source.
func (l Log) Begin(caller door.Caller, name string) *Record {
	if source.LooksLikeConnectionString(name) {
		name = ""
	}
	now := time.Now()
	return &Record{log: l, started: now, note: caller.Note, Entry: Entry{
		Time:     now.UTC().Truncate(time.Millisecond),
		Source:   display.Shorten(name, source.MaxNameBytes),
		Origin:   caller.Origin,
		Decision: Undecided,
	}}
}

// Reserve puts a change on record before it is made. If the process dies, its outcome stays unknown.
func (r *Record) Reserve() (err error) {
	r.Outcome = string(fault.OutcomeUnknown)
	r.reserved, err = r.log.Reserve(r.Entry)
	return err
}

// Finish logs the call. The call itself is over, so a failure to log cannot change its result, and is only reported.
func (r *Record) Finish(err error) {
	r.DurationMS, r.Outcome = time.Since(r.started).Milliseconds(), "ok"
	if err != nil {
		r.Outcome = string(fault.From(err).Code)
	}
	slog.Debug("call audited", "kind", r.Kind, "decision", r.Decision, "transaction", r.Transaction, "rows", r.Rows)
	switch {
	case errors.Is(err, door.ErrAnswerLater):
	case r.reserved != nil:
		if failure := r.reserved.Complete(r.Entry); failure != nil && r.note != nil {
			r.note(phrase.New("The audit log has this call, but not its outcome: %v. %s", failure, CheckDataFolder))
		}
	default:
		if failure := r.log.Append(r.Entry); failure != nil && r.note != nil && !fault.Is(err, fault.AuditFailed) {
			r.note(phrase.New("This call is not in the audit log: %v. %s", failure, CheckDataFolder))
		}
	}
}

// DecisionOn is the log's word for the outcome of a question.
func DecisionOn(err error) string {
	switch {
	case err == nil:
		return Approved
	case fault.Is(err, fault.ApprovalDenied):
		return Denied
	case fault.Is(err, fault.ApprovalUnavailable):
		return Unavailable
	}
	return Undecided
}
