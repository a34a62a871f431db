package postgres

import (
	"context"
	"strings"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
)

// sentAhead is how much SQL may follow a query before its rows are read. More might not fit in a socket's buffer,
// and then each side would wait for the other.
const sentAhead = 6 << 10

// Aside implements engine.Bystander.
func (c *conn) Aside(ctx context.Context, queries ...engine.Query) error {
	for len(queries) > 0 {
		count := 1
		for ahead := 0; count < len(queries) && len(queries[count].Args) == 0; count++ {
			if ahead += len(queries[count].SQL); ahead > sentAhead {
				break
			}
		}
		if err := c.underSavepoint(ctx, queries[:count]); err != nil {
			return err
		}
		queries = queries[count:]
	}
	return nil
}

// underSavepoint keeps an error, or the cancelling of unwanted rows, from aborting the transaction.
func (c *conn) underSavepoint(ctx context.Context, queries []engine.Query) error {
	steps := append(limits(ctx), step{sql: "SAVEPOINT dbhub_aside"})
	for _, query := range queries {
		steps = append(steps, step{sql: query.SQL, args: query.Args, sink: query.Sink, interruptible: true})
	}
	release := step{sql: "RELEASE dbhub_aside"}
	err := c.run(ctx, append(steps, release))
	// After a deadlock or a failure to serialize, the script's own statement would meet the same rows.
	isRefused := (fault.Is(err, fault.ExecutionError) || fault.Is(err, fault.ReadOnlyViolation)) &&
		!strings.Contains(err.Error(), "(SQLSTATE 40")
	wasStopped := err == nil && c.pg.TxStatus() == 'E'
	if !isRefused && !wasStopped {
		return err
	}
	if failure := c.run(ctx, []step{{sql: "ROLLBACK TO dbhub_aside"}, release}); failure != nil || wasStopped {
		return failure
	}
	return &engine.Refusal{Err: err}
}
