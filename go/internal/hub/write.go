package hub

import (
	"context"
	"errors"
	"slices"
	"time"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/render"
	"dsh-dbhub-live/internal/statement"
)

// write runs the script once, in one transaction unless the engine or the script itself ends it.
func (c *call) write(ctx context.Context) (string, error) {
	limit := c.source.WriteLimit()
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()

	// The advice must not invite running the write again.
	page := render.NewPage(c.maxRows, func(int, bool) string { return "it ran to its end; use a new SELECT for the rest" }, c.session.login.Scrub)
	t := transaction{conn: c.session.Conn, script: c.script, sink: page, ledger: newLedger(c.script)}
	failed, err := t.run(ctx)
	if err != nil {
		t.abort(ctx)
	}
	c.record.Rows, c.record.Transaction = page.Rows(), t.ledger.overall()
	if err == nil {
		return page.Text(heading(c.source.Connection), t.ledger.String()), nil
	}

	// On MySQL, reading the catalog would commit a transaction that could not be rolled back.
	if failed < len(c.script) && !t.ledger.has(abandoned) {
		err = c.session.failureWithNames(ctx, limit, err, c.script[failed])
	} else {
		err = c.session.failure(ctx, limit, err)
	}
	if failed < len(c.script) {
		err = atStatement(err, failed, c.script)
	}
	if coded := fault.From(err); coded.Code != fault.ExecutionError && t.ledger.has(unknown) {
		err = fault.New(fault.OutcomeUnknown, "%s", coded.Message)
	}
	return "", adding(err, "Outcome: "+t.ledger.String()+".")
}

// transaction runs a script that writes.
type transaction struct {
	conn   engine.Conn
	script []*statement.Statement
	sink   engine.Sink
	ledger *ledger

	open bool
	// scriptOwned means that the script opened the transaction, and so must end it.
	scriptOwned bool
}

// run returns the index of the statement that failed, which is past the end if it was the commit.
func (t *transaction) run(ctx context.Context) (int, error) {
	for i := range t.script {
		// An interrupted statement may have done less than it should, and still succeed.
		if err := ctx.Err(); err != nil {
			return i, err
		}
		if err := t.step(ctx, i); err != nil {
			return i, err
		}
	}
	if t.scriptOwned && t.ledger.has(pending) {
		return len(t.script), fault.New(fault.TransactionLeftOpen, "the script began a transaction and did not end it, so that was rolled back. End it with COMMIT, or leave out BEGIN.")
	}
	return len(t.script), t.commit(ctx, true)
}

func (t *transaction) step(ctx context.Context, i int) (err error) {
	st := t.script[i]
	control := st.Control()
	if control == statement.Solitary && len(t.script) == 1 && newRoutineGuard(t.conn).mayCommit(ctx, st) {
		control = statement.Alone
	}
	switch control {
	case statement.Commit, statement.Rollback:
		return t.end(ctx, i)
	case statement.Begin, statement.Alone, statement.SelfManaged:
		if control == statement.Begin && t.scriptOwned {
			return fault.New(fault.ExecutionError, "BEGIN inside a transaction. End the first one, or use SAVEPOINT.")
		}
		if t.open && joinsEarlierWork(t.script, i) {
			t.scriptOwned = true
			t.ledger.ran(i)
			t.sink.Done(-1)
			return nil
		}
		if !t.scriptOwned {
			err = t.commit(ctx, false)
		}
	default:
		err = t.begin(ctx)
	}
	if err != nil {
		return err
	}

	state, err := t.conn.Exec(ctx, st, t.sink)
	t.ledger.ran(i)
	switch state {
	case engine.Pending:
		t.scriptOwned = t.scriptOwned || !t.open
		t.open = true
		if control == statement.SelfManaged {
			t.ledger.fates[i] = selfManaged // some of it may have run before its BEGIN
		}
	case engine.Committed:
		t.settle(committed)
		if err != nil {
			t.ledger.fates[i] = failedAlone
		}
	case engine.Unknown:
		if err == nil {
			t.ledger.settle(selfManaged)
		} else {
			t.ledger.settle(unknown)
		}
		if control == statement.SelfManaged {
			t.open, t.scriptOwned = false, false
		}
	}
	return err
}

// joinsEarlierWork reports whether a BEGIN can take over the call's transaction, which keeps the call all or nothing.
// It cannot if it has options, or if the script's ROLLBACK would then undo more than it means to.
func joinsEarlierWork(script []*statement.Statement, i int) bool {
	if script[i].Control() != statement.Begin || !script[i].IsBare() {
		return false
	}
	end := slices.IndexFunc(script[i:], func(st *statement.Statement) bool {
		return st.Control() == statement.Commit || st.Control() == statement.Rollback
	})
	return end < 0 || script[i+end].Control() == statement.Commit
}

// commitsPartWay reports whether a failure could leave some of the script done.
func commitsPartWay(script []*statement.Statement) bool {
	for i, st := range script {
		switch st.Control() {
		case statement.Alone, statement.SelfManaged, statement.CommitsImplicitly:
			return len(script) > 1
		case statement.Begin:
			if i > 0 && !joinsEarlierWork(script, i) {
				return true
			}
		case statement.Commit:
			return i < len(script)-1
		}
	}
	return false
}

// end carries out the script's own COMMIT or ROLLBACK.
func (t *transaction) end(ctx context.Context, i int) (err error) {
	st := t.script[i]
	t.ledger.ran(i)
	switch {
	case !t.open:
		t.ledger.fates[i] = t.ledger.fates[max(i-1, 0)] // there was nothing left for it to do
		t.settle(committed)
	case st.Control() == statement.Commit:
		err = t.commit(ctx, i == len(t.script)-1)
	default:
		err = t.rollback(ctx)
	}
	if err == nil && st.Chains() {
		t.scriptOwned, err = true, t.begin(ctx)
	}
	if err == nil {
		t.sink.Done(-1)
	}
	return err
}

func (t *transaction) begin(ctx context.Context) error {
	if t.open {
		return nil
	}
	t.open = true
	return t.conn.Begin(ctx)
}

func (t *transaction) commit(ctx context.Context, last bool) error {
	if !t.open {
		return nil
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	var undo []string
	if last {
		undo = statement.Undo(t.script)
	}
	err := t.conn.Commit(ctx, undo)
	switch {
	case err == nil:
		t.settle(committed)
	case ctx.Err() != nil, fault.Is(err, fault.SourceUnreachable):
		t.settle(unknown)
	}
	return err
}

func (t *transaction) rollback(ctx context.Context) error {
	err := t.conn.Rollback(ctx)
	if errors.Is(err, engine.ErrPartialRollback) {
		t.settle(partlyKept)
		return nil
	}
	if err == nil {
		t.settle(rolledBack)
	}
	return err
}

// abort rolls back after a failure, even one that ended ctx.
func (t *transaction) abort(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	if t.rollback(ctx) != nil {
		t.settle(abandoned)
	}
}

func (t *transaction) settle(f fate) {
	t.ledger.settle(f)
	t.open, t.scriptOwned = false, false
}
