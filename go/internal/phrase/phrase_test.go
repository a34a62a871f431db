package phrase

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"
)

func TestFormatsAreRewordedAtAnyDepthAndFieldsAreNot(t *testing.T) {
	t.Parallel()
	p := New("%s has %s", "table 100%s", Join(", ", Count(1, "row"), Phrase{}, Count(2, "index")))
	assert.Equal(t, p.String(), "table 100%s has 1 row, 2 indexes")
	shouted := p.Word(strings.NewReplacer("has", "HAS", "row", "ROW", "table", "TABLE").Replace)
	assert.Equal(t, shouted, "table 100%s HAS 1 ROW, 2 indexes")
}

func TestOnlyQuotesAreScrubbed(t *testing.T) {
	t.Parallel()
	p := New("root says: %s %s", New("%s.", Quote("no root")).WithoutFullStop(), "root")
	hide := func(text string) string { return strings.ReplaceAll(text, "root", "***") }
	assert.Equal(t, p.Scrubbed(hide).String(), "root says: no *** root")
	assert.Equal(t, p.String(), "root says: no root root")
}
