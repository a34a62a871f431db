package sqlite

import (
	"context"
	"sync"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/statement"
)

// run runs a statement and, if that succeeds, ends its output.
func (h *handle) run(ctx context.Context, st *statement.Statement, sink engine.Sink) error {
	gate := &gate{Sink: sink}
	defer gate.shut()
	if err := h.do(ctx, func() error { return h.execute(&plan{sql: st.SQL}, st.Args, gate) }); err != nil {
		return err
	}
	affected := int64(-1)
	if h.writable && st.ChangesRows() {
		affected = h.changes()
	}
	h.rows.report(sink, affected)
	sink.Done(affected)
	return nil
}

func (h *handle) execute(p *plan, args []any, sink engine.Sink) error {
	h.plan, h.rows = p, rowWatch{}
	stmt, err := h.compile(p.sql, args)
	h.plan = nil
	if err != nil {
		return h.explainCompileError(err, p, args)
	}
	defer stmt.finalize()
	if !p.changesRows() {
		clear(h.keys.toParent)
	}

	step := func() error { return stmt.stream(sink, !h.writable) }
	switch {
	case p.pragma != "", p.control != "" && !stmt.isExplain():
		if err = step(); err == nil {
			h.follow(p)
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
	case p.changesRows():
		err = h.changeRows(p, step)
	default:
		err = step()
	}
	return h.explainRefusedWrite(err)
}

// follow keeps up with the script's own transaction and settings.
func (h *handle) follow(p *plan) {
	switch {
	case p.control == "BEGIN":
		h.opened = append(h.opened, p.savepoint)
	case p.control != "":
		// It applies to the last savepoint of that name. Only ROLLBACK TO leaves that one open.
		for len(h.opened) > 0 && h.opened[len(h.opened)-1] != p.savepoint {
			h.opened = h.opened[:len(h.opened)-1]
		}
		if len(h.opened) > 0 && (p.control != "ROLLBACK" || p.savepoint == "") {
			h.opened = h.opened[:len(h.opened)-1]
		}
	case !p.hasArgument:
	case p.pragma == "foreign_keys":
		h.chooseKeys(p)
	case p.pragma == "busy_timeout":
		h.limitLockWait()
	case p.pragma == "journal_mode" && p.argument == "off":
		h.hasNoJournal = true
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
