package postgres

import (
	"context"
	"slices"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/statement"
)

// Explain implements engine.IndexTrier.
func (c *conn) Explain(query *statement.Statement) *statement.Statement {
	return query.Explained("EXPLAIN")
}

// TryIndexes implements engine.IndexTrier with the extension hypopg, which it never installs.
func (c *conn) TryIndexes(
	ctx context.Context, indexes []*statement.Statement, explain *statement.Statement, sink engine.Sink,
) error {
	var installed engine.Table
	if err := engine.Lookup(ctx, c, "hypopg", nil, &installed); err != nil {
		return err
	}
	if len(installed.Rows) == 0 {
		return fault.New(fault.ExecutionError,
			"PostgreSQL needs the extension hypopg for that, and this database does not have it.")
	}
	hypopg := quoteName(installed.Rows[0][0])

	steps := slices.Concat(c.opening(nil), limits(ctx), []step{{sql: "SAVEPOINT before_indexes"}})
	for _, index := range indexes {
		// The server evaluates what is constant in an index's expressions.
		for _, check := range suspectCheck(c.Explain(index).Verdict) {
			check.failure = fault.New(fault.ReadOnlyViolation, "the index may call a stored function.")
			steps = append(steps, check)
		}
		steps = append(steps, step{sql: "SELECT " + hypopg + ".hypopg_create_index($1)", args: []any{index.SQL}})
	}
	steps = append(steps, step{sql: explain.SQL, args: explain.Args, sink: sink})

	// These indexes outlive a rollback. Behind a pooler the session is ours only until the transaction ends,
	// so they are dropped inside it, even after a failure.
	drop := []step{{sql: "ROLLBACK TO before_indexes"}, {sql: "SELECT " + hypopg + ".hypopg_reset()"}}
	err := c.pipeline(ctx, nil, steps, drop, []step{{sql: "ROLLBACK"}})
	if ctx.Err() != nil {
		c.hangUp() // the cancel request may have hit the reset
	}
	return err
}
