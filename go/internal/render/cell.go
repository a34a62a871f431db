package render

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"dsh-dbhub-live/internal/engine"
)

// cell is a value as JSON. Of one that could never fit, only the start is kept.
type cell struct {
	json  []byte
	bytes int // the value's own size
}

// encode appends a value to the buffer that holds all of a page's cells.
func encode(buffer *[]byte, value engine.Cell) cell {
	start, size := len(*buffer), len(value.Data)
	switch {
	case size <= MaxBytes:
	case IsBinary(value):
		value = engine.Cell{Kind: engine.Binary, Data: value.Data[:MaxBytes]}
	default:
		value.Data = bytes.ToValidUTF8(value.Data[:MaxBytes], nil)
	}
	*buffer = AppendJSON(*buffer, value)
	return cell{json: (*buffer)[start:], bytes: size}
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
