// Package txn runs a script that writes, and knows what became of each statement.
package txn

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/result"
	"dsh-dbhub-live/internal/routine"
	"dsh-dbhub-live/internal/statement"
)

// Report is how a script ended.
type Report struct {
	Outcome result.Outcome
	// StatementOfSet holds, for each set that the sink was given, the index of its statement.
	StatementOfSet []int
	// Err is why it stopped, and Failed the index of the statement. That is past the end if the commit failed.
	Err    error
	Failed int
	// RollbackErr is why the work could not be rolled back after that.
	RollbackErr error
}

// Run runs the script once, in one transaction unless the engine or the script itself ends it.
func Run(
	ctx context.Context, conn engine.Conn, script []*statement.Statement, sink engine.Sink, hooks ...Hook,
) (report Report) {
	sets := &numbering{Sink: sink}
	t := newTransaction(conn, script, sets, hooks)
	if report.Failed, report.Err = t.run(ctx); report.Err != nil {
		report.RollbackErr = t.abort(ctx)
		slog.Debug("write failed", "statement", report.Failed+1, "rolledBack", report.RollbackErr == nil)
	}
	report.Outcome, report.StatementOfSet = t.ledger.fates, sets.statements
	return report
}

// transaction runs a script that writes.
type transaction struct {
	conn   engine.Conn
	script []*statement.Statement
	sink   *numbering
	hooks  hooks
	ledger *ledger

	open bool
	// scriptOwned means that the script opened the transaction, and so must end it.
	scriptOwned bool
	// opener is the script's BEGIN that opened the last transaction, if one did.
	opener *statement.Statement
	// autocommitOff means that the script has taken it upon itself to commit.
	autocommitOff bool
	savepoints    []savepoint
	rollsBack     bool

	// A procedure can end the transaction without the server saying so. A savepoint of ours, the mark, tells: it is
	// gone afterwards. lastCall is the index of the script's last statement that runs a procedure, and uncheckedCall
	// that of the last one that has run since the mark was checked. Each is -1 if there is none.
	lastCall, uncheckedCall int
	isMarked                bool
}

func newTransaction(conn engine.Conn, script []*statement.Statement, sink *numbering, all hooks) *transaction {
	t := &transaction{conn: conn, script: script, sink: sink, hooks: all, ledger: newLedger(script, all.settled)}
	t.lastCall, t.uncheckedCall = -1, -1
	for i, st := range script {
		if st.Control() == statement.MayCommit {
			t.lastCall = i
		}
	}
	return t
}

// run returns the index of the statement that failed, which is past the end if it was the commit.
func (t *transaction) run(ctx context.Context) (int, error) {
	if err := t.hooks.start(ctx); err != nil {
		return 0, err
	}
	for i := range t.script {
		// An interrupted statement may have done less than it should, and still succeed.
		if err := ctx.Err(); err != nil {
			return i, err
		}
		t.sink.current = i
		if err := t.step(ctx, i); err != nil {
			return i, err
		}
	}
	if cause := t.leftOpen(); !cause.IsZero() {
		return len(t.script), fault.New(fault.TransactionLeftOpen, "the script %s, so that was rolled back. "+
			"No transaction outlives a call: end it with COMMIT, or leave out transaction control.", cause)
	}
	return len(t.script), t.commit(ctx)
}

// leftOpen says how the script shows that it means to decide on its work later, as it could in the native client.
func (t *transaction) leftOpen() phrase.Phrase {
	awaited := slices.IndexFunc(t.savepoints, func(s savepoint) bool { return !s.isUsed })
	switch {
	case t.scriptOwned && t.ledger.fates.Has(pending):
		return phrase.New("began a transaction and did not end it")
	case t.autocommitOff && t.ledger.hasPendingWrite(0):
		return phrase.New("turned autocommit off and did not commit its last changes")
	case awaited >= 0 && t.ledger.hasPendingWrite(t.savepoints[awaited].statement):
		return phrase.New("set a savepoint and did not release it or commit")
	}
	return phrase.Phrase{}
}

// step opens or ends a transaction as the statement needs, and then runs it.
func (t *transaction) step(ctx context.Context, i int) (err error) {
	st := t.script[i]
	control := st.Control()
	if control == statement.MayCommitOutside && len(t.script) == 1 && routine.NewGuard(t.conn).MayCommit(ctx, st) {
		control = statement.OutsideTransaction
	}
	switch control {
	case statement.Commit, statement.Rollback:
		return t.end(ctx, i)
	case statement.Begin, statement.OutsideTransaction, statement.SelfManaged:
		if control == statement.Begin && t.scriptOwned {
			return fault.New(fault.ExecutionError, "BEGIN inside a transaction. End the first one, or use SAVEPOINT.")
		}
		if t.open && joinsEarlierWork(t.script, i) {
			if watcher, cares := t.conn.(engine.BeginWatcher); cares {
				watcher.HandOver()
			}
			t.scriptOwned = true
			t.ledger.ran(i)
			t.sink.Done(-1)
			return nil
		}
		if !t.scriptOwned {
			err = t.commit(ctx)
		}
		if control == statement.Begin {
			t.opener = st
		}
	case statement.CommitsImplicitly:
		t.checkMark(ctx, result.SelfManaged)
		err = t.begin(ctx)
	default:
		if err = t.begin(ctx); err == nil {
			err = t.mark(ctx, i)
		}
	}
	if err != nil {
		return err
	}
	return t.exec(ctx, i, control)
}

// exec runs a statement, and records what the engine says became of the work so far.
func (t *transaction) exec(ctx context.Context, i int, control statement.Control) error {
	st := t.script[i]
	step, err := t.hooks.before(ctx, i, st, t.sink, t.open && mayCommit(st, control))
	if err != nil {
		return err
	}
	state := engine.Pending
	if t.rollsBack = step.RollsBack; step.Run != nil {
		err = step.Run(ctx, counter{step.Sink, step})
	} else {
		state, err = t.conn.Exec(ctx, step.Statement, counter{step.Sink, step})
	}
	t.ledger.ran(i)
	if st.HasWord("autocommit") && st.IsSetting() {
		t.autocommitOff = st.TurnsAutocommitOff()
	}
	if control == statement.MayCommit {
		// Checking releases the script's savepoints, and leaves traces of its own.
		if t.uncheckedCall = i; err == nil && !st.IsWatched() && len(t.savepoints) == 0 {
			t.checkMark(ctx, result.SelfManaged)
		}
	}
	if err == nil {
		t.followSavepoints(i, state)
	}
	switch state {
	case engine.Pending:
		t.scriptOwned = t.scriptOwned || !t.open
		t.open = true
		if control == statement.SelfManaged {
			t.ledger.fates[i] = result.SelfManaged // some of it may have run before its BEGIN
		}
	case engine.Committed:
		t.settle(result.Committed)
		if err != nil {
			t.ledger.fates[i] = result.FailedAlone
		}
	case engine.CommittedBefore:
		t.ledger.settleRange(i, i+1, result.RolledBack)
		t.settle(result.Committed)
	case engine.Unknown:
		if err == nil {
			t.ledger.settle(result.SelfManaged)
		} else {
			t.ledger.settle(result.Unknown)
		}
		if control == statement.SelfManaged {
			t.open, t.scriptOwned = false, false
		}
	}
	if err != nil {
		return err
	}
	return t.hooks.after(ctx, step)
}

// end carries out the script's own COMMIT or ROLLBACK.
func (t *transaction) end(ctx context.Context, i int) (err error) {
	st := t.script[i]
	t.ledger.ran(i)
	switch {
	case !t.open:
		t.ledger.fates[i] = t.ledger.fates[max(i-1, 0)] // there was nothing left for it to do
		t.settle(result.Committed)
	case st.Control() == statement.Commit:
		err = t.commit(ctx)
	default:
		t.checkMark(ctx, result.SelfManaged)
		err = t.rollback(ctx)
	}
	if err == nil && st.Chains() {
		err = t.chain(ctx)
	}
	if err == nil {
		t.sink.Done(-1)
	}
	return err
}

// chain opens the next transaction with the options of the last.
func (t *transaction) chain(ctx context.Context) error {
	if t.scriptOwned = true; t.opener == nil {
		return t.begin(ctx)
	}
	t.open = true
	_, err := t.conn.Exec(ctx, t.opener, &engine.Table{})
	return err
}

func (t *transaction) begin(ctx context.Context) error {
	if t.open {
		return nil
	}
	t.open, t.opener = true, nil
	return t.conn.Begin(ctx)
}

func (t *transaction) commit(ctx context.Context) error {
	if !t.open {
		return nil
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	t.checkMark(ctx, result.SelfManaged)
	if err := t.hooks.beforeCommit(ctx); err != nil {
		return err
	}
	err := t.conn.Commit(ctx)
	switch {
	case err == nil:
		t.settle(result.Committed)
	case fault.Is(err, fault.LockTimeout): // the engine answered, so nothing was committed
	case ctx.Err() != nil, fault.Is(err, fault.SourceUnreachable):
		t.settle(result.Unknown)
	}
	return err
}

func (t *transaction) rollback(ctx context.Context) error {
	err := t.conn.Rollback(ctx)
	if errors.Is(err, engine.ErrPartialRollback) {
		t.settle(result.PartlyKept)
		return nil
	}
	if err == nil {
		t.settle(result.RolledBack)
	}
	return err
}

// abort rolls back after a failure, even one that ended ctx. It returns why it could not.
func (t *transaction) abort(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	t.checkMark(ctx, result.Unknown)
	err := t.rollback(ctx)
	switch {
	case err == nil:
	case t.conn.Dialect().TablesWithoutTransactions && !t.rollsBack:
		t.settle(result.Lost)
	default:
		t.settle(result.Abandoned)
	}
	return err
}

func (t *transaction) settle(f result.Fate) {
	t.ledger.settle(f)
	t.open, t.scriptOwned, t.savepoints, t.uncheckedCall, t.isMarked = false, false, nil, -1, false
}
