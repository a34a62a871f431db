package render

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"unicode/utf8"

	"dsh-dbhub-live/internal/engine"
)

// cell is a value as JSON. Of one that could never fit, only the start is kept.
type cell struct {
	json  []byte
	bytes int // the value's own size
}

// encoder writes cells into one buffer.
type encoder struct {
	buffer bytes.Buffer
	json   *json.Encoder
}

func newEncoder() *encoder {
	e := &encoder{}
	e.json = json.NewEncoder(&e.buffer)
	e.json.SetEscapeHTML(false)
	return e
}

func (e *encoder) encode(value engine.Cell) cell {
	start, data := e.buffer.Len(), value.Data[:min(len(value.Data), MaxBytes)]
	switch {
	case value.Kind == engine.Null:
		e.buffer.WriteString("null")
	case value.Kind == engine.Number && survivesFloat(data):
		e.buffer.Write(data)
	case value.Kind == engine.Binary, !utf8.Valid(value.Data): // JSON would replace the odd bytes
		fmt.Fprintf(&e.buffer, `"0x%X"`, data)
	default:
		_ = e.json.Encode(string(data))
		e.buffer.Truncate(e.buffer.Len() - 1)
	}
	return cell{json: e.buffer.Bytes()[start:], bytes: len(value.Data)}
}

// survivesFloat reports whether a JSON parser that uses doubles would give the number back
// digit for digit. Any other is written as a string, so that it is exact for every reader.
func survivesFloat(number []byte) bool {
	value, err := strconv.ParseFloat(string(number), 64)
	var buffer [32]byte
	return err == nil && math.Abs(value) < 1<<53 && bytes.Equal(strconv.AppendFloat(buffer[:0], value, 'f', -1, 64), number)
}

// cutMarkBytes is the most that the mark on a cut cell takes.
const cutMarkBytes = len(`…[truncated, 4294967296 bytes]"`)

// size is an upper bound on the cell's length under a cap.
func (c cell) size(limit int) int { return min(len(c.json), limit+cutMarkBytes) }

func (c cell) isCut(limit int) bool { return len(c.json) > limit+cutMarkBytes }

func (c cell) appendTo(out []byte, limit int) []byte {
	if !c.isCut(limit) {
		return append(out, c.json...)
	}
	// Stop between characters and between escapes. The opening quote always stays.
	end := 1
	for next := 1; next <= limit; {
		end = next
		switch _, width := utf8.DecodeRune(c.json[next:]); {
		case c.json[next] != '\\':
			next += width
		case c.json[next+1] == 'u':
			next += len(`\u0000`)
		default:
			next += len(`\n`)
		}
	}
	return fmt.Appendf(append(out, c.json[:end]...), `…[truncated, %d bytes]"`, c.bytes)
}
