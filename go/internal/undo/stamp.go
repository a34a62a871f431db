package undo

import (
	"context"
	"slices"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/journal"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/relation"
)

// findStamps notes the stamps of the plan's tables, and those of them that stay.
func (s *session) findStamps(ctx context.Context, p *plan) error {
	for t, events := range p.events() {
		events &^= relation.Delete
		if t.stamps, t.lasting = nil, nil; events == 0 || len(t.facts.Fires(events)) == 0 && !t.facts.HidesTriggers {
			continue
		}
		stamps, lasting, err := s.catalog.Stamps(ctx, t.facts)
		if err != nil {
			return err
		}
		t.stamps, t.lasting = t.places(stamps), t.places(lasting)
	}
	return nil
}

// stampWarning is for the question, when it is not known yet which stamps the triggers set.
func (t *table) stampWarning() phrase.Phrase {
	if len(t.lasting) == 0 {
		return phrase.Phrase{}
	}
	return phrase.New("If a trigger sets %s of %s anew, the old value does not come back, since the undo cannot "+
		"get past the trigger here.", t.names(t.lasting), visible(t.Name))
}

// setStampsBack says of each table what it has set.
func (s *session) setStampsBack(ctx context.Context, p *plan, all []difference) (notes []phrase.Phrase, _ error) {
	for _, t := range p.tables {
		var places []int
		var moves []*move
		for _, d := range all {
			if d.table != t || d.wanted == nil || d.found == nil {
				continue
			}
			if stamped := differing(d.wanted, d.found, without(t.stamps, t.lasting)); stamped != nil {
				places, moves = union(places, stamped), append(moves, &move{table: t, from: d.found, to: d.wanted})
			}
		}
		for moves := range chunks(moves, func(m *move) int { return sizeOf(m.to) }) {
			batch := t.batch(moves, places)
			batch.IsMuted = true
			if err := s.engine.Restore(ctx, []engine.Batch{batch}); err != nil {
				return nil, err
			}
		}
		if moves != nil {
			notes = append(notes, phrase.New("A trigger had set %s of %s anew, so that was set back without firing any.",
				t.names(places), visible(t.Name)))
		}
	}
	return notes, nil
}

// wasOnlyStamped reports whether later undos would have left a row as it is wanted, but for their triggers' stamps.
func (d difference) wasOnlyStamped(by map[uint64]uint64) bool {
	if len(by) == 0 || d.wanted == nil || d.found == nil {
		return false
	}
	row, wanted := d.table.digest(d.found), d.table.digest(d.wanted)
	for range len(by) {
		if row = by[row]; row == wanted || row == 0 {
			break
		}
	}
	return row == wanted
}

// digest tells a row from all others, in every process.
func (t *table) digest(row journal.Values) uint64 {
	return journal.Digest(t.sql + row.Join(t.compared))
}

func without(places, others []int) []int {
	return slices.DeleteFunc(slices.Clone(places), func(place int) bool { return slices.Contains(others, place) })
}

func union(places, others []int) []int { return append(places, without(others, places)...) }
