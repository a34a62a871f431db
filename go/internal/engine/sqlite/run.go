package sqlite

import (
	"context"
	"errors"
	"sync"

	"dsh-dbhub-live/internal/engine"
)

func (h *handle) exec(ctx context.Context, sql string) error {
	return h.run(ctx, sql, nil, &engine.Table{}, false)
}

// work lasts as long as the handle, since SQLite needs a deep stack that is slow to grow anew.
func (h *handle) work() {
	for job := range h.jobs {
		job()
	}
}

// run gives the statement to another goroutine, because one call of a built-in such as instr
// cannot be interrupted and may take minutes. The handle is then left to that goroutine.
func (h *handle) run(ctx context.Context, sql string, args []any, sink engine.Sink, asRead bool) error {
	if h.abandoned {
		return engine.Lost(errStuck)
	}
	gate, done, stuck := &gate{Sink: sink}, make(chan error, 1), make(chan struct{})
	defer engine.Arm(ctx, func(context.Context) { h.interrupt() }, func() { close(stuck) }).Release()
	h.jobs <- func() { done <- h.stream(sql, args, gate, asRead) }
	select {
	case err := <-done:
		return err
	case <-stuck:
		gate.Lock()
		defer gate.Unlock()
		h.abandoned, gate.Sink = true, &engine.Table{Limit: 1}
		return engine.Lost(errStuck)
	}
}

var errStuck = errors.New("SQLite is inside a function that cannot be interrupted")

// gate lets the sink be taken away from a statement that is still running.
type gate struct {
	sync.Mutex
	engine.Sink
}

func (g *gate) Columns(names []string) {
	g.Lock()
	defer g.Unlock()
	g.Sink.Columns(names)
}

func (g *gate) Row(cells []engine.Cell) bool {
	g.Lock()
	defer g.Unlock()
	return g.Sink.Row(cells)
}

func (h *handle) stream(sql string, args []any, sink engine.Sink, asRead bool) error {
	stmt, err := h.compile(sql, args)
	if err != nil {
		return err
	}
	defer stmt.finalize()

	hasRow, err := stmt.step()
	if err != nil {
		return err
	}
	names := stmt.columns() // the first step may have recompiled it
	if len(names) > 0 {
		sink.Columns(names)
	}
	cells := make([]engine.Cell, len(names))
	for wanted := true; hasRow; hasRow, err = stmt.step() {
		if wanted {
			for i := range cells {
				cells[i] = stmt.cell(int32(i))
			}
			wanted = sink.Row(cells)
		}
		if asRead && !wanted {
			break
		}
	}
	return err
}
