package txn

import (
	"context"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/result"
	"dsh-dbhub-live/internal/statement"
)

// Hook takes part in a script's transaction. Each function may be nil. An error from one fails the script at that
// point, which rolls back what is not yet committed.
type Hook struct {
	// Start comes before anything is sent.
	Start func(ctx context.Context) error
	// Before and After surround each statement that is sent as it is, which COMMIT and ROLLBACK are not.
	// After is called only if the statement succeeded.
	Before, After func(ctx context.Context, step *Step) error
	// BeforeCommit comes before each commit, and before each statement that may commit the work so far.
	BeforeCommit func(ctx context.Context) error
	// Settled gives the fate of a statement that ran, as soon as it has one. Those that share one come in order.
	Settled func(index int, fate result.Fate)
}

// Step is one statement as it runs.
type Step struct {
	Index int
	// Statement and Sink are what the engine is given. Before may replace them.
	Statement *statement.Statement
	Sink      engine.Sink
	// Run, if Before sets it, does the statement's work in place of the engine's Exec, and leaves the transaction open.
	Run func(ctx context.Context, sink engine.Sink) error
	// RollsBack, if Before sets it, vouches that all the tables that the script writes to have transactions.
	RollsBack bool

	// Affected is the sum of the statement's counts of rows, or negative if it gave none.
	Affected int64
	// Reached counts the rows that a hook has kept for the statement, those of its cascades and its WITH included.
	Reached int64
	// InsertID is the id that the server generated, if it did.
	InsertID string
}

type hooks []Hook

func (all hooks) start(ctx context.Context) error {
	for _, hook := range all {
		if hook.Start != nil {
			if err := hook.Start(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

func (all hooks) before(
	ctx context.Context, i int, st *statement.Statement, sink engine.Sink, mayCommit bool,
) (*Step, error) {
	step := &Step{Index: i, Statement: st, Sink: sink, Affected: -1}
	for _, hook := range all {
		if hook.Before != nil {
			if err := hook.Before(ctx, step); err != nil {
				return nil, err
			}
		}
	}
	if mayCommit {
		return step, all.beforeCommit(ctx)
	}
	return step, nil
}

func (all hooks) after(ctx context.Context, step *Step) error {
	for _, hook := range all {
		if hook.After != nil {
			if err := hook.After(ctx, step); err != nil {
				return err
			}
		}
	}
	return nil
}

func (all hooks) beforeCommit(ctx context.Context) error {
	for _, hook := range all {
		if hook.BeforeCommit != nil {
			if err := hook.BeforeCommit(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

func (all hooks) settled(i int, fate result.Fate) {
	for _, hook := range all {
		if hook.Settled != nil {
			hook.Settled(i, fate)
		}
	}
}

// mayCommit reports whether a statement other than COMMIT can make the work before it durable.
func mayCommit(st *statement.Statement, control statement.Control) bool {
	return control == statement.CommitsImplicitly || control == statement.MayCommit ||
		control == statement.SelfManaged || st.IsSetting() && st.HasWord("autocommit") ||
		st.Dialect().Batches && st.CallsProcedure()
}

// counter notes in a step what the statement reports.
type counter struct {
	engine.Sink
	step *Step
}

func (c counter) Inserted(id string) {
	c.step.InsertID = id
	c.Sink.Inserted(id)
}

func (c counter) Done(affected int64) {
	if affected >= 0 {
		c.step.Affected = max(c.step.Affected, 0) + affected
	}
	c.Sink.Done(affected)
}
