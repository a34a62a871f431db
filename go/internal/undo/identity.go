package undo

import (
	"slices"

	"dsh-dbhub-live/internal/journal"
)

// withoutRenumbering makes a delete and an insert of each row whose GENERATED ALWAYS identity has changed, since no
// UPDATE can set that back.
func withoutRenumbering(steps []journal.Step, tables []*table) []journal.Step {
	identities := map[int][]int{}
	for i, t := range tables {
		if t != nil && t.facts.MayReinsert() {
			identities[i] = t.places(t.facts.AlwaysIdentities())
		}
	}
	isRenumbered := func(row journal.Row) bool {
		return row.Before != nil && row.After != nil && differing(row.Before, row.After, identities[row.Table]) != nil
	}
	all := slices.Clone(steps)
	for i, step := range steps {
		if !slices.ContainsFunc(step, isRenumbered) {
			continue
		}
		all[i] = nil
		for _, row := range step {
			if isRenumbered(row) {
				all[i] = append(all[i], journal.Row{Table: row.Table, Before: row.Before})
				row.Before = nil
			}
			all[i] = append(all[i], row)
		}
	}
	return all
}
