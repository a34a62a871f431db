package schema

import (
	"fmt"
	"strings"

	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/render"
)

const (
	maxHeadingBytes = 1000
	maxNoteBytes    = 1500
	// closingBytes has room for the closing line and its note.
	closingBytes = maxNoteBytes + 300
)

// entry is one object as text that has not been made safe to show.
type entry struct {
	title string
	lines []string
	// body is source code.
	body string
}

// text starts every line itself, so that no name, comment or default can forge one.
func (e entry) text() string {
	var out strings.Builder
	out.WriteString(display.Visible(e.title) + "\n")
	for _, line := range e.lines {
		out.WriteString(" " + display.Visible(line) + "\n")
	}
	for line := range strings.Lines(strings.TrimSpace(e.body)) {
		line = strings.ReplaceAll(strings.TrimRight(line, " \t\r\n"), "\t", " ")
		out.WriteString(" | " + display.Visible(line) + "\n")
	}
	return out.String()
}

// Listing is a part of a list of objects, or of differences.
type Listing struct {
	noun    string
	entries []entry
	window  window
	note    string
}

// Text lays out under a heading as many whole entries as fit in a result, and counts them.
func (l Listing) Text(heading string) (text string, shown int) {
	var out strings.Builder
	out.WriteString(display.Shorten(heading, maxHeadingBytes) + "\n")
	var remarks []string
	for _, e := range l.entries[:min(len(l.entries), l.window.limit)] {
		text, room := e.text(), render.MaxBytes-closingBytes-out.Len()
		if len(text) > room && shown > 0 {
			break
		}
		shown++
		out.WriteString(display.Shorten(text, room))
		if len(text) > room {
			out.WriteString("\n")
			remarks = append(remarks, fmt.Sprintf("truncated inside it at %d bytes: a table's columns and indexes "+
				"can be listed by object_type", render.MaxBytes))
			break
		}
	}
	if shown < len(l.entries) {
		remarks = append(remarks, fmt.Sprintf("truncated: for more, pass offset %d", l.window.offset+shown))
	}
	if l.note != "" {
		remarks = append(remarks, display.Shorten(display.Visible(l.note), maxNoteBytes))
	}
	count := display.Count(int64(shown), l.noun)
	return out.String() + "(" + strings.Join(append([]string{count}, remarks...), "; ") + ")", shown
}
