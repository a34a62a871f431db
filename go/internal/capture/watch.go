package capture

import (
	"context"
	"slices"

	"dsh-dbhub-live/internal/change"
	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/journal"
	"dsh-dbhub-live/internal/relation"
	"dsh-dbhub-live/internal/txn"
)

// watch collects the rows that an engine tells of as it changes them.
type watch struct {
	watcher engine.RowWatcher
	record  *journal.Writer
	tables  map[relation.Name]*watched
	// step numbers the record's steps, in each of which a row may change once.
	step int32
	// own counts the rows that the statement itself has changed, and rows those of its cascades too.
	own, rows int64
	err       error
}

type watched struct {
	journal.Table
	number int
	// columns are the places in the table of those that are kept.
	columns []int
	// lastStep holds the keys that the statement has given to rows, each with the step in which it did.
	lastStep      map[uint64]int32
	before, after []engine.Cell
	hasRows       bool
	// changesOnce means that nothing can come back to a row, so that lastStep is not needed.
	changesOnce bool
}

func newWatch(p *plan, record *journal.Writer) *watch {
	w := &watch{watcher: p.watcher, record: record, tables: map[relation.Name]*watched{}}
	for _, part := range p.parts {
		for _, effect := range part.reach.Effects {
			w.tables[effect.Table.Name] = nil // unless a link leads there, it is a gap
		}
		w.add(part.table)
		for _, link := range part.reach.Links {
			w.add(part.reach.Effects[link.To].Table)
		}
		w.tables[part.table.Name].changesOnce = part.Unread.IsZero() && part.Conflict.Action <= change.Skip &&
			len(part.reach.Links) == 0 && len(part.table.Triggers) == 0 && !part.cause().Changes(part.table.Key)
	}
	return w
}

func (w *watch) add(table *relation.Table) {
	t := &watched{Table: Describe(table), number: -1, lastStep: map[uint64]int32{}}
	for _, field := range t.Columns {
		t.columns = append(t.columns, slices.Index(table.ColumnNames(), field.Name)) // or else engine.RowID
	}
	t.before, t.after = make([]engine.Cell, len(t.columns)), make([]engine.Cell, len(t.columns))
	w.tables[table.Name] = t
}

func (w *watch) before(context.Context, *txn.Step) error {
	w.watcher.WatchRows(func(change engine.RowChange) {
		if change.IsOwn {
			w.own++
		}
		if w.err == nil {
			w.err = w.keep(change)
		}
	})
	return nil
}

func (w *watch) after(_ context.Context, step *txn.Step) error {
	if w.err == nil && w.own < step.Affected { // it is more where REPLACE deletes
		return errUnforeseen
	}
	return w.err
}

func (w *watch) hasRows(table *relation.Table) bool {
	return w.tables[table.Name] != nil && w.tables[table.Name].hasRows
}

func (w *watch) reached() int64 { return w.rows }

func (w *watch) keep(change engine.RowChange) error {
	t, isForeseen := w.tables[relation.Name{Schema: change.Schema, Name: change.Table}]
	if !isForeseen && !change.ByTrigger {
		return cannot("a collision made foreign keys change %s", change.Table)
	} else if t == nil {
		return nil
	}
	before, after := t.read(change.Before, t.before), t.read(change.After, t.after)
	var lastStep int32
	if before != nil {
		id := relation.Digest(before, t.Key)
		lastStep = t.lastStep[id]
		delete(t.lastStep, id)
	}
	switch {
	// An undo fires the triggers again. What they do to the statement's own rows is part of how it left those.
	case change.ByTrigger && lastStep == 0:
		return nil
	case before != nil && relation.HasNull(before, t.Key), after != nil && relation.HasNull(after, t.Key):
		return cannot("a row of %s has NULL in its key", change.Table)
	case lastStep == w.step+1:
		w.record.Step()
		w.step++
	}
	if lastStep == 0 {
		w.rows++
	}
	if after != nil && !t.changesOnce {
		t.lastStep[relation.Digest(after, t.Key)] = w.step + 1
	}
	if !t.hasRows {
		t.number, t.hasRows = w.record.Table(t.Table), true
	}
	return w.record.Changed(t.number, before, after)
}

func (t *watched) read(side func(column int) engine.Cell, into []engine.Cell) []engine.Cell {
	if side == nil {
		return nil
	}
	for i, column := range t.columns {
		into[i] = side(column)
	}
	return into
}
