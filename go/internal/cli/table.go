package cli

import (
	"bufio"
	"fmt"
	"io"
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

// valuesOf returns a row's values as a table shows them.
func valuesOf(row []result.Cell) []string {
	values := make([]string, len(row))
	for i, cell := range row {
		switch text := cell.Text(); {
		case text == nil:
			values[i] = "NULL"
		case *text == "NULL":
			values[i] = `"NULL"`
		default:
			values[i] = *text
		}
	}
	return values
}

// cutLine returns a value's first line, made safe for a terminal.
func cutLine(value string) (line, rest string, hasMore bool) {
	line, rest, hasMore = strings.Cut(value, "\n")
	if line = display.Visible(line); hasMore {
		line += "↵" // or the next line could pass for another row
	}
	return line, rest, hasMore
}

// padding fills a line to a width in the terminal's columns, where 好 takes two.
func padding(line string, width int) string {
	return strings.Repeat(" ", max(width-uniseg.StringWidth(line), 0))
}

// tables lays a set out as a table if that fits the width, and otherwise with a line for each value.
func tables(width int) render.Layout {
	return func(out *bufio.Writer, set result.Set, r result.Result) {
		if set.Columns != nil {
			g := measure(set)
			fits := g.width() <= width && g.width()*g.height <= maxResultBytes
			if fits || len(g.names) <= 1 || len(set.Rows) == 0 {
				g.writeTable(out, set.Rows, width)
			} else {
				g.writeRecords(out, set.Rows)
			}
		}
		writeClosing(out, set, r)
	}
}

// grid is the shape of a set's table. It holds no values, which would take many times their size.
type grid struct {
	names    []string
	widths   []int
	isNumber []bool
	// height counts the lines of all the rows.
	height int
}

func measure(set result.Set) grid {
	g := grid{isNumber: make([]bool, len(set.Columns))}
	for _, column := range set.Columns {
		name := display.Visible(column.Name)
		g.names, g.widths = append(g.names, name), append(g.widths, uniseg.StringWidth(name))
	}
	for _, row := range set.Rows {
		height := 0
		for i, value := range valuesOf(row) {
			g.isNumber[i] = g.isNumber[i] || row[i].Kind == engine.Number
			height = max(height, 1+strings.Count(value, "\n"))
			for line, hasMore := "", true; hasMore; {
				line, value, hasMore = cutLine(value)
				g.widths[i] = max(g.widths[i], uniseg.StringWidth(line))
			}
		}
		g.height += height
	}
	return g
}

func (g grid) width() int {
	total := len(columnRule) * (len(g.widths) - 1)
	for _, width := range g.widths {
		total += width
	}
	return total
}

// writeTable puts the columns of numbers to the right. Only a lone column can be wider than the room.
func (g grid) writeTable(out io.Writer, rows [][]result.Cell, room int) {
	rules := make([]string, len(g.widths))
	for i := range g.widths {
		g.widths[i] = min(g.widths[i], room)
		rules[i] = strings.Repeat("-", g.widths[i])
	}
	g.writeRow(out, slices.Clone(g.names))
	fmt.Fprintln(out, strings.Join(rules, "-+-"))
	for _, row := range rows {
		g.writeRow(out, valuesOf(row))
	}
}

// writeRow uses up the values, a line of each at a time.
func (g grid) writeRow(out io.Writer, values []string) {
	cells := make([]string, len(values))
	for goesOn := len(values) > 0; goesOn; {
		goesOn = false
		for i, value := range values {
			line, rest, hasMore := cutLine(value)
			switch {
			case g.isNumber[i]:
				line = padding(line, g.widths[i]) + line
			case i < len(values)-1:
				line += padding(line, g.widths[i])
			}
			cells[i], values[i], goesOn = line, rest, goesOn || hasMore
		}
		fmt.Fprintln(out, strings.Join(cells, columnRule))
	}
}

func (g grid) writeRecords(out io.Writer, rows [][]result.Cell) {
	const widestName = 64
	width := 0
	for _, name := range g.names {
		width = max(width, min(uniseg.StringWidth(name), widestName))
	}
	record := grid{widths: []int{width, 0}, isNumber: make([]bool, 2)}
	for n, row := range rows {
		fmt.Fprintf(out, "-- row %d\n", n+1)
		for i, value := range valuesOf(row) {
			record.writeRow(out, []string{g.names[i], value})
		}
	}
}

// writeClosing counts a set's rows, and says what was cut in the words of the command line.
func writeClosing(out io.Writer, set result.Set, r result.Result) {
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
	fmt.Fprintf(out, "(%s)\n", strings.Join(parts, "; "))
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
