package result

import (
	"slices"
	"testing"

	"gotest.tools/v3/assert"
)

func TestAnOutcomeInWordsAndInTheAuditLog(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		outcome       Outcome
		said, overall string
	}{
		{Outcome{Committed, Committed}, "committed", "committed"},
		{Outcome{RolledBack, NotRun}, "statement 1 rolled back; statement 2 not run", "rolled back"},
		{Outcome{Committed, Committed, RolledBack, Committed},
			"statements 1-2, 4 committed; statement 3 rolled back", "partly committed"},
		{Outcome{EffectsKept}, "rolled back, except for effects that transactions do not cover", "partly committed"},
		{Outcome{Unknown}, "outcome unknown; check the data before running anything again", "unknown"},
		{slices.Repeat(Outcome{Committed, RolledBack}, 50),
			"statements 1, 3, 5, 7, 9, 11, 13, …, 99 (50 in all) committed; " +
				"statements 2, 4, 6, 8, 10, 12, 14, …, 100 (50 in all) rolled back", "partly committed"},
	} {
		assert.Equal(t, test.outcome.Phrase().String(), test.said)
		assert.Equal(t, test.outcome.Overall(), test.overall)
	}
}
