package postgres

import (
	"context"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/statement"
)

func (c *conn) Begin(ctx context.Context) error {
	if err := c.applySettings(ctx); err != nil {
		return err
	}
	return c.run(ctx, []step{{sql: "BEGIN"}})
}

// applySettings sets the connection's own for the session, where a script that writes can change them as it would
// natively.
func (c *conn) applySettings(ctx context.Context) error {
	if c.hasSettings || len(c.settings) == 0 {
		return nil
	}
	c.hasSettings = true
	var steps []step
	for _, s := range c.settings {
		steps = append(steps, step{sql: "SET " + s.assignment()})
		c.remember([]string{"RESET " + quoteName(s.name)})
	}
	return c.runAndEnd(ctx, steps)
}

func (c *conn) Exec(ctx context.Context, st *statement.Statement, sink engine.Sink) (engine.State, error) {
	if err := c.applySettings(ctx); err != nil {
		return engine.Pending, err
	}
	c.remember(st.Cleanup())
	isOutside := !c.inTransaction() && st.Control() != statement.Begin
	err := c.ownError(ctx, st, c.execOrCopy(ctx, st, sink))
	wasRefused := fault.Is(err, fault.ExecutionError) || fault.Is(err, fault.LockTimeout)
	switch {
	case isOutside && (err == nil || st.Control() == statement.OutsideTransaction && wasRefused):
		return engine.Committed, err
	case isOutside, err == nil && !c.inTransaction():
		return engine.Unknown, err
	}
	return engine.Pending, err
}

func (c *conn) Commit(ctx context.Context) error {
	return c.runAndEnd(ctx, []step{{sql: "COMMIT"}})
}

func (c *conn) Rollback(ctx context.Context) error {
	if !c.inTransaction() && !c.pg.IsClosed() {
		return nil
	}
	return c.runAndEnd(ctx, []step{{sql: "ROLLBACK"}})
}
