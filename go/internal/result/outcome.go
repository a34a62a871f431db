package result

import (
	"fmt"
	"slices"
	"strings"

	"dsh-dbhub-live/internal/phrase"
)

// Fate is what became of a statement's changes.
type Fate string

// The fates.
const (
	NotRun     Fate = "notRun"
	Committed  Fate = "committed"
	RolledBack Fate = "rolledBack"
	// Abandoned work was never committed, and its session was lost. Lost is the same where a table may have kept it.
	Abandoned Fate = "abandoned"
	Lost      Fate = "lost"
	// PartlyKept work was rolled back, but not in tables without transactions.
	PartlyKept Fate = "partlyKept"
	// EffectsKept work was rolled back, but did something that no transaction covers, such as moving a sequence.
	EffectsKept Fate = "effectsKept"
	// FailedAlone is a statement that failed outside any transaction.
	FailedAlone Fate = "failedAlone"
	// SelfManaged work ran under transaction control that we could not follow, such as a procedure's.
	SelfManaged Fate = "selfManaged"
	Unknown     Fate = "unknown"
)

var fates = map[Fate]phrase.Phrase{
	NotRun:     phrase.New("not run"),
	Committed:  phrase.New("committed"),
	RolledBack: phrase.New("rolled back"),
	Abandoned:  phrase.New("never committed, so rolled back by the server"),
	Lost: phrase.New("outcome unknown: never committed, but a table without transactions, such as MyISAM, " +
		"keeps its changes; check the data"),
	PartlyKept:  phrase.New("rolled back, except in tables without transactions, which kept the changes"),
	EffectsKept: phrase.New("rolled back, except for effects that transactions do not cover"),
	FailedAlone: phrase.New("failed outside any transaction, so any part that it did stays"),
	SelfManaged: phrase.New("ran under transaction control of its own, which decided what was kept"),
	Unknown:     phrase.New("outcome unknown; check the data before running anything again"),
}

// Phrase implements phrase.Speaker.
func (f Fate) Phrase() phrase.Phrase { return fates[f] }

// Outcome holds the fate of each statement of a script, in order.
type Outcome []Fate

// Has reports whether any statement has one of the fates.
func (o Outcome) Has(wanted ...Fate) bool {
	return slices.ContainsFunc(o, func(f Fate) bool { return slices.Contains(wanted, f) })
}

// Overall is the audit log's word for the whole script.
func (o Outcome) Overall() string {
	switch {
	case o.Has(Unknown, Lost, SelfManaged, FailedAlone):
		return "unknown"
	case !o.Has(Committed, PartlyKept, EffectsKept):
		return "rolled back"
	case slices.ContainsFunc(o, func(f Fate) bool { return f != Committed }):
		return "partly committed"
	}
	return "committed"
}

// Phrase gives one fate for the whole script, or else the statements of each.
func (o Outcome) Phrase() phrase.Phrase {
	var parts []phrase.Phrase
	var seen []Fate
	for _, fate := range o {
		if !slices.Contains(seen, fate) {
			seen, parts = append(seen, fate), append(parts, o.statementsWith(fate))
		}
	}
	if len(seen) == 1 {
		return seen[0].Phrase()
	}
	return phrase.Join("; ", parts...)
}

// statementsWith lists them by number, in runs such as 3-7. Of many runs it lists the first few and the last.
func (o Outcome) statementsWith(fate Fate) phrase.Phrase {
	const mostRuns = 8
	var runs []string
	count, first := 0, 0
	for i := range o {
		if o[i] != fate {
			continue
		}
		if count++; i > 0 && o[i-1] == fate {
			runs[len(runs)-1] = fmt.Sprintf("%d-%d", first, i+1)
		} else {
			runs, first = append(runs, fmt.Sprint(i+1)), i+1
		}
	}
	switch {
	case count == 1:
		return phrase.New("statement %s %s", runs[0], fate)
	case len(runs) > mostRuns:
		start, last := strings.Join(runs[:mostRuns-1], ", "), runs[len(runs)-1]
		return phrase.New("statements %s, …, %s (%d in all) %s", start, last, count, fate)
	}
	return phrase.New("statements %s %s", strings.Join(runs, ", "), fate)
}
