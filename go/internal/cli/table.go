package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/render"
	"dsh-dbhub-live/internal/result"
)

// The rules are ASCII, since a terminal in East Asia may draw the box characters twice as wide.
const (
	columnRule = " | "
	// widestTable keeps one long value from padding every other row to its width.
	widestTable = 2000
)

// text is a cell made safe for a terminal. Its width is in the terminal's columns, where 好 takes two.
type text struct {
	lines    []string
	width    int
	isNumber bool
}

func textOf(cell engine.Cell) text {
	value := string(cell.Data)
	switch {
	case cell.Kind == engine.Null:
		value = "NULL"
	case cell.Kind == engine.Binary:
		value = string(render.AppendHex(nil, cell.Data))
	case value == "NULL":
		value = `"NULL"`
	}
	t := text{lines: strings.Split(value, "\n"), isNumber: cell.Kind == engine.Number}
	for i, line := range t.lines {
		t.lines[i] = display.Visible(line)
		if i < len(t.lines)-1 {
			t.lines[i] += "↵" // or the next line could pass for another row
		}
		t.width = max(t.width, uniseg.StringWidth(t.lines[i]))
	}
	return t
}

func padding(line string, width int) string {
	return strings.Repeat(" ", max(width-uniseg.StringWidth(line), 0))
}

// tables lays a set out as a table if that fits the width, and otherwise with a line for each value.
func tables(width int) render.Layout {
	return func(out []byte, set result.Set, r result.Result) []byte {
		if set.Columns != nil {
			g := newGrid(set)
			if fits := g.width() <= width && g.width()*g.height <= maxResultBytes; fits || len(g.widths) <= 1 {
				out = g.appendTable(out, width)
			} else {
				out = g.appendRecords(out)
			}
		}
		return appendClosing(out, set, r)
	}
}

type grid struct {
	names  []text
	rows   [][]text
	widths []int
	// height counts the lines of all the rows.
	height int
}

func newGrid(set result.Set) grid {
	var g grid
	for _, column := range set.Columns {
		name := display.Visible(column.Name)
		g.names = append(g.names, text{lines: []string{name}, width: uniseg.StringWidth(name)})
		g.widths = append(g.widths, uniseg.StringWidth(name))
	}
	for _, cells := range set.Rows {
		row := make([]text, len(cells))
		for i, cell := range cells {
			row[i] = textOf(render.Decode(cell))
			g.widths[i] = max(g.widths[i], row[i].width)
			g.names[i].isNumber = g.names[i].isNumber || row[i].isNumber
		}
		g.rows, g.height = append(g.rows, row), g.height+heightOf(row)
	}
	return g
}

func heightOf(row []text) (height int) {
	for _, t := range row {
		height = max(height, len(t.lines))
	}
	return height
}

func (g grid) width() int {
	total := len(columnRule) * (len(g.widths) - 1)
	for _, width := range g.widths {
		total += width
	}
	return total
}

// appendTable puts the columns of numbers to the right. Only a lone column can be wider than the room.
func (g grid) appendTable(out []byte, room int) []byte {
	rules := make([]string, len(g.widths))
	for i := range g.widths {
		g.widths[i] = min(g.widths[i], room)
		rules[i] = strings.Repeat("-", g.widths[i])
	}
	out = append(g.appendRow(out, g.names), strings.Join(rules, "-+-")+"\n"...)
	for _, row := range g.rows {
		out = g.appendRow(out, row)
	}
	return out
}

func (g grid) appendRow(out []byte, row []text) []byte {
	for n := range heightOf(row) {
		for i, t := range row {
			line := ""
			if n < len(t.lines) {
				line = t.lines[n]
			}
			if i > 0 {
				out = append(out, columnRule...)
			}
			switch {
			case g.names[i].isNumber:
				line = padding(line, g.widths[i]) + line
			case i < len(row)-1:
				line += padding(line, g.widths[i])
			}
			out = append(out, line...)
		}
		out = append(out, '\n')
	}
	return out
}

func (g grid) appendRecords(out []byte) []byte {
	const widestName = 64
	width := min(slices.MaxFunc(g.names, func(a, b text) int { return a.width - b.width }).width, widestName)
	for n, row := range g.rows {
		out = fmt.Appendf(out, "-- row %d\n", n+1)
		for i, t := range row {
			name := g.names[i].lines[0]
			for _, line := range t.lines {
				out, name = append(out, name+padding(name, width)+columnRule+line+"\n"...), ""
			}
		}
	}
	return out
}

// appendClosing counts a set's rows, and says what was cut in the words of the command line.
func appendClosing(out []byte, set result.Set, r result.Result) []byte {
	var parts []string
	if set.Columns != nil {
		parts = append(parts, phrase.Count(len(set.Rows), "row").String())
	}
	advice := "--format csv or json, without --max-rows, prints every row whole"
	switch r.Kind {
	case result.Write:
		advice = "the statement ran to its end, so use a new SELECT for the rest"
	case result.Export:
		advice = "the file has every row"
	}
	switch {
	case set.Cut == result.AtRowLimit && r.Kind == result.Read && len(set.Rows) < result.MaxRows:
		parts = append(parts, "there are more: raise --max-rows, or print all with --format csv")
	case set.Cut == result.AtRowLimit:
		parts = append(parts, "there are more: "+advice)
	case set.Cut != result.Whole || set.CutCells() > 0:
		parts = append(parts, fmt.Sprintf("truncated at %s: %s", display.Bytes(int64(r.MaxBytes)), advice))
	}
	if set.Affected >= 0 {
		parts = append(parts, fmt.Sprintf("%s affected", phrase.Count(set.Affected, "row")))
	} else if set.Columns == nil {
		parts = append(parts, "done")
	}
	if set.InsertID != "" {
		parts = append(parts, "last insert id "+set.InsertID)
	}
	return fmt.Appendf(out, "(%s)\n", strings.Join(parts, "; "))
}

// table aligns the rows of one of our own lists, which all have as many cells.
func table(rows [][]string) string {
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row {
			row[i] = display.Visible(cell)
			widths[i] = max(widths[i], uniseg.StringWidth(row[i]))
		}
	}
	lines := make([]string, len(rows))
	for n, row := range rows {
		for i, cell := range row[:len(row)-1] {
			row[i] += padding(cell, widths[i])
		}
		lines[n] = strings.Join(row, "  ")
	}
	return strings.Join(lines, "\n")
}
