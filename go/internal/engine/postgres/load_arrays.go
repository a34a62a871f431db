package postgres

import (
	"bytes"
	"encoding/json"
	"strings"
)

// spellArray turns an array in JSON, as json_agg and most programs write one, into PostgreSQL's own form. No value is
// valid in both.
func spellArray(value []byte) []byte {
	var elements []json.RawMessage
	if !bytes.HasPrefix(value, []byte("[")) || json.Unmarshal(value, &elements) != nil {
		return value
	}
	spelled := make([][]byte, len(elements))
	for i, element := range elements {
		text := string(element)
		switch element[0] {
		case '[':
			spelled[i] = spellArray(element)
		case 'n':
			spelled[i] = []byte("NULL")
		case '"':
			_ = json.Unmarshal(element, &text)
			fallthrough
		default:
			spelled[i] = []byte(`"` + strings.ReplaceAll(strings.ReplaceAll(text, `\`, `\\`), `"`, `\"`) + `"`)
		}
	}
	return append(append([]byte("{"), bytes.Join(spelled, []byte(","))...), '}')
}
