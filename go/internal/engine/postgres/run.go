package postgres

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/statement"
)

func (c *conn) Read(ctx context.Context, st *statement.Statement, sink engine.Sink) error {
	args := slices.Clone(st.Args)
	for {
		// Nothing has run when the server cannot type a parameter, as in ? IS NULL. A literal would be text there.
		err := c.read(ctx, st, args, sink)
		untyped, ok := errors.AsType[*untypedParameter](err)
		if !ok || untyped.index >= len(args) {
			return err
		}
		if _, triedAlready := args[untyped.index].(text); triedAlready {
			return err
		}
		args[untyped.index] = text{args[untyped.index]}
	}
}

func (c *conn) read(ctx context.Context, st *statement.Statement, args []any, sink engine.Sink) error {
	steps := slices.Concat(c.opening(step{sql: "BEGIN READ ONLY"}), timeLimit(ctx), suspectCheck(st.Verdict))
	query := step{sql: st.SQL, args: args, sink: sink, interruptible: true}
	// A row limit stops the server at once, but also rules out a parallel plan.
	if sink.MaxRows() > 0 && !st.Reduces() {
		query.maxRows = sink.MaxRows() + 1
	}
	err := c.pipeline(ctx, append(steps, query), []step{{sql: "ROLLBACK"}, c.unlock()})
	if !c.pg.IsClosed() && c.pg.TxStatus() != idle {
		// A late cancel request hit the ROLLBACK.
		cleanup, cancel := context.WithTimeout(context.Background(), engine.StopWait)
		defer cancel()
		if c.Rollback(cleanup) != nil {
			c.Close()
		}
	}
	return err
}

// unlock frees the advisory locks that a view took, which outlive the rollback. Behind a pooler the
// process has another number, and its locks may be other people's.
func (c *conn) unlock() step {
	return step{sql: fmt.Sprintf("SELECT pg_catalog.pg_advisory_unlock_all() WHERE pg_catalog.pg_backend_pid() = %d", c.pg.PID())}
}

// timeLimit sets ours unless the administrator or the script has set a tighter one.
func timeLimit(ctx context.Context) []step {
	limit := engine.ServerLimit(ctx)
	if limit == 0 {
		return nil
	}
	return []step{{sql: fmt.Sprintf(`SELECT pg_catalog.set_config('statement_timeout', '%[1]dms', true)
WHERE pg_catalog.current_setting('statement_timeout')::interval NOT BETWEEN '1ms' AND '%[1]dms'`, limit.Milliseconds())}}
}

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
	return c.pipeline(ctx, c.opening(step{sql: "BEGIN"}))
}

func (c *conn) Exec(ctx context.Context, st *statement.Statement, sink engine.Sink) (engine.State, error) {
	var steps []step
	inTransaction := c.pg.TxStatus() != idle
	// Setting the limit takes a snapshot, and SET TRANSACTION must come before one.
	if inTransaction && !st.IsSetting() {
		steps = timeLimit(ctx)
	}
	steps = append(steps, step{sql: st.SQL, args: st.Args, sink: sink})
	if !inTransaction && st.Control() == statement.Begin {
		steps = c.opening(steps[0])
	} else if !inTransaction {
		restore, err := c.setSessionSearchPath(ctx)
		if err != nil {
			return engine.Pending, err
		}
		defer restore()
	}
	err := c.pipeline(ctx, steps)
	switch {
	case c.pg.TxStatus() != idle:
		return engine.Pending, err
	case !inTransaction && (err == nil || st.Control() == statement.Alone && fault.Is(err, fault.ExecutionError)):
		return engine.Committed, err
	}
	return engine.Unknown, err
}

func (c *conn) Commit(ctx context.Context, undo []string) error {
	var steps []step
	for _, sql := range undo {
		steps = append(steps, step{sql: sql})
	}
	return c.pipeline(ctx, append(steps, step{sql: "COMMIT"}))
}

func (c *conn) Rollback(ctx context.Context) error {
	if c.pg.TxStatus() == idle && !c.pg.IsClosed() {
		return nil
	}
	return c.pipeline(ctx, []step{{sql: "ROLLBACK"}})
}
