package mysql

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/go-sql-driver/mysql"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/statement"
)

const weakerGuard = "this server has no read-only transactions, so only the statement's text was checked for writes"

func (c *conn) Read(ctx context.Context, st *statement.Statement, sink engine.Sink) error {
	brake := c.arm(ctx)
	guarded, err := c.beginRead(ctx, st, sink.MaxRows())
	if err == nil {
		err = c.checkSuspects(st.Builtins)
	}
	if err == nil {
		err = c.query(st.SQL, st.Args, sink, brake)
	}
	brake.Release()

	// The brake is off so that it cannot hit these, but a silent server must not hold us.
	defer engine.Arm(ctx, func(context.Context) {}, c.abandon).Release()
	if err == nil {
		c.warnings(sink)
		if !guarded {
			sink.Notice(weakerGuard)
		}
	}
	if !c.transactionless && c.exec("ROLLBACK") != nil {
		c.abandon()
	}
	return err
}

// beginRead puts the tightest guard that the server has around a read, and reports whether there is one.
func (c *conn) beginRead(ctx context.Context, st *statement.Statement, maxRows int) (guarded bool, err error) {
	c.writing = false
	if err := c.prepareSession(ctx, maxRows); err != nil || c.transactionless {
		return false, err
	}
	switch {
	case len(st.Routines) > 0, c.hasSuspects:
		c.settings = "" // one that we cannot read might change them
	case st.PlansWrite && c.readOnly: // which read-only mode refuses
		return true, c.exec("START TRANSACTION READ WRITE")
	case st.PlansWrite:
		return true, c.exec("START TRANSACTION")
	}
	if c.readOnly {
		return true, nil
	}
	_, err = c.ExecContext(context.Background(), "START TRANSACTION READ ONLY", nil)
	if refusal, ok := errors.AsType[*mysql.MySQLError](err); ok && slices.Contains([]uint16{1064, 1105, 1235}, refusal.Number) {
		return false, c.exec("START TRANSACTION") // bad syntax or not supported, as on TiDB
	}
	return true, rejection(err)
}

func (c *conn) warnings(sink engine.Sink) {
	var warnings engine.Table
	_ = c.query("SHOW WARNINGS", nil, &warnings, nil)
	for _, row := range warnings.Rows {
		if len(row) == 3 && row[0] != "Error" {
			sink.Notice(fmt.Sprintf("%s %s: %s", row[0], row[1], row[2]))
		}
	}
	if c.flavor == statement.MariaDB && len(warnings.Rows) > 0 {
		// It would repeat them until a statement uses a table.
		_ = c.exec("DO (SELECT 1 FROM (SELECT 1) t)")
	}
}

func (c *conn) Estimate(ctx context.Context, st *statement.Statement) (int64, bool) {
	var plan engine.Table
	explain := "EXPLAIN"
	if c.flavor == statement.MySQL8 {
		explain += " FORMAT=TRADITIONAL" // a setting can choose another, and later versions do
	}
	// With several tables, the plan does not say how many rows of which would change.
	if c.Read(ctx, st.Explained(explain), &plan) != nil || len(plan.Rows) != 1 {
		return 0, false
	}
	column := slices.Index(plan.Names, "rows")
	if column < 0 {
		return 0, false
	}
	rows, err := strconv.ParseInt(plan.Rows[0][column], 10, 64)
	return rows, err == nil
}

// Begin turns autocommit off instead of starting a transaction, which would release LOCK TABLES.
func (c *conn) Begin(ctx context.Context) error {
	defer c.arm(ctx).Release()
	return c.exec("SET autocommit = 0")
}

func (c *conn) Exec(ctx context.Context, st *statement.Statement, sink engine.Sink) (engine.State, error) {
	defer c.arm(ctx).Release()
	// Only once, so that the script's own settings stand.
	if !c.writing {
		c.writing = true
		if err := c.prepareSession(ctx, 0); err != nil {
			return engine.Pending, err
		}
	}
	// The driver hides the transaction's status, but a savepoint lasts exactly as long as it does.
	control := st.Control()
	watched := control == statement.MayCommit || control == statement.CommitsImplicitly
	if watched {
		if err := c.exec("SAVEPOINT dbhub_live"); fault.Is(err, fault.SourceUnreachable) {
			return engine.Pending, err
		}
	}
	err := c.change(st, sink)
	if err == nil {
		c.warnings(sink)
	}
	if !watched {
		return engine.Pending, err
	}
	switch probe := c.exec("RELEASE SAVEPOINT dbhub_live"); {
	case probe == nil:
		return engine.Pending, err
	case control == statement.CommitsImplicitly && (err == nil || fault.Is(probe, fault.ExecutionError)):
		return engine.Committed, err
	}
	_ = c.exec("SET autocommit = 0") // keep what follows in a transaction
	return engine.Unknown, err
}

// change runs a statement and reports its count, which the driver gives only where it gives no rows.
func (c *conn) change(st *statement.Statement, sink engine.Sink) error {
	switch {
	case !st.ChangesRows():
		return c.query(st.SQL, st.Args, sink, nil)
	case st.HasReturning():
		return c.query(st.SQL, st.Args, &returning{Sink: sink}, nil)
	}
	affected, err := c.count(st.SQL, st.Args)
	if err == nil {
		sink.Done(affected)
	}
	return err
}

// returning counts the rows that a change returns, those past the sink's limit too.
type returning struct {
	engine.Sink
	rows int64
	full bool
}

func (r *returning) Row(cells []engine.Cell) bool {
	r.rows++
	r.full = r.full || !r.Sink.Row(cells)
	return true
}

func (r *returning) Done(int64) { r.Sink.Done(r.rows) }

func (c *conn) Commit(ctx context.Context, _ []string) error {
	defer c.arm(ctx).Release()
	return c.exec("COMMIT")
}

func (c *conn) Rollback(ctx context.Context) error {
	defer engine.Arm(ctx, func(context.Context) {}, c.abandon).Release()
	var warnings engine.Table
	err := cmp.Or(c.exec("ROLLBACK"), c.query("SHOW WARNINGS", nil, &warnings, nil))
	if slices.ContainsFunc(warnings.Rows, func(row []string) bool { return slices.Contains(row, "1196") }) {
		return engine.ErrPartialRollback
	}
	return err
}
