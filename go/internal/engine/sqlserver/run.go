package sqlserver

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/statement"
)

const (
	begin     = "BEGIN TRANSACTION"
	commit    = "COMMIT TRANSACTION"
	rollback  = "IF @@TRANCOUNT > 0 ROLLBACK TRANSACTION"
	countOpen = "SELECT @@TRANCOUNT"
	allOrNone = "SET XACT_ABORT ON; "
)

// lockLimit is the only time limit that a session can set. The server also ends a batch whose socket closes.
func lockLimit(ctx context.Context) string {
	const never = -1
	return fmt.Sprintf("SET LOCK_TIMEOUT %d; ", cmp.Or(engine.ServerLimit(ctx).Milliseconds(), never))
}

func (c *conn) Read(ctx context.Context, st *statement.Statement, sink engine.Sink) error {
	_, err := c.command(ctx, lockLimit(ctx)+begin)
	if err = cmp.Or(err, ctx.Err()); err == nil {
		err = c.run(ctx, &batch{Statement: st, sink: sink, isRead: true})
	}
	if c.Rollback(ctx) != nil {
		c.Close()
	}
	return err
}

// Estimate knows nothing: a plan needs SHOWPLAN for the whole session, and a permission of its own.
func (c *conn) Estimate(context.Context, *statement.Statement) (int64, bool) { return 0, false }

func (c *conn) Begin(ctx context.Context) error {
	_, err := c.command(ctx, allOrNone+lockLimit(ctx)+begin)
	return err
}

func (c *conn) Exec(ctx context.Context, st *statement.Statement, sink engine.Sink) (engine.State, error) {
	control := st.Control()
	if control != statement.Transactional {
		if _, err := c.command(ctx, allOrNone+lockLimit(ctx)); err != nil {
			return engine.Pending, err
		}
	}
	if ctx.Err() != nil {
		return engine.Pending, ctx.Err()
	}
	write := &batch{Statement: st, sink: sink}
	err := c.run(ctx, write)

	rows, probeErr := c.command(ctx, countOpen)
	open, known := transactionCount(rows)
	switch {
	case open > 0:
		return engine.Pending, err
	case control == statement.Alone && err == nil:
		return engine.Committed, nil
	}
	err = cmp.Or(err, probeErr)
	// An error or a lost session rolls back, but a procedure or a trigger may have committed first.
	couldCommit := control != statement.Transactional || st.CallsProcedure() || write.raised(errEndedInTrigger)
	if couldCommit || known && err == nil {
		return engine.Unknown, err
	}
	return engine.Pending, err
}

// transactionCount reads the answer to countOpen, which a script's SET NOEXEC or SHOWPLAN keeps from running.
func transactionCount(rows [][]string) (open int, known bool) {
	if len(rows) == 0 || len(rows[0]) != 1 {
		return 0, false
	}
	open, err := strconv.Atoi(rows[0][0])
	return open, err == nil
}

// Commit checks its effect, because a COMMIT succeeds without committing when it is nested or not run.
func (c *conn) Commit(ctx context.Context, _ []string) error {
	rows, err := c.command(ctx, commit+"; "+countOpen)
	if open, known := transactionCount(rows); err != nil || known && open == 0 {
		return err
	}
	return engine.Rejected(fault.ExecutionError, "COMMIT had no effect: the script left a nested transaction open, or NOEXEC, PARSEONLY or SHOWPLAN on")
}

func (c *conn) Rollback(ctx context.Context) error {
	_, err := c.command(ctx, rollback)
	return err
}
