package relation

import (
	"context"
	"errors"
	"slices"

	"dsh-dbhub-live/internal/engine"
)

// Walk finds the rows that a Reach stands for, one level of foreign keys after another. Each row is followed once,
// so it ends on cycles too.
type Walk struct {
	Reach *Reach
	// Columns says what to read of a table. It must include the key and the columns that are referenced.
	Columns func(*Table) []engine.Field
	// Clauses returns the hint that follows a table's name, and what ends the query. It may be nil.
	Clauses func(effect int) (hint, ending string)
	// BeforeChildren may add queries that come before those for the children of these parents. It may be nil.
	BeforeChildren func(reads *Reads, link Link, parents []Tuple)
	// Visit is given each row with an effect on it, and a digest that is the same whenever that row comes.
	Visit func(effect int, id uint64, cells []engine.Cell) error
}

// Walk has first ask for the rows of the cause, with a list that starts with their Columns, and then follows them.
func (c *Catalog) Walk(ctx context.Context, w Walk, first func(*Reads, engine.EachRow)) error {
	state := &walk{Walk: w, followed: map[reached]bool{}, waiting: make([][]Tuple, len(w.Reach.Links))}
	reads := c.NewReads(ctx)
	for first(reads, state.sink(0)); reads.Flush() == nil; {
		// Rows that come while this level is still being asked for belong to the next.
		level := state.waiting
		if !slices.ContainsFunc(level, func(parents []Tuple) bool { return len(parents) > 0 }) {
			return nil
		}
		state.waiting = make([][]Tuple, len(level))
		for i, link := range w.Reach.Links {
			state.askForChildren(reads, link, level[i])
		}
	}
	if err := reads.Flush(); !errors.Is(err, ErrStopped) {
		return err
	}
	return state.err
}

func (w *walk) askForChildren(reads *Reads, link Link, parents []Tuple) {
	if w.BeforeChildren != nil {
		w.BeforeChildren(reads, link, parents)
	}
	// The values are in the parent's form, which need not be the child's.
	child, fields := w.Reach.Effects[link.To].Table, w.Reach.Effects[link.From].Table.Fields(link.Key.ParentColumns)
	for i := range fields {
		fields[i].Name = link.Key.Columns[i]
	}
	var hint, ending string
	if w.Clauses != nil {
		hint, ending = w.Clauses(link.To)
	}
	c := reads.catalog
	head := "SELECT " + c.List(w.Columns(child), "") + " FROM " + c.Only(child) + " " + hint
	reads.Among(head, fields, slices.Values(parents), ending, w.sink(link.To))
}

type walk struct {
	Walk
	followed map[reached]bool
	// waiting holds, for each link, the parents whose children have not been asked for.
	waiting [][]Tuple
	err     error
}

type reached struct {
	effect int
	id     uint64
}

// sink takes the rows that one link leads to.
func (w *walk) sink(effect int) engine.EachRow {
	table := w.Reach.Effects[effect].Table
	fields := w.Columns(table)
	key, referenced := table.Places(fields, table.Key), map[int][]int{}
	if len(key) == 0 {
		for place := range fields {
			key = append(key, place)
		}
	}
	for i, link := range w.Reach.Links {
		if link.From == effect {
			referenced[i] = table.Places(fields, link.Key.ParentColumns)
		}
	}
	twins := map[uint64]uint64{}
	return func(cells []engine.Cell) bool {
		id := Digest(cells, key)
		if table.Key == nil { // equal rows always come together, so their order tells them apart
			twins[id]++
			id += twins[id]
		}
		if w.err == nil {
			w.err = w.Visit(effect, id, cells)
		}
		if len(referenced) > 0 && !w.followed[reached{effect, id}] {
			w.followed[reached{effect, id}] = true
			for i, places := range referenced {
				if !HasNull(cells, places) {
					w.waiting[i] = append(w.waiting[i], NewTuple(cells, places))
				}
			}
		}
		return w.err == nil
	}
}
