// Package capture keeps the rows that a write changes, as they were and as they became, so that it can be undone.
//
// It reads them in the write's own transaction, and then checks them against what the server says the statement did.
// A statement whose rows do not add up is left out of the record, and the reply says so.
package capture

import (
	"context"
	"maps"
	"slices"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/journal"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/relation"
	"dsh-dbhub-live/internal/result"
	"dsh-dbhub-live/internal/statement"
	"dsh-dbhub-live/internal/txn"
)

// Keeper keeps the rows of one script.
type Keeper struct {
	script  []*statement.Statement
	catalog *relation.Catalog
	record  *journal.Writer
	// promised holds the statements of which the user was told that they can be undone.
	promised map[int]bool
	// input is set if the script is a load.
	input *Input

	// marks holds where the record stood before each statement that may still be rolled back.
	marks map[int]journal.Mark
	// running is the statement whose rows are not all in the record yet, if there is one.
	running   *running
	omissions []omission
	// lookedAhead is the first statement whose tables may not have been looked up.
	lookedAhead int
}

// running is a statement between its first query and its last.
type running struct {
	step *txn.Step
	plan *plan
	// rows is nil if there are none to keep, and err says why they cannot be.
	rows collector
	err  error
}

// collector gathers one statement's rows.
type collector interface {
	before(ctx context.Context, step *txn.Step) error
	after(ctx context.Context, step *txn.Step) error
	// hasRows reports whether the statement reached any rows of a table.
	hasRows(table *relation.Table) bool
	// reached counts the rows that are known so far, each once.
	reached() int64
}

// NewKeeper returns a keeper that writes to the record, which the caller must close.
func NewKeeper(conn engine.Conn, script []*statement.Statement, record *journal.Writer, promised map[int]bool) *Keeper {
	return &Keeper{
		script: script, catalog: relation.NewCatalog(engine.InTransaction(conn)), record: record, promised: promised,
		marks: map[int]journal.Mark{},
	}
}

// Hook returns the keeper's part in the transaction.
func (k *Keeper) Hook() txn.Hook {
	return txn.Hook{Start: k.start, Before: k.before, After: k.after, BeforeCommit: k.seal, Settled: k.settled}
}

func (k *Keeper) start(ctx context.Context) error { return k.lookAhead(ctx, 0) }

func (k *Keeper) before(ctx context.Context, step *txn.Step) error {
	if k.running != nil { // only a read can come while an earlier statement's rows wait
		return nil
	}
	if err := k.lookAhead(ctx, step.Index); err != nil {
		return err
	}
	k.marks[step.Index] = k.record.Mark()
	k.record.Step()
	r := &running{step: step}
	if r.plan, r.err = newPlan(ctx, k.catalog, k.script, step.Index); r.err == nil {
		r.err = r.plan.adopt(k.input)
	}
	if r.err == nil && len(r.plan.parts) > 0 {
		r.rows = k.collector(r.plan)
		r.err = r.rows.before(ctx, step)
	}
	if mayChangeNames(step.Statement) {
		k.catalog.Forget()
	}
	why, isHarmless := whyLost(r.err)
	switch {
	case r.err != nil && !isHarmless:
		return r.err
	// A statement that is no change may commit itself, or keep its effect although it fails.
	case r.err != nil && !k.promised[step.Index] && !step.Statement.ChangesRows():
		return k.lose(step.Index, why)
	}
	// Even if a promise is broken by now, the statement runs: it may have an error of its own to report.
	k.running = r
	return nil
}

func (k *Keeper) collector(p *plan) collector {
	if p.watcher != nil {
		return newWatch(p, k.record)
	}
	return newSearch(p, k.record, len(k.script) == 1)
}

func (k *Keeper) after(ctx context.Context, step *txn.Step) error {
	r := k.running
	if r != nil && r.rows != nil && r.step == step {
		defer func() { step.Reached = r.rows.reached() }()
	}
	mayQuery := r != nil && r.rows != nil && r.err == nil && r.plan.watcher == nil
	if mayQuery && newAudience(ctx, k.catalog, k.script).watches(step.Index) {
		return nil
	}
	return k.finish(ctx)
}

// finish puts the running statement in the record, or takes it out.
func (k *Keeper) finish(ctx context.Context) error {
	r := k.running
	if k.running = nil; r == nil {
		return nil
	}
	i := r.step.Index
	if r.err == nil && r.rows != nil {
		r.err = r.rows.after(ctx, r.step)
	}
	if r.err == nil {
		for _, gap := range r.plan.allGaps() {
			if gap.table == nil || r.rows != nil && r.rows.hasRows(gap.table) {
				k.omit(omission{i, gap.why, true, gap.isSentence})
			}
		}
		return nil
	}
	why, isHarmless := whyLost(r.err)
	switch {
	case !isHarmless:
		return r.err
	case k.promised[i]:
		return fault.New(fault.PreviewStale, "the user was told that this can be undone, but %s. So it was not "+
			"committed. Send it again or, if that fails too, in smaller parts or another form.", why)
	}
	return k.lose(i, why)
}

func (k *Keeper) lose(i int, why phrase.Phrase) error {
	err := k.record.Rewind(k.marks[i])
	k.omit(omission{index: i, why: why})
	return err
}

func (k *Keeper) omit(o omission) {
	k.omissions = append(k.omissions, o)
	k.record.Omit(o.phrase(len(k.script), []int{o.index}))
}

func (k *Keeper) seal(ctx context.Context) error {
	if err := k.noteOrphans(ctx); err != nil {
		return err
	}
	if err := k.record.Prepare(ctx); err != nil {
		return fault.Reword(err, func(text phrase.Phrase) phrase.Phrase {
			return phrase.New("the write was not committed, because its rows could not be saved for undo: %s", text)
		})
	}
	return nil
}

// settled follows the fate of the statements. One that is not known leaves their rows in the record, in doubt.
func (k *Keeper) settled(i int, fate result.Fate) {
	switch fate {
	case result.Committed:
		if _, isNew := k.marks[i]; isNew {
			k.record.Committed()
			clear(k.marks)
		}
	case result.RolledBack, result.Abandoned, result.PartlyKept, result.Lost:
		if mark, isKept := k.marks[i]; isKept {
			_ = k.record.Rewind(mark) // a record that has failed refuses the next commit
			maps.DeleteFunc(k.marks, func(later int, _ journal.Mark) bool { return later >= i })
			k.catalog.Forget()
		}
		if k.running = nil; fate != result.PartlyKept && fate != result.Lost && !k.script[i].IsLasting() {
			k.omissions = slices.DeleteFunc(k.omissions, func(o omission) bool { return o.index == i })
		}
	}
}
