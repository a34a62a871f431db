package render

import (
	"fmt"
	"sort"
	"strings"

	"dsh-dbhub-live/internal/display"
)

const (
	// Cells are cut to no less than this to make room for every row.
	shortestCut = 500
	// When rows must be left out anyway, cells up to this size stay whole.
	roomyCut = 4000
	// leastShare has room for any closing line.
	leastShare = 300
)

// block is one result set, or the outcome of a statement that has none.
type block struct {
	notices  []string // those that came before it ended
	header   []cell   // nil without a result set
	rows     [][]cell
	affected int64
	insertID string

	pastMaxRows, pastMaxBytes bool
}

// layout is how much of a block is shown.
type layout struct {
	header    bool
	rows      int
	cellLimit int
}

func (b *block) whole() layout { return layout{header: true, rows: len(b.rows), cellLimit: MaxBytes} }

// fit returns the layout that shows the most within share bytes.
func (b *block) fit(share int, advice Advice) layout {
	fits := func(rows, cellLimit int) bool { return b.size(layout{true, rows, cellLimit}, advice) <= share }
	rows := len(b.rows)
	switch {
	case fits(rows, MaxBytes):
		return b.whole()
	case !fits(0, 0):
		return layout{}
	case b.pastMaxBytes || !fits(rows, shortestCut):
		rows = min(max(largest(rows, func(n int) bool { return fits(n, roomyCut) }), 1), rows)
	}
	if !fits(rows, 0) {
		return layout{header: true}
	}
	return layout{true, rows, largest(MaxBytes, func(limit int) bool { return fits(rows, limit) })}
}

// largest returns the greatest n up to most for which ok holds, given that it holds for 0.
func largest(most int, ok func(n int) bool) int {
	return sort.Search(most, func(n int) bool { return !ok(n + 1) })
}

func (b *block) size(l layout, advice Advice) int {
	size := len(b.closing(l, advice)) + 1
	if l.header && b.header != nil {
		size += rowSize(b.header, MaxBytes)
	}
	for _, row := range b.rows[:l.rows] {
		size += rowSize(row, l.cellLimit)
	}
	return size
}

func rowSize(row []cell, cellLimit int) int {
	size := len("[]\n") + max(len(row)-1, 0)
	for _, c := range row {
		size += c.size(cellLimit)
	}
	return size
}

func (b *block) appendTo(out []byte, l layout, advice Advice) []byte {
	for _, notice := range b.notices {
		out = append(out, notice...)
	}
	if l.header && b.header != nil {
		out = appendRow(out, b.header, MaxBytes)
	}
	for _, row := range b.rows[:l.rows] {
		out = appendRow(out, row, l.cellLimit)
	}
	return append(append(out, b.closing(l, advice)...), '\n')
}

func appendRow(out []byte, row []cell, cellLimit int) []byte {
	out = append(out, '[')
	for i, c := range row {
		if i > 0 {
			out = append(out, ',')
		}
		out = c.appendTo(out, cellLimit)
	}
	return append(out, "]\n"...)
}

func (b *block) closing(l layout, advice Advice) string {
	var parts []string
	if b.header != nil {
		parts = append(parts, display.Count(int64(l.rows), "row"))
	}
	switch {
	case !l.header, l.rows == 0 && len(b.rows) > 0:
		parts = append(parts, "truncated: no room is left in the result; ask for fewer columns or statements")
	case l.rows < len(b.rows), b.pastMaxBytes:
		parts = append(parts, fmt.Sprintf("truncated at %d bytes: %s", MaxBytes, advice(l.rows, true)))
	case b.pastMaxRows:
		parts = append(parts, "truncated: "+advice(l.rows, false))
	}
	if cuts := b.cuts(l); cuts > 0 {
		parts = append(parts, display.Count(cuts, "cell")+" truncated: select one alone, or in parts with substr")
	}
	switch {
	case b.affected >= 0:
		parts = append(parts, display.Count(b.affected, "row")+" affected")
	case b.header == nil:
		parts = append(parts, "done")
	}
	if b.insertID != "" {
		parts = append(parts, "last insert id "+b.insertID)
	}
	return "(" + strings.Join(parts, "; ") + ")"
}

func (b *block) cuts(l layout) (cuts int64) {
	for _, row := range b.rows[:l.rows] {
		for _, c := range row {
			if c.isCut(l.cellLimit) || c.bytes > MaxBytes {
				cuts++
			}
		}
	}
	return cuts
}
