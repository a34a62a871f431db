package load

import (
	"cmp"
	"context"
	"io"
	"sync"

	"dsh-dbhub-live/internal/crash"
	"dsh-dbhub-live/internal/engine"
)

// These bound a block, unless it has one row. It is worth a round trip, and its SQL fits in the 4 MB that MySQL 5.7
// takes.
const blockBytes, blockCells = 512 << 10, 16 << 10

// block is rows whose values it holds itself.
type block struct {
	rows  [][]engine.Cell
	cells []engine.Cell
	data  []byte
}

func newBlock() *block {
	return &block{cells: make([]engine.Cell, 0, blockCells), data: make([]byte, 0, blockBytes)}
}

func (b *block) hasRoomFor(cells []engine.Cell) bool {
	return len(b.rows) == 0 || len(b.data)+dataBytes(cells) <= blockBytes && len(b.cells)+len(cells) <= blockCells
}

func dataBytes(cells []engine.Cell) (size int) {
	for i := range cells {
		size += len(cells[i].Data)
	}
	return size
}

func (b *block) add(cells []engine.Cell) {
	first := len(b.cells)
	for _, cell := range cells {
		start := len(b.data)
		b.data = append(b.data, cell.Data...)
		b.cells = append(b.cells, engine.Cell{Kind: cell.Kind, Data: b.data[start:]})
	}
	b.rows = append(b.rows, b.cells[first:])
}

// blocks reads the input in one goroutine while the engine writes in another. A few blocks go round between them.
type blocks struct {
	full, empty chan *block
	current     *block
	progress    func(rows int64)
	sent        int64
	// stop ends the reading, and waits for that.
	stop func()
	// pass and err are set before full is closed.
	pass rows
	err  error
}

func (l *Load) readAhead(ctx context.Context) *blocks {
	const count = 3
	b := &blocks{full: make(chan *block, count), empty: make(chan *block, count), progress: l.report}
	for range count - 1 {
		b.empty <- newBlock()
	}
	ctx, cancel := context.WithCancel(ctx)
	var reading sync.WaitGroup
	b.stop = func() {
		cancel()
		reading.Wait()
	}
	reading.Go(func() {
		defer close(b.full)
		defer crash.Recover(&b.err)
		b.pass, b.err = b.fill(ctx, l)
	})
	return b
}

func (b *blocks) fill(ctx context.Context, l *Load) (rows, error) {
	filling := newBlock()
	pass, err := l.each(ctx, func(cells []engine.Cell) error {
		if !filling.hasRoomFor(cells) {
			b.full <- filling
			select {
			case filling = <-b.empty:
				*filling = block{filling.rows[:0], filling.cells[:0], filling.data[:0]}
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		filling.add(cells)
		return nil
	})
	if err == nil && len(filling.rows) > 0 {
		b.full <- filling
	}
	return pass, err
}

// next implements engine.Load.Next.
func (b *blocks) next() ([][]engine.Cell, error) {
	if b.current != nil {
		b.empty <- b.current
	}
	if b.current = <-b.full; b.current == nil {
		return nil, cmp.Or(b.err, io.EOF)
	}
	// A block counts as it is handed over, or a server that is slow over the first would show no progress at all.
	b.sent += int64(len(b.current.rows))
	b.progress(b.sent)
	return b.current.rows, nil
}
