package postgres

import (
	"context"
	"encoding/json"
	"fmt"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/statement"
)

func (c *conn) Estimate(ctx context.Context, st *statement.Statement) (int64, bool) {
	var result engine.Table
	if c.Read(ctx, st.Explained("EXPLAIN (FORMAT JSON)"), &result) != nil || len(result.Rows) != 1 {
		return 0, false
	}
	var explained []struct {
		Plan struct {
			Plans []struct {
				Role string  `json:"Parent Relationship"`
				Rows float64 `json:"Plan Rows"`
			}
		}
	}
	if json.Unmarshal([]byte(result.Rows[0][0]), &explained) != nil || len(explained) != 1 {
		return 0, false
	}
	// The top node changes the rows that its inputs yield.
	rows, known := 0.0, false
	for _, input := range explained[0].Plan.Plans {
		if input.Role == "Outer" || input.Role == "Member" {
			rows, known = rows+input.Rows, true
		}
	}
	return int64(rows), known
}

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
	query := step{sql: st.SQL, args: st.Args, sink: sink}
	if !c.inTransaction() && st.Control() != statement.Begin {
		return c.execOutsideTransaction(ctx, st, query)
	}
	steps, err := c.limitsBefore(ctx, st)
	if err == nil {
		err = c.run(ctx, append(append(steps, query), c.restored(st, "SET ")...))
	}
	if err == nil && !c.inTransaction() {
		return engine.Unknown, nil
	}
	return engine.Pending, err
}

// limitsBefore takes no snapshot where the statement takes none. SET TRANSACTION and LOCK must come before one.
func (c *conn) limitsBefore(ctx context.Context, st *statement.Statement) ([]step, error) {
	if st.TakesSnapshot() {
		return limits(ctx, true), nil
	}
	if st.IsSetting() || st.Control().IsTransactionControl() || engine.ServerLimit(ctx) == 0 {
		return nil, nil
	}
	var shown engine.Table
	if err := c.run(ctx, []step{{sql: "SHOW lock_timeout", sink: &shown}}); err != nil || shown.Rows[0][0] != "0" {
		return nil, err
	}
	return []step{{sql: fmt.Sprintf("SET LOCAL lock_timeout TO %d", lockLimit(ctx).Milliseconds())}}, nil
}

// execOutsideTransaction runs a statement outside any transaction, where only the session's limits hold.
func (c *conn) execOutsideTransaction(ctx context.Context, st *statement.Statement, query step) (engine.State, error) {
	if steps := limits(ctx, false); steps != nil {
		c.remember([]string{"RESET statement_timeout", "RESET lock_timeout"})
		if err := c.runAndEnd(ctx, steps); err != nil {
			return engine.Pending, err
		}
	}
	err := c.runAndEnd(ctx, []step{query}, c.restored(st, "SET ")...)
	if err == nil || st.Control() == statement.OutsideTransaction && fault.Is(err, fault.ExecutionError) {
		return engine.Committed, err
	}
	return engine.Unknown, err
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
