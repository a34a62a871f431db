package txn

import (
	"slices"

	"dsh-dbhub-live/internal/statement"
)

// joinsEarlierWork reports whether a BEGIN can take over the call's transaction, which keeps the call all or nothing.
// It cannot if it has options, or if the script's ROLLBACK would then undo more than it means to.
func joinsEarlierWork(script []*statement.Statement, i int) bool {
	hasOptions := !script[i].IsBare() || i+1 < len(script) && script[i+1].SetsTransaction()
	if script[i].Control() != statement.Begin || hasOptions || !followsWork(script, i) {
		return false
	}
	end := slices.IndexFunc(script[i:], func(st *statement.Statement) bool {
		return st.Control() == statement.Commit || st.Control() == statement.Rollback
	})
	return end < 0 || script[i+end].Control() == statement.Commit
}

// followsWork reports whether anything but settings has run since the script last ended a transaction.
func followsWork(script []*statement.Statement, i int) bool {
	for _, st := range slices.Backward(script[:i]) {
		if control := st.Control(); control == statement.Commit || control == statement.Rollback {
			return false
		} else if !st.Session {
			return true
		}
	}
	return false
}

// CommitsPartWay reports whether a failure could leave some of the script done.
func CommitsPartWay(script []*statement.Statement) bool {
	for i, st := range script {
		switch st.Control() {
		case statement.OutsideTransaction, statement.SelfManaged, statement.CommitsImplicitly:
			return len(script) > 1
		case statement.Begin:
			if followsWork(script, i) && !joinsEarlierWork(script, i) {
				return true
			}
		case statement.Commit:
			return i < len(script)-1
		}
	}
	return false
}
