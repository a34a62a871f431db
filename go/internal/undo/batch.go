package undo

import (
	"iter"
	"slices"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/journal"
	"dsh-dbhub-live/internal/relation"
)

// A statement gets at most these. In hex it then still fits in the 4 MB that MySQL 5.7 takes by default.
const (
	batchRows  = 1000
	batchBytes = 1 << 20
	// valueBytes is about what the SQL around a value takes. It also keeps the count of arguments within bounds.
	valueBytes = 48
)

func sizeOf(values []engine.Cell) (bytes int) {
	for _, value := range values {
		bytes += valueBytes + len(value.Data)
	}
	return bytes
}

func (u unit) size() (bytes int) {
	for _, m := range u {
		if m.to == nil {
			bytes += sizeOf(m.from.At(m.table.Key))
		}
		bytes += sizeOf(m.to)
	}
	return bytes
}

// chunks cuts items into as few statements' worth as it can.
func chunks[T any](items []T, size func(T) int) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		start, bytes := 0, 0
		for i, item := range items {
			more := size(item)
			if i > start && (i-start == batchRows || bytes+more > batchBytes) {
				if !yield(items[start:i]) {
					return
				}
				start, bytes = i, 0
			}
			bytes += more
		}
		if start < len(items) {
			yield(items[start:])
		}
	}
}

// batches returns one for each shape among the units, except where cascades do all the work.
func batches(units []unit) (all []engine.Batch) {
	var shapes []shape
	moves := map[shape][]*move{}
	for _, m := range slices.Concat(units...) {
		if moves[m.shape()] == nil {
			shapes = append(shapes, m.shape())
		}
		moves[m.shape()] = append(moves[m.shape()], m)
	}
	for _, s := range shapes {
		places := s.table.written
		switch s.event {
		case relation.Delete:
			places = nil
		case relation.Update:
			if places = assigned(moves[s]); places == nil {
				continue
			}
		}
		all = append(all, s.table.batch(moves[s], places))
	}
	return all
}

// assigned returns the places of the columns that some updates must set. A column that updates itself does not, once
// it is given a value.
func assigned(moves []*move) (places []int) {
	t, isNeeded := moves[0].table, false
	for _, place := range t.written {
		changes := func(m *move) bool { return !journal.Same(m.from[place], m.to[place]) }
		if !slices.Contains(moves[0].carried, place) && slices.ContainsFunc(moves, changes) {
			places, isNeeded = append(places, place), true
		} else if t.column(place).UpdatesItself {
			places = append(places, place)
		}
	}
	if !isNeeded {
		return nil
	}
	return places
}

func (t *table) batch(moves []*move, places []int) engine.Batch {
	b := engine.Batch{
		Table: t.sql, Only: t.only, Key: t.fields(t.Key), Columns: t.fields(places),
		SetsIdentity: slices.ContainsFunc(places, func(place int) bool { return t.column(place).IsIdentity }),
	}
	for _, m := range moves {
		if m.from != nil {
			key := m.from.At(t.Key)
			for i, place := range t.Key {
				if slices.Contains(m.carried, place) {
					key[i] = m.to[place]
				}
			}
			b.Keys = append(b.Keys, key)
		}
		if m.to != nil {
			b.Values = append(b.Values, m.to.At(places))
		}
	}
	return b
}
