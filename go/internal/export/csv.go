package export

import (
	"bytes"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/render"
)

// csvEncoding is RFC 4180 for spreadsheets. encoding/csv cannot write NULL and the empty string differently.
type csvEncoding struct {
	columns   []engine.Column
	holdsText []bool
	// These count what another reader than ours does not get exactly.
	guarded, marked, nullRows int64
}

// startFile writes the mark without which Excel reads the file in the system's code page.
func (*csvEncoding) startFile(out []byte) []byte { return append(out, "\ufeff"...) }

func (e *csvEncoding) startResult(out []byte, _ string, columns []engine.Column) []byte {
	e.columns, e.holdsText = engine.Named(engine.Names(columns)...), textColumns(columns) // no name is a misfit
	out = e.row(out, header(columns))
	e.columns = columns
	return out
}

func (e *csvEncoding) row(out []byte, cells []engine.Cell) []byte {
	if len(cells) > 0 && isAllNull(cells) {
		out = append(out, NullMark...)
		e.nullRows++
	}
	for i, cell := range cells {
		if i > 0 {
			out = append(out, ',')
		}
		switch {
		case cell.Kind == engine.Null:
		case IsMisfit(e.columns[i].Prefers, cell):
			text := SpellMisfit(cell)
			if needsQuotes(text) || needsGuard(text) {
				text = append([]byte{'\''}, text...)
				e.marked++
			}
			out = appendText(out, text, true)
		case isPlainNumber(cell):
			out = append(out, cell.Data...)
		case render.IsBinary(cell):
			out = render.AppendHex(out, cell.Data)
		case needsGuard(cell.Data):
			out = appendText(out, append([]byte{'\''}, cell.Data...), false)
			e.guarded++
		default:
			out = appendText(out, cell.Data, looksLikeOther(cell.Data, e.holdsText[i]))
		}
	}
	return append(out, "\r\n"...)
}

func (*csvEncoding) endResult(out []byte, _ int64) []byte { return out }

func (*csvEncoding) endFile(out []byte) []byte { return out }

func (e *csvEncoding) notices() (notices []engine.Notice) {
	if e.guarded > 0 {
		notices = append(notices, engine.Notice{Code: "formulasGuarded", Text: phrase.New(
			"the CSV has a ' before %s that a spreadsheet could run as a formula. JSON and xlsx exports need none.",
			phrase.Count(e.guarded, "cell"))})
	}
	if e.marked > 0 {
		notices = append(notices, engine.Notice{Code: "textMarked", Text: phrase.New(
			"the CSV has a ' before %s with text in a column for numbers or dates. JSON and xlsx exports need none.",
			phrase.Count(e.marked, "cell"))})
	}
	if e.nullRows > 0 {
		notices = append(notices, engine.Notice{Code: "nullsMarked", Text: phrase.New(
			`the CSV has \N at the start of %s with only NULLs, because readers skip a blank row.`,
			phrase.Count(e.nullRows, "row"))})
	}
	return notices
}

func (*csvEncoding) err() error { return nil }

func appendText(out, text []byte, isQuoted bool) []byte {
	if !isQuoted && !needsQuotes(text) {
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
