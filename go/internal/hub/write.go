package hub

import (
	"context"
	"errors"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/render"
)

// write runs the script once, in one transaction unless the engine or the script itself ends it.
func (c *call) write(ctx context.Context) (string, error) {
	limit := c.source.WriteLimit()
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()

	// The advice must not invite running the write again.
	page := render.NewPage(c.maxRows, func(int, bool) string { return "it ran to its end; use a new SELECT for the rest" }, c.session.login.Scrub)
	t := newTransaction(c.session.Conn, c.script, page)
	failed, err := t.run(ctx)
	var notRolledBack error
	if err != nil {
		notRolledBack = t.abort(ctx)
	}
	c.record.Rows, c.record.Transaction = page.Rows(), t.ledger.overall()
	if err == nil {
		c.noteSession(page)
		return page.Text(heading(c.source.Connection), t.ledger.String()), nil
	}

	// On MySQL, reading the catalog would commit a transaction that could not be rolled back.
	if failed < len(c.script) && !t.ledger.has(abandoned, lost) {
		err = c.session.failureWithNames(ctx, limit, err, c.script[failed])
	} else {
		err = c.session.failure(ctx, limit, err)
	}
	if failed < len(c.script) {
		err = atStatement(err, failed, c.script)
	}
	if coded := fault.From(err); coded.Code != fault.ExecutionError && t.ledger.has(unknown, lost) {
		err = fault.New(fault.OutcomeUnknown, "%s", coded.Message)
	}
	err = adding(err, "Outcome: "+t.ledger.String()+".")
	if errors.Is(notRolledBack, engine.ErrStaysLocked) {
		err = adding(err, fault.From(notRolledBack).Message)
	}
	// What stays must be shown, since the ids and rows that it returned cannot be had again.
	if t.ledger.has(committed, selfManaged) {
		err = c.withResults(err, page)
	}
	return "", err
}
