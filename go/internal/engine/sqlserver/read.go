package sqlserver

import (
	"cmp"
	"context"
	"strings"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/statement"
)

// Read runs all the batches of a script in one transaction, which it rolls back after the last. So
// cursors stay open across GO, and nothing need be sent between two batches.
func (c *conn) Read(ctx context.Context, st *statement.Statement, sink engine.Sink) error {
	read := &batch{Statement: st, sink: sink, isRead: true, isLookup: strings.HasPrefix(st.SQL, lookupSettings)}
	var err error
	if read.isLookup {
		err = c.runGuarded(ctx, read)
	} else {
		c.isMidScript = true
		err = c.readBatch(ctx, read)
		c.isMidScript = err == nil && !st.IsLast()
	}
	if !c.isMidScript && c.endReads(ctx) != nil {
		c.Close()
	}
	return err
}

func (c *conn) readBatch(ctx context.Context, read *batch) error {
	if err := c.judgeFunctions(ctx, read.FunctionCalls()); err != nil {
		return err
	}
	err := c.runGuarded(ctx, read)
	if !read.raised(errNeedsSnapshot) || read.outputs > 0 || read.results > 0 {
		return err
	}
	// Outside a transaction, the server reads a memory-optimized table from a snapshot unasked.
	var tables []string
	rows, lookupErr := c.lookUp(ctx, "memory_tables", "", nil)
	for _, row := range rows {
		tables = append(tables, row[0])
	}
	hinted := read.WithTableHint("SNAPSHOT", tables)
	if lookupErr != nil || hinted == nil {
		return err
	}
	return c.runGuarded(ctx, &batch{Statement: hinted, sink: read.sink, isRead: true})
}

// runGuarded runs a batch inside a transaction that the batch cannot commit.
func (c *conn) runGuarded(ctx context.Context, read *batch) error {
	commits, known := read.CommitCount()
	if !known {
		return fault.New(fault.ReadOnlyViolation,
			"it has a COMMIT after a loop or a ROLLBACK (if it is only meant to read, leave transaction control out)")
	}
	guard := c.lockLimit(ctx)
	// A transaction that has read something cannot switch to snapshot isolation.
	restarts := c.transaction.open.Load() && read.HasWord("isolation") && read.HasWord("snapshot")
	if restarts {
		guard = append(guard, rollback)
	}
	if restarts || !c.transaction.open.Load() {
		guard = append(guard, begin)
	}
	// Each COMMIT then ends only a nested transaction.
	for range commits {
		guard = append(guard, begin)
	}
	// The batch's own transaction is nested in ours, and so its name would be unknown to ROLLBACK.
	for _, name := range read.RollbackNames() {
		guard = append(guard, "SAVE TRANSACTION "+quote(name))
	}
	// A ROLLBACK ends our transaction too, so the statement after it must open another.
	if read.HasWord("rollback") {
		guard, c.isImplicit = append(guard, "SET IMPLICIT_TRANSACTIONS ON"), true
	}
	if err := cmp.Or(c.prepare(ctx, guard), ctx.Err()); err != nil {
		return err
	}
	return c.run(ctx, read)
}

// endReads rolls back the transaction that guards reads.
func (c *conn) endReads(ctx context.Context) error {
	commands := []string{rollback}
	if c.isImplicit {
		commands = append(commands, "SET IMPLICIT_TRANSACTIONS OFF")
	}
	// The next call has a time limit of its own.
	c.isMidScript, c.isImplicit, c.hasLockLimit, c.hasRunBatch = false, false, false, false
	return c.prepare(ctx, commands)
}

func quote(name string) string { return "[" + strings.ReplaceAll(name, "]", "]]") + "]" }
