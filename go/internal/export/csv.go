package export

import (
	"bytes"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/render"
)

// csvEncoding is RFC 4180 for spreadsheets. encoding/csv cannot write NULL and the empty string differently.
type csvEncoding struct {
	// guarded and loneNulls count the cells that the file does not hold exactly.
	guarded, loneNulls int64
}

// startFile writes the mark without which Excel reads the file in the system's code page.
func (*csvEncoding) startFile(out []byte) []byte { return append(out, "\ufeff"...) }

func (e *csvEncoding) startResult(out []byte, _ string, columns []string) []byte {
	cells := make([]engine.Cell, len(columns))
	for i, name := range columns {
		cells[i] = engine.Cell{Kind: engine.Text, Data: []byte(name)}
	}
	return e.row(out, cells)
}

func (e *csvEncoding) row(out []byte, cells []engine.Cell) []byte {
	for i, cell := range cells {
		if i > 0 {
			out = append(out, ',')
		}
		switch {
		case cell.Kind == engine.Null && len(cells) > 1:
		case cell.Kind == engine.Null: // alone it would make a blank line, and many readers would lose the row
			out = append(out, `""`...)
			e.loneNulls++
		case isPlainNumber(cell):
			out = append(out, cell.Data...)
		case render.IsBinary(cell):
			out = render.AppendHex(out, cell.Data)
		case isFormula(cell.Data):
			out = appendText(out, append([]byte{'\''}, cell.Data...))
			e.guarded++
		default:
			out = appendText(out, cell.Data)
		}
	}
	return append(out, "\r\n"...)
}

func (*csvEncoding) endResult(out []byte, _ int64) []byte { return out }

func (*csvEncoding) endFile(out []byte) []byte { return out }

func (e *csvEncoding) notices() (notices []engine.Notice) {
	if e.guarded > 0 {
		notices = append(notices, engine.Notice{Code: "formulasGuarded", Text: phrase.New(
			"the CSV has a ' before %s that a spreadsheet could run as a formula. A JSON export is exact.",
			phrase.Count(e.guarded, "cell"))})
	}
	if e.loneNulls > 0 {
		notices = append(notices, engine.Notice{Code: "nullsAsEmpty", Text: phrase.New(
			`the CSV has %s as "", like the empty string, because readers skip a line that holds only a NULL. `+
				"A JSON export is exact.", phrase.Count(e.loneNulls, "NULL"))})
	}
	return notices
}

func appendText(out, text []byte) []byte {
	if len(text) > 0 && !needsQuotes(text) {
		return append(out, text...)
	}
	return append(append(append(out, '"'), bytes.ReplaceAll(text, []byte(`"`), []byte(`""`))...), '"')
}

var callsForQuotes = func() (table [256]bool) {
	for c := range table {
		table[c] = c < ' ' || c == '"' || c == ',' || c == ';'
	}
	return table
}()

func needsQuotes(text []byte) bool {
	for _, c := range text {
		if callsForQuotes[c] {
			return true
		}
	}
	return false
}
