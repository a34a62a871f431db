package sqlite

import (
	"context"
	"strconv"
	"sync"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/statement"
)

// run runs a statement and, if that succeeds, ends its output.
func (h *handle) run(ctx context.Context, st *statement.Statement, sink engine.Sink) error {
	gate := &gate{Sink: sink}
	defer gate.shut()
	var insertedID int64
	err := h.do(ctx, func() (err error) {
		insertedID, err = h.execute(&plan{sql: st.SQL}, st.Args, gate)
		return err
	})
	if err != nil {
		return err
	}
	affected := int64(-1)
	if h.writable && st.ChangesRows() {
		if affected = h.changes(); affected > 0 && insertedID != 0 {
			sink.Inserted(strconv.FormatInt(insertedID, 10))
		}
	}
	sink.Done(affected)
	return nil
}

// execute returns the rowid of the last row that the statement inserted, or 0.
func (h *handle) execute(p *plan, args []any, sink engine.Sink) (insertedID int64, err error) {
	h.plan = p
	stmt, err := h.compile(p.sql, args)
	h.plan = nil
	if err != nil {
		return 0, h.explainCompileError(err, p, args)
	}
	defer stmt.finalize()

	step := func() error { return stmt.stream(sink, !h.writable) }
	switch {
	case p.pragma != "":
		if err = step(); err == nil {
			h.followPragma(p.pragma, p.argument)
		}
	case !h.writable && stmt.writes():
		// Opening the file read-only leaves temporary tables writable. The pragma query_only would show to the user.
		err = engine.Rejected(fault.ReadOnlyViolation, "attempt to write a read-only database")
	case p.attaches && !stmt.isExplain():
		err = h.attach(step)
	case !stmt.writes():
		err = step()
	case p.dropped != table{}:
		err = h.dropTable(p.dropped, step)
	case p.renames:
		err = h.renameTable(p.altered, step)
	default:
		insertedID, err = h.changeRows(p, step)
	}
	return insertedID, h.explainRefusedWrite(err)
}

// followPragma keeps up with a setting that the script has changed.
func (h *handle) followPragma(name, argument string) {
	if argument == "" {
		return
	}
	switch name {
	case "foreign_keys":
		h.chooseKeys(argument)
	case "busy_timeout":
		h.limitLockWait()
	case "journal_mode":
		h.hasNoJournal = h.hasNoJournal || argument == "off"
	}
}

// gate lets the sink be taken away from a statement that was left behind.
type gate struct {
	sync.Mutex
	engine.Sink
}

func (g *gate) shut() {
	g.Lock()
	defer g.Unlock()
	g.Sink = &engine.Table{Limit: 1}
}

func (g *gate) Columns(columns []engine.Column) {
	g.Lock()
	defer g.Unlock()
	g.Sink.Columns(columns)
}

func (g *gate) Row(cells []engine.Cell) bool {
	g.Lock()
	defer g.Unlock()
	return g.Sink.Row(cells)
}
