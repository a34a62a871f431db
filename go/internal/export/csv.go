package export

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/render"
)

// csvEncoding is RFC 4180 for spreadsheets. encoding/csv cannot write NULL and the empty string differently.
type csvEncoding struct{}

// startFile writes the mark without which Excel reads the file in the system's code page.
func (csvEncoding) startFile(out []byte) []byte { return append(out, "\ufeff"...) }

func (e csvEncoding) startResult(out []byte, _ string, columns []string) []byte {
	cells := make([]engine.Cell, len(columns))
	for i, name := range columns {
		cells[i] = engine.Cell{Kind: engine.Text, Data: []byte(name)}
	}
	return e.row(out, cells)
}

func (csvEncoding) row(out []byte, cells []engine.Cell) []byte {
	for i, cell := range cells {
		if i > 0 {
			out = append(out, ',')
		}
		switch {
		case cell.Kind == engine.Null && len(cells) > 1: // alone it would make a blank line, which readers skip
		case cell.Kind == engine.Number && endsInDigit(cell.Data): // unlike -Infinity
			out = append(out, cell.Data...)
		case render.IsBinary(cell):
			out = render.AppendHex(out, cell.Data)
		default:
			out = appendText(out, cell.Data)
		}
	}
	return append(out, "\r\n"...)
}

func (csvEncoding) endResult(out []byte, _ int64) []byte { return out }

func (csvEncoding) endFile(out []byte) []byte { return out }

func endsInDigit(number []byte) bool { return len(number) > 0 && number[len(number)-1]-'0' <= 9 }

func appendText(out, text []byte) []byte {
	if isFormula(text) {
		text = append([]byte{'\''}, text...)
	}
	if len(text) > 0 && !needsQuotes(text) {
		return append(out, text...)
	}
	return append(append(append(out, '"'), bytes.ReplaceAll(text, []byte(`"`), []byte(`""`))...), '"')
}

// isFormula reports whether a spreadsheet might run the text. East Asian Excel takes the full-width signs too.
func isFormula(text []byte) bool {
	for rest := text; len(rest) > 0; {
		r, size := utf8.DecodeRune(rest)
		switch rest = rest[size:]; r {
		case '=', '+', '-', '@', '＝', '＋', '－', '＠':
			return true
		}
		if !unicode.IsSpace(r) {
			break
		}
	}
	return len(text) > 0 && (text[0] == '\t' || text[0] == '\r')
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
