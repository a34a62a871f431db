package txn

import (
	"context"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/result"
	"dsh-dbhub-live/internal/statement"
)

// savepoint is one that the script has set.
type savepoint struct {
	name      string
	statement int
	// isUsed means that the script has rolled back to it.
	isUsed bool
}

// followSavepoints settles the statements that a ROLLBACK TO has taken back.
func (t *transaction) followSavepoints(i int, state engine.State) {
	control, name := t.script[i].Control(), t.script[i].SavepointName()
	if control == statement.Savepoint {
		t.savepoints = append(t.savepoints, savepoint{name: name, statement: i})
	}
	if control != statement.Release && control != statement.RollbackTo {
		return
	}
	at := len(t.savepoints) - 1
	for at >= 0 && t.savepoints[at].name != name {
		at--
	}
	switch {
	case control == statement.Release:
		t.savepoints = t.savepoints[:max(at, 0)]
	case at < 0: // a procedure set it, at a point that we did not see
		t.ledger.settle(result.SelfManaged)
	default:
		t.savepoints = t.savepoints[:at+1]
		t.savepoints[at].isUsed = true
		outcome := result.RolledBack
		if state == engine.PartlyKept {
			outcome = result.PartlyKept
		}
		t.ledger.settleRange(t.savepoints[at].statement, i+1, outcome)
	}
}

// mark prepares for checkMark, at the first point where no statement of the script could notice.
func (t *transaction) mark(ctx context.Context, i int) error {
	if t.isMarked || i > t.lastCall || i > 0 && t.script[i-1].IsWatched() {
		return nil
	}
	err := t.conn.(engine.Marker).Mark(ctx)
	if t.isMarked = err == nil; fault.Is(err, fault.ExecutionError) {
		return nil // the server has no savepoints
	}
	return err
}

// checkMark gives a fate to the work up to the last procedure, if that has ended the transaction.
func (t *transaction) checkMark(ctx context.Context, ifEnded result.Fate) {
	if t.uncheckedCall < 0 {
		return
	}
	if !t.isMarked || !t.conn.(engine.Marker).Unmark(ctx) {
		t.ledger.settleRange(0, t.uncheckedCall+1, ifEnded)
	}
	t.uncheckedCall, t.isMarked = -1, false
}
