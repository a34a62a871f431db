package query

import (
	"fmt"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/mask"
	"dsh-dbhub-live/internal/phrase"
)

func (j *job) hasStandIn() bool {
	return mask.HasStandIn(j.SQL) || len(j.Params) > 0 && mask.HasStandIn(fmt.Sprint(j.Params))
}

// refuseStandIns keeps a write from storing a stand-in over the true value, whichever connection it came from.
func (j *job) refuseStandIns() error {
	if !j.hasStandIn() {
		return nil
	}
	return fault.New(fault.InvalidInput, "the write contains a stand-in for a masked value, which is not the value "+
		"itself. Nothing was changed. Leave that column out, find the row by its key, or copy the value within SQL.")
}

// noteStandIns explains a read that would otherwise seem to show that no row has the value.
func (j *job) noteStandIns() {
	if j.caller.Note != nil && j.hasStandIn() {
		j.caller.Note(phrase.New("A stand-in is not the value itself, so it matches no row. Find the row by its key."))
	}
}
