package hub

import (
	"fmt"
	"slices"
	"strings"

	"dsh-dbhub-live/internal/statement"
)

// fate is what became of a statement's changes, in the words of the reply.
type fate string

const (
	notRun      fate = "not run"
	pending     fate = "pending"
	committed   fate = "committed"
	rolledBack  fate = "rolled back"
	abandoned   fate = "never committed, so rolled back by the server"
	lost        fate = "outcome unknown: never committed, but a table without transactions, such as MyISAM, keeps its changes; check the data"
	partlyKept  fate = "rolled back, except in tables without transactions, which kept the changes"
	effectsKept fate = "rolled back, except for effects that transactions do not cover"
	failedAlone fate = "failed outside any transaction, so any part that it did stays"
	selfManaged fate = "ran under transaction control of its own, which decided what was kept"
	unknown     fate = "outcome unknown; check the data before running anything again"
)

// mostRanges bounds the runs of statements that are listed for one fate.
const mostRanges = 8

// ledger tracks the fate of each statement of a script.
type ledger struct {
	script []*statement.Statement
	fates  []fate
	// unsettled is the first statement that may be pending.
	unsettled, next int
}

func newLedger(script []*statement.Statement) *ledger {
	return &ledger{script: script, fates: slices.Repeat([]fate{notRun}, len(script))}
}

func (l *ledger) ran(i int) { l.fates[i], l.next = pending, i+1 }

// settle gives a fate to all that is pending.
func (l *ledger) settle(f fate) {
	l.settleRange(0, l.next, f)
	l.unsettled = l.next
}

func (l *ledger) settleRange(from, to int, f fate) {
	for i := max(from, l.unsettled); i < to; i++ {
		switch {
		case l.fates[i] != pending:
		case (f == rolledBack || f == abandoned) && l.script[i].IsLasting():
			l.fates[i] = effectsKept
		default:
			l.fates[i] = f
		}
	}
}

func (l *ledger) has(wanted ...fate) bool {
	return slices.ContainsFunc(l.fates, func(f fate) bool { return slices.Contains(wanted, f) })
}

// hasPendingWrite looks at the statements from an index on.
func (l *ledger) hasPendingWrite(from int) bool {
	for i := max(from, l.unsettled); i < l.next; i++ {
		if st := l.script[i]; l.fates[i] == pending && (st.Write != "" || len(st.Routines) > 0) && !st.IsSetting() {
			return true
		}
	}
	return false
}

// overall is the audit log's word for the whole script.
func (l *ledger) overall() string {
	switch {
	case l.has(unknown, lost, selfManaged, failedAlone):
		return "unknown"
	case !l.has(committed, partlyKept, effectsKept):
		return string(rolledBack)
	case slices.ContainsFunc(l.fates, func(f fate) bool { return f != committed }):
		return "partly committed"
	}
	return string(committed)
}

// String gives one fate for the whole script, or else the statements of each.
func (l *ledger) String() string {
	var order []fate
	ranges, counts := map[fate][]string{}, map[fate]int{}
	for from := 0; from < len(l.fates); {
		f, to := l.fates[from], from+1
		for to < len(l.fates) && l.fates[to] == f {
			to++
		}
		if ranges[f] == nil {
			order = append(order, f)
		}
		if to == from+1 {
			ranges[f] = append(ranges[f], fmt.Sprint(to))
		} else {
			ranges[f] = append(ranges[f], fmt.Sprintf("%d-%d", from+1, to))
		}
		counts[f] += to - from
		from = to
	}
	if len(order) == 1 {
		return string(order[0])
	}
	parts := make([]string, len(order))
	for i, f := range order {
		numbers, noun := strings.Join(ranges[f], ", "), "statement"
		if all := ranges[f]; len(all) > mostRanges {
			numbers = fmt.Sprintf("%s, …, %s (%d in all)", strings.Join(all[:mostRanges-1], ", "), all[len(all)-1], counts[f])
		}
		if strings.ContainsAny(numbers, ",-") {
			noun = "statements"
		}
		parts[i] = fmt.Sprintf("%s %s %s", noun, numbers, f)
	}
	return strings.Join(parts, "; ")
}
