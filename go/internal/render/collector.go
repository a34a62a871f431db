// Package render bounds a result and lays it out as text: exact, and explicit about whatever was cut. The model's
// bound is on that text, so the conversation shows the same rows and the same cuts. A person's is on memory.
package render

import (
	"cmp"
	"unsafe"

	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/result"
)

const (
	// MaxBytes is the longest result for the model. DSH moves anything over 50,000 bytes into a file.
	MaxBytes = 40_000

	// One notice may take a fortieth of the bound, and all of them a fifth.
	noticeShare, allNoticesShare = 40, 5
	// frameBytes is kept free for the heading, the footer and the lines that count what was left out.
	frameBytes = 3000
)

// Collector is the sink at the end of a call's chain. It keeps only the rows that could still be shown.
type Collector struct {
	maxRows int
	scrub   func(string) string
	// cells holds the JSON of all the cells.
	cells []byte

	result result.Result
	open   result.Set
	// openBytes and doneBytes measure the rows with their long cells cut, and leastBytes the sets at their smallest.
	openBytes, doneBytes, leastBytes int
	noticeBytes                      int
	rows                             int64
}

// NewCollector keeps up to maxRows rows of each set. What a server says in a notice passes through scrub.
func NewCollector(kind result.Kind, maxRows int, scrub func(string) string) *Collector {
	return &Collector{maxRows: maxRows, scrub: scrub, result: result.Result{Kind: kind}}
}

// Within replaces the model's budget with a door's own MaxBytes, unless that is zero.
func (c *Collector) Within(maxBytes int) *Collector {
	c.result.MaxBytes = maxBytes
	return c
}

func (c *Collector) maxBytes() int { return cmp.Or(c.result.MaxBytes, MaxBytes) }

// Result returns what has been collected. Fit cuts it to size.
func (c *Collector) Result() result.Result {
	collected := c.result
	collected.Notices = c.open.Notices
	return collected
}

// Full reports that not even the closing line of another statement would be shown.
func (c *Collector) Full() bool {
	return c.leastBytes+leastShare > c.maxBytes()-frameBytes-c.noticeBytes
}

// Rows is the number of rows taken or changed.
func (c *Collector) Rows() int64 { return c.rows }

// MaxRows implements engine.Sink.
func (c *Collector) MaxRows() int { return c.maxRows }

// Columns implements engine.Sink.
func (c *Collector) Columns(columns []engine.Column) {
	if !c.Full() {
		c.open.Columns = append([]engine.Column{}, columns...)
	}
}

// Row implements engine.Sink.
func (c *Collector) Row(values []engine.Cell) bool {
	// Even after a set that fills the reply, the next is owed its share.
	quota := max(c.maxBytes()-c.doneBytes, MaxBytes/(len(c.result.Sets)+1))
	switch {
	case len(c.open.Rows) == c.maxRows:
		c.open.Cut = result.AtRowLimit
		return false
	case c.openBytes > quota, c.open.Columns == nil:
		c.open.Cut = result.AtByteLimit
		return false
	case c.result.MaxBytes > 0:
		return c.keepWhole(values, quota-c.openBytes)
	}
	row := make([]result.Cell, len(values))
	for i, value := range values {
		row[i] = encode(&c.cells, value, MaxBytes)
	}
	c.open.Rows = append(c.open.Rows, row)
	c.openBytes += rowSize(row, shortestCut)
	return true
}

// keepWhole takes a row if there is room for all of it. Only a set's first row is cut instead.
func (c *Collector) keepWhole(values []engine.Cell, room int) bool {
	const cellBytes = int(unsafe.Sizeof(result.Cell{}))
	size, limit := 0, room
	for _, value := range values {
		size += cellBytes + len(value.Data)
	}
	if size > room && len(c.open.Rows) > 0 {
		c.open.Cut = result.AtByteLimit
		return false
	} else if size > room {
		limit = max(room/len(values), shortestCut)
	}
	row := make([]result.Cell, len(values))
	for i, value := range values {
		if row[i] = encode(&c.cells, value, limit); row[i].IsCut {
			row[i] = markCut(row[i], len(row[i].JSON)-1)
		}
		c.openBytes += cellBytes + len(row[i].JSON)
	}
	c.open.Rows = append(c.open.Rows, row)
	return true
}

// Inserted implements engine.Sink.
func (c *Collector) Inserted(id string) { c.open.InsertID = id }

// Done implements engine.Sink.
func (c *Collector) Done(affected int64) {
	set := c.open
	set.Affected = affected
	c.rows += max(affected, int64(len(set.Rows)))
	if c.Full() {
		c.result.DroppedSets++
		c.open, c.openBytes = result.Set{Notices: set.Notices}, 0
		return
	}
	c.result.Sets = append(c.result.Sets, set)
	c.doneBytes += c.openBytes
	c.leastBytes += min(measure(set, c.result.Kind).wholeSize(), leastShare)
	c.open, c.openBytes = result.Set{}, 0
}

// Notice implements engine.Sink.
func (c *Collector) Notice(notice engine.Notice) {
	notice.Text = notice.Text.Scrubbed(func(quote string) string {
		return display.Shorten(display.Visible(c.scrub(quote)), c.maxBytes()/noticeShare)
	})
	size := len(noticeLine(notice.Text.String()))
	if c.noticeBytes+size > min(c.maxBytes()/allNoticesShare, c.maxBytes()-frameBytes-c.leastBytes-leastShare) {
		c.result.DroppedNotices++
		return
	}
	c.noticeBytes += size
	c.open.Notices = append(c.open.Notices, notice)
}
