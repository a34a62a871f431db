// Package preview works out what a write would do, by reads alone, and words that for whoever must decide on it.
package preview

import (
	"dsh-dbhub-live/internal/capture"
	"dsh-dbhub-live/internal/change"
	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/hazard"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/statement"
)

// SampleRows is the most rows that are shown of one change.
const SampleRows = 5

// Preview is what a write would do. Of makes one for a script, and a caller that has the rows may fill one in.
type Preview struct {
	Steps  []*Step
	Params statement.Params
	// Remarks are sentences about the write as a whole.
	Remarks []phrase.Phrase
	// Continued is what the user must see too, and the first question has no room for. Each gets a question of its own.
	Continued []phrase.Phrase
	// Notices tell the reader of a dry run what was masked.
	Notices []engine.Notice
	// Limits hold the script to the counts that are shown.
	Limits Limits
	// Fingerprint stands for what else was shown, and must not change before the write.
	Fingerprint string
}

// Promised says, by a statement's index, whether the preview says that it can be undone.
func (p Preview) Promised() map[int]bool {
	promised := map[int]bool{}
	for _, step := range p.Steps {
		if step.IsPromised && step.Number > 0 {
			promised[step.Number-1] = true
		}
	}
	return promised
}

// Step is a statement, or one change in a batch of them.
type Step struct {
	// Number is the statement's place in its script, from 1, and Code is the step's part of it. A step that is not the
	// caller's SQL has none of the three.
	Number    int
	Statement *statement.Statement
	Code      statement.Tokens

	Effects  []*Effect
	Warnings []Warning
	// Undo is the sentence that says whether it can be undone. IsPromised means that it surely can, and IsFinal that it
	// cannot.
	Undo                phrase.Phrase
	IsPromised, IsFinal bool

	verdict    capture.Verdict
	knownShape string
}

// Warning is a danger that the counts do not show.
type Warning struct {
	Text phrase.Phrase
	Harm hazard.Harm
	// Rows are those at stake, if that is known.
	Rows int64
}

// Effect is what a step does to the rows of one table.
type Effect struct {
	Kind change.Kind
	// Verb is the statement's own word, such as MERGE. It may be left empty.
	Verb string
	// Table is empty if it is not known.
	Table string
	// Rows are those that it matches or brings, and TableRows all that the table has.
	Rows, TableRows Count
	// Collisions are the rows that have the key of a new one, and OnCollision is what becomes of them.
	Collisions  Count
	OnCollision change.Action

	Sample   []Row
	Cascades []Cascade
	Triggers []string
	// Remarks are sentences that say why something is not known, or may turn out otherwise.
	Remarks []phrase.Phrase
}

// Cascade is what foreign keys do to one table.
type Cascade struct {
	Table            string
	Deleted, Changed Count
}

// Row is a row of a sample, with the columns of its key first.
type Row []Field

// Field is a column of a row. An inserted one has no Before, and one that is deleted or not set has no After.
// The values must have been masked.
type Field struct {
	Column        string
	Before, After *Value
}

// Value is what a column holds, or would.
type Value struct {
	engine.Cell
	// Expression is set instead, if only the write itself can work the value out.
	Expression string
}

// Count is a number of rows, with how far it can be trusted.
type Count struct {
	N  int64
	Is Certainty
}

// Certainty says what a count means.
type Certainty uint8

// The certainties.
const (
	Unknown   Certainty = iota
	Estimated           // the server's statistics, which only a table's size may come from
	AtLeast
	ForNow // exact, but an earlier statement of the script may change it
	Exact
)

// Exactly returns a count that is certain.
func Exactly(n int64) Count { return Count{n, Exact} }

func (c Count) plus(other Count) Count {
	sum := Count{c.N + other.N, min(c.Is, other.Is)}
	if sum.Is == Unknown && sum.N > 0 {
		sum.Is = AtLeast
	}
	return sum
}

func (c Count) isNone() bool { return c == Exactly(0) }
