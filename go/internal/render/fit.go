package render

import (
	"sort"

	"dsh-dbhub-live/internal/result"
	"dsh-dbhub-live/internal/words"
)

const (
	// Cells are cut to no less than this to make room for every row.
	shortestCut = 500
	// When rows must be left out anyway, cells up to this size stay whole.
	roomyCut = 4000
	// leastShare has room for any closing line.
	leastShare = 300
)

// Fit cuts a result so that its text fits in a reply that has so many bytes of its own before it.
// Small sets stay whole, and the large ones divide the rest. A result for a person is within its bound already.
func Fit(r result.Result, taken int) result.Result {
	if r.MaxBytes > 0 {
		return r
	}
	room := MaxBytes - taken - len(heading(r)) - len(footer(r, words.Model)) - len(noticeLines(r.Notices, words.Model))
	sets, sizes := make([]measured, len(r.Sets)), make([]int, len(r.Sets))
	for i, set := range r.Sets {
		sets[i] = measure(set, r.Kind)
		sizes[i] = sets[i].wholeSize()
		room -= len(noticeLines(set.Notices, words.Model))
	}
	share := largest(room, func(share int) bool {
		total := 0
		for _, size := range sizes {
			total += min(size, share)
		}
		return total <= room
	})

	r.Sets = make([]result.Set, len(sets))
	for i, set := range sets {
		if r.Sets[i] = set.Set; sizes[i] > share {
			r.Sets[i] = set.cut(set.fit(share))
		}
	}
	return r
}

// measured is a set with what is needed to tell the size of its text.
type measured struct {
	result.Set
	kind        result.Kind
	headerBytes int
}

func measure(set result.Set, kind result.Kind) measured {
	return measured{set, kind, len(appendHeader(nil, set.Columns))}
}

// layout is how much of a set is shown.
type layout struct {
	header          bool
	rows, cellLimit int
}

func (m measured) wholeSize() int { return m.size(layout{true, len(m.Rows), MaxBytes}) }

// fit returns the layout that shows the most within share bytes, which is less than the whole set takes.
func (m measured) fit(share int) layout {
	fits := func(rows, cellLimit int) bool { return m.size(layout{true, rows, cellLimit}) <= share }
	rows := len(m.Rows)
	switch {
	case !fits(0, 0):
		return layout{}
	case m.Cut == result.AtByteLimit || !fits(rows, shortestCut):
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

func (m measured) size(l layout) int {
	shown, cutCells, size := m.shorten(l), 0, 0
	if l.header {
		size += m.headerBytes
	}
	for _, row := range shown.Rows {
		size += rowSize(row, l.cellLimit)
		for _, cell := range row {
			if cell.IsCut || exceeds(cell, l.cellLimit) {
				cutCells++
			}
		}
	}
	return size + len(closing(shown, m.kind, cutCells, MaxBytes)) + 1
}

// shorten leaves out the rows that the layout has no place for.
func (m measured) shorten(l layout) result.Set {
	set := m.Set
	switch set.Rows = set.Rows[:l.rows]; {
	case !l.header:
		set.Cut = result.NoRoomForColumns
	case l.rows == 0 && len(m.Rows) > 0:
		set.Cut = result.NoRoom
	case l.rows < len(m.Rows):
		set.Cut = result.AtByteLimit
	}
	return set
}

// cut applies a layout to the rows and to their cells.
func (m measured) cut(l layout) result.Set {
	set := m.shorten(l)
	rows := make([][]result.Cell, len(set.Rows))
	for i, row := range set.Rows {
		for _, cell := range row {
			rows[i] = append(rows[i], cutTo(cell, l.cellLimit))
		}
	}
	set.Rows = rows
	return set
}

func rowSize(row []result.Cell, cellLimit int) int {
	size := len("[]\n") + max(len(row)-1, 0)
	for _, cell := range row {
		size += min(len(cell.JSON), cellLimit+cutMarkBytes)
	}
	return size
}
