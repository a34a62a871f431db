package export

import (
	"fmt"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/render"
)

// jsonEncoding writes {"source", "statements": [{"sql", "columns", "rows", "count"}], "exportedAt"}, a row to a line.
type jsonEncoding struct {
	handle string
	time   time.Time

	columns          []engine.Column
	keys             [][]byte
	holdsText        []bool
	results, started bool
}

func appendString(out []byte, text string) []byte {
	return render.AppendJSON(out, engine.Cell{Kind: engine.Text, Data: []byte(text)})
}

func (e *jsonEncoding) startFile(out []byte) []byte {
	return append(appendString(append(out, `{"source":`...), e.handle), `,"statements":[`...)
}

func (e *jsonEncoding) startResult(out []byte, sql string, columns []engine.Column) []byte {
	if e.results {
		out = append(out, ',')
	}
	out = append(appendString(append(out, "\n"+`{"sql":`...), sql), `,"columns":[`...)
	e.columns, e.keys, e.holdsText, e.results, e.started = columns, nil, textColumns(columns), true, false
	for i, key := range distinct(engine.Names(columns)) {
		if i > 0 {
			out = append(out, ',')
		}
		out = appendString(out, key)
		e.keys = append(e.keys, append(appendString(nil, key), ':'))
	}
	return append(out, `],"rows":[`...)
}

// distinct numbers the repeats of a name, of which a parser would keep only one.
func distinct(columns []string) []string {
	taken, used := map[string]bool{}, map[string]int{}
	for _, name := range columns {
		taken[name] = true
	}
	keys := make([]string, len(columns))
	for i, name := range columns {
		keys[i] = name
		for used[name]++; used[name] > 1; used[name]++ {
			if keys[i] = fmt.Sprintf("%s_%d", name, used[name]); !taken[keys[i]] {
				break
			}
		}
		taken[keys[i]] = true
	}
	return keys
}

func (e *jsonEncoding) row(out []byte, cells []engine.Cell) []byte {
	if e.started {
		out = append(out, ',')
	}
	out, e.started = append(out, "\n{"...), true
	for i, cell := range cells {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(out, e.keys[i]...)
		switch {
		case (cell.Kind == engine.Binary || cell.Kind == engine.Text && len(cell.Data) > 0) &&
			IsMisfit(e.columns[i].Prefers, cell):
			out = appendMarked(out, SpellMisfit(cell))
		case cell.Kind == engine.Text && !e.holdsText[i] && StandsForValue(cell.Data):
			out = appendMarked(out, cell.Data)
		default:
			out = render.AppendJSON(out, cell)
		}
	}
	return append(out, '}')
}

// appendMarked escapes a string's first character. Every parser reads the same string, and a load takes it as it is.
func appendMarked(out, text []byte) []byte {
	first, size := utf8.DecodeRune(text)
	out = append(out, '"')
	for _, unit := range utf16.AppendRune(nil, first) {
		out = fmt.Appendf(out, `\u%04x`, unit)
	}
	return append(out, appendString(nil, string(text[size:]))[len(`"`):]...)
}

func (e *jsonEncoding) endResult(out []byte, rows int64) []byte {
	return fmt.Appendf(out, "\n"+`],"count":%d}`, rows)
}

func (e *jsonEncoding) endFile(out []byte) []byte {
	return fmt.Appendf(out, "\n"+`],"exportedAt":%q}`+"\n", e.time.Format("2006-01-02T15:04:05.000Z"))
}

func (*jsonEncoding) notices() []engine.Notice { return nil }

func (*jsonEncoding) err() error { return nil }
