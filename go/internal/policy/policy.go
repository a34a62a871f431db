// Package policy is the rule on who may write. It is pure: callers find out the facts, and it only decides.
package policy

import "dsh-dbhub-live/internal/source"

// Verdict is what becomes of a write.
type Verdict int

// The verdicts. The zero value refuses.
const (
	// RefusedByConnection means that the connection is read-only.
	RefusedByConnection Verdict = iota
	// RefusedByHost means that the DSH session is in read-only mode.
	RefusedByHost
	// Asks means that the user decides. With nobody to ask, the write is refused.
	Asks
	// Runs means that nobody needs to be asked.
	Runs
)

// Write decides on a write to a connection.
func Write(access source.Access, mode Mode) Verdict {
	switch {
	case access != source.Ask && access != source.Write:
		return RefusedByConnection
	case mode == ModeReadOnly:
		return RefusedByHost
	case mode == ModeUnknown, mode == ModeReview, access == source.Ask && mode != ModeFullAccess:
		return Asks
	}
	return Runs
}

// MayReach reports whether a write that has passed for one connection may also change the data of another,
// as SQLite's ATTACH lets it. It may if it would have passed there too.
func MayReach(other source.Access, mode Mode, wasApproved bool) bool {
	verdict := Write(other, mode)
	return verdict == Runs || verdict == Asks && wasApproved
}

// Ceiling is the loosest access for a connection that the user did not set up. Related holds the access of its
// original, of the connection that it replaces, and of every other to the same server or file.
func Ceiling(related ...source.Access) source.Access {
	ceiling := source.Ask
	for _, access := range related {
		ceiling = ceiling.AtMost(access)
	}
	return ceiling
}
