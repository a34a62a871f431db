package statement

import (
	"slices"

	"dsh-dbhub-live/internal/fault"
)

// Control is how a statement bears on the call's transaction.
type Control uint8

// The kinds of control.
const (
	Transactional      Control = iota // can neither end a transaction nor outlive its rollback
	Begin                             // opens the script's own transaction
	Commit                            // commits it
	Rollback                          // rolls it back
	Savepoint                         // names a point in the transaction
	Release                           // forgets a savepoint
	RollbackTo                        // rolls back to a savepoint
	OutsideTransaction                // cannot run inside a transaction
	SelfManaged                       // opens and ends transactions inside itself
	MayCommit                         // runs code that could end the transaction
	MayCommitOutside                  // runs code that can commit only if no transaction is open
	CommitsImplicitly                 // commits itself and all that came before, as MySQL's DDL does
	Unsupported                       // starts a two-phase commit, which would outlive the call
)

// IsTransactionControl reports whether the statement does nothing but open, end or divide a transaction.
func (c Control) IsTransactionControl() bool { return Begin <= c && c <= RollbackTo }

// ControlRule gives the control of the statements that fit both of its lists. An empty list fits any statement.
type ControlRule struct {
	Control          Control
	Starts, Contains Sequences
}

// Control returns how the statement bears on the call's transaction.
func (s *Statement) Control() Control {
	// A statement of an engine's own has no dialect. A batch of reads may hold transaction control anywhere.
	if s.dialect == nil || s.IsRead() && !s.Session && !s.dialect.Batches {
		return Transactional
	}
	return s.dialect.control(s.code)
}

func (d *Dialect) control(ts Tokens) Control {
	for _, r := range d.Controls {
		if (r.Starts == "" || r.Starts.starts(ts.Head())) && (r.Contains == "" || r.Contains.anywhere(ts)) {
			return r.Control
		}
	}
	return Transactional
}

// SavepointName is the name that a Savepoint, a Release or a RollbackTo gives.
func (s *Statement) SavepointName() string {
	last := s.code[len(s.code)-1]
	if s.dialect.QuotedNamesKeepCase {
		return last.Text
	}
	return last.Bare()
}

// SetsTransaction reports whether the statement chooses how a transaction runs, which it can do only at its start.
func (s *Statement) SetsTransaction() bool {
	return s.IsSetting() && s.HasWord("transaction", "transaction_isolation", "tx_isolation")
}

// Chains reports whether a COMMIT or ROLLBACK opens the next transaction.
func (s *Statement) Chains() bool { return s.code.Has("chain") && !s.code.Has("no") }

// IsBare reports whether a BEGIN has no options.
func (s *Statement) IsBare() bool {
	return len(s.code) == 1 || len(s.code) == 2 && s.code[1].Is("transaction", "work")
}

// IsLasting reports whether the statement may have an effect that no rollback undoes.
func (s *Statement) IsLasting() bool {
	if s.dialect.RunLater.starts(s.code) || s.dialect.SetConfig && configCalls(s.code) != nil {
		return false
	}
	return s.setsGlobal() || !s.ChangesRows() && s.dialect.Lasting.anywhere(s.code) ||
		!s.dialect.calls(s.code).IsRead()
}

// Explained returns the statement behind a prefix such as EXPLAIN.
func (s *Statement) Explained(prefix string) *Statement {
	explained := *s
	explained.SQL = prefix + " " + s.SQL
	explained.Verdict = s.dialect.calls(s.code)
	explained.PlansWrite, explained.next = true, nil
	return &explained
}

// Names returns every name in the statement, and so those of the tables and views that it uses.
func (s *Statement) Names() (all []string) {
	for _, t := range s.code {
		if t.IsName() {
			all = append(all, t.Text)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// CheckRollbacks refuses a ROLLBACK that has no BEGIN and that more statements follow. The native client would undo
// nothing there. We would undo all that came before, settings too, and run the rest without them.
func CheckRollbacks(script []*Statement) error {
	inBlock, autocommitOff, hasWork := false, false, false
	for i, st := range script {
		switch control := st.Control(); {
		case control == Rollback && !inBlock && !autocommitOff && hasWork && !st.IsLast():
			return fault.New(fault.InvalidInput, "statement %d is a ROLLBACK with no BEGIN, so it is unclear what it "+
				"should undo. Put BEGIN before that work.", i+1)
		case control == Begin, control == Commit, control == Rollback:
			inBlock, hasWork = control == Begin || st.Chains(), false
		default:
			autocommitOff, hasWork = autocommitOff || st.TurnsAutocommitOff(), true
		}
	}
	return nil
}
