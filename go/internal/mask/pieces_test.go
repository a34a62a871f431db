package mask

import (
	"testing"

	"gotest.tools/v3/assert"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/source"
)

func TestAPieceOfASecretIsKnownAgain(t *testing.T) {
	t.Parallel()
	var pieces Pieces
	m := New(source.Connection{}, nil)
	m.Learn(&pieces, engine.Cell{Kind: engine.Text, Data: []byte("an ordinary note")})
	assert.Assert(t, !pieces.Any())
	const document = `{"user":"alice","password":"Xq7-long\u00e9Secret","pin":"1234"}`
	m.Learn(&pieces, engine.Cell{Kind: engine.Text, Data: []byte(document)})
	for value, want := range map[string]bool{
		"Xq7-long": true, `D":"XQ7 LONG`: true, "7lo": true, `"password":"Xq`: true, "longéS": true, "pin is 1234.": true,
		`\x5871372d6c6f6e67`: true, "alice": false, `"password":"`: false, "a long way": false, "7": false, "": false,
	} {
		assert.Check(t, pieces.AreIn([]byte(value)) == want, value)
	}
}
