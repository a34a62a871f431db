package display

import (
	"testing"

	"gotest.tools/v3/assert"
)

func TestWhatPrintsAsNothingIsSpelledOut(t *testing.T) {
	t.Parallel()
	assert.Equal(t, Visible("好 a\\n\n\u202e\x1b"), `好 a\n⟨\n⟩⟨\u202e⟩⟨\x1b⟩`)
}

func TestTextIsCutBetweenCharacters(t *testing.T) {
	t.Parallel()
	assert.Equal(t, Shorten("好好", 6), "好好")
	assert.Equal(t, Shorten("好好", 5), "好…")
}
