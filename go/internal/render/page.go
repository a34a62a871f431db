// Package render turns results into the text that the model reads: exact,
// bounded, and explicit about whatever was cut.
package render

import (
	"fmt"
	"strings"

	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/engine"
)

const (
	// MaxBytes is the longest result. DSH moves anything over 50,000 bytes into a file.
	MaxBytes = 40_000

	maxNoticeBytes    = 1000
	maxAllNoticeBytes = 8000
	// frameBytes is kept free for the heading, the footer and the lines that count what was left out.
	frameBytes = 3000
)

// Advice says how to get the rows after those shown.
type Advice func(shown int, outOfBytes bool) string

// Page is the engine.Sink for one call. It holds only what could still be shown.
type Page struct {
	maxRows int
	advice  Advice
	scrub   func(string) string
	cells   []byte

	blocks []*block
	open   *block
	// openBytes and doneBytes measure the rows with their long cells cut; leastBytes, the blocks at their smallest.
	openBytes, doneBytes, leastBytes int
	noticeBytes                      int
	droppedBlocks, droppedNotices    int64
	rows                             int64
}

// NewPage returns a page of up to maxRows rows for each result set. Notices pass through scrub.
func NewPage(maxRows int, advice Advice, scrub func(string) string) *Page {
	return &Page{maxRows: maxRows, advice: advice, scrub: scrub, open: &block{}}
}

// Full reports that not even the closing line of another statement would be shown.
func (p *Page) Full() bool { return p.leastBytes+leastShare > MaxBytes-frameBytes-p.noticeBytes }

// Rows is the number of rows taken or changed.
func (p *Page) Rows() int64 { return p.rows }

// MaxRows implements engine.Sink.
func (p *Page) MaxRows() int { return p.maxRows }

// Columns implements engine.Sink.
func (p *Page) Columns(names []string) {
	if p.Full() {
		return
	}
	p.open.header = make([]cell, len(names))
	for i, name := range names {
		p.open.header[i] = encode(&p.cells, engine.Cell{Kind: engine.Text, Data: []byte(name)})
	}
}

// Row implements engine.Sink.
func (p *Page) Row(values []engine.Cell) bool {
	b := p.open
	// Even after a result that fills the page, the next is owed its share.
	quota := max(MaxBytes-p.doneBytes, MaxBytes/(len(p.blocks)+1))
	switch {
	case len(b.rows) == p.maxRows:
		b.pastMaxRows = true
		return false
	case p.openBytes > quota, b.header == nil:
		b.pastMaxBytes = true
		return false
	}
	row := make([]cell, len(values))
	for i, value := range values {
		row[i] = encode(&p.cells, value)
	}
	b.rows = append(b.rows, row)
	p.openBytes += rowSize(row, shortestCut)
	return true
}

// Inserted implements engine.Sink.
func (p *Page) Inserted(id string) { p.open.insertID = id }

// Done implements engine.Sink.
func (p *Page) Done(affected int64) {
	b := p.open
	b.affected = affected
	p.rows += max(affected, int64(len(b.rows)))
	if p.Full() {
		p.droppedBlocks++
		p.open, p.openBytes = &block{notices: b.notices}, 0
		return
	}
	p.blocks = append(p.blocks, b)
	p.doneBytes += p.openBytes
	p.leastBytes += min(b.size(b.whole(), p.advice), leastShare)
	p.open, p.openBytes = &block{}, 0
}

// Notice implements engine.Sink.
func (p *Page) Notice(text string) {
	line := "notice: " + display.Shorten(display.Visible(p.scrub(text)), maxNoticeBytes) + "\n"
	if total := p.noticeBytes + len(line); total > min(maxAllNoticeBytes, MaxBytes-frameBytes-p.leastBytes-leastShare) {
		p.droppedNotices++
		return
	}
	p.noticeBytes += len(line)
	p.open.notices = append(p.open.notices, line)
}

// Text lays the page out between a heading and a footer, which may be empty.
func (p *Page) Text(heading, footer string) string { return p.TextAfter(0, heading, footer) }

// IsEmpty reports whether no statement has come to its end.
func (p *Page) IsEmpty() bool { return len(p.blocks) == 0 }

// TextAfter is Text for a reply that has so many bytes of its own before the page.
func (p *Page) TextAfter(taken int, heading, footer string) string {
	heading = display.Shorten(heading, frameBytes/4) + "\n"
	tail := strings.Join(p.open.notices, "")
	var counts string
	if p.droppedNotices > 0 {
		counts += fmt.Sprintf("(truncated: %s more)\n", display.Count(p.droppedNotices, "notice"))
	}
	if p.droppedBlocks > 0 {
		counts += fmt.Sprintf("(truncated: no room for the outcome of %s more)\n", display.Count(p.droppedBlocks, "statement"))
	}
	counts += display.Shorten(footer, frameBytes/2)

	share := p.share(MaxBytes - taken - len(heading) - p.noticeBytes - len(counts))
	out := []byte(heading)
	for _, b := range p.blocks {
		out = b.appendTo(out, b.fit(share, p.advice), p.advice)
	}
	return strings.TrimSuffix(string(out)+tail+counts, "\n")
}

// share returns the most that one block may take, so that small blocks stay whole and large ones divide the rest.
func (p *Page) share(room int) int {
	sizes := make([]int, len(p.blocks))
	for i, b := range p.blocks {
		sizes[i] = b.size(b.whole(), p.advice)
	}
	return largest(room, func(share int) bool {
		total := 0
		for _, size := range sizes {
			total += min(size, share)
		}
		return total <= room
	})
}
