package capture

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/journal"
	"dsh-dbhub-live/internal/relation"
)

// references counts, for each value of a foreign key, the rows that the change has taken from it, less those it gave.
type references struct {
	key    *relation.ForeignKey
	fields []engine.Field
	places []int
	counts map[relation.Tuple]int
}

// noteOrphans records the references that the change has removed, and that lead nowhere. An undo that checks the
// foreign keys itself would otherwise take their parents for deleted since. That is all that a failure here costs.
func (k *Keeper) noteOrphans(ctx context.Context) error {
	restorer, can := k.catalog.Exact().(engine.Restorer)
	mayHaveTakenParents := slices.ContainsFunc(k.omissions, func(o omission) bool { return !o.isPart })
	if !can || !restorer.Restoring().SuspendsForeignKeys || mayHaveTakenParents {
		return nil
	}
	all, err := k.removedReferences(ctx)
	reads := k.catalog.NewReads(ctx)
	reads.Fail(err)
	k.askForParents(reads, all, restorer.Restoring().AllRows)
	// A deadlock ends the transaction, so only a plain refusal is passed over.
	if err := reads.Flush(); err != nil {
		if _, isHarmless := whyLost(err); !isHarmless {
			return err
		}
		return nil
	}
	for _, r := range all {
		for value := range r.counts {
			k.record.Orphaned(Reference(r.key, value.Cells()))
		}
	}
	return nil
}

// askForParents drops the references that lead to a row. A few share one query, whatever their keys.
func (k *Keeper) askForParents(reads *relation.Reads, all []*references, ending string) {
	const few = 16
	var args engine.Arguments
	var tests []string
	var drops []func()
	for _, r := range all {
		from := " FROM " + k.catalog.Qualified(r.key.Parent)
		if len(tests)+len(r.counts) > few {
			head := "SELECT " + k.catalog.List(r.fields, "") + from
			reads.Among(head, r.fields, maps.Keys(r.counts), ending, func(parent []engine.Cell) bool {
				delete(r.counts, tupleOf(parent))
				return true
			})
			continue
		}
		for value := range r.counts {
			condition := k.catalog.Exact().Among(r.fields, "", [][]engine.Cell{value.Cells()}, args.Bind)
			tests = append(tests, "(SELECT 1"+from+" WHERE "+condition+" LIMIT 1)")
			drops = append(drops, func() { delete(r.counts, value) })
		}
	}
	if tests == nil {
		return
	}
	reads.AddOwn("SELECT "+strings.Join(tests, ", ")+" "+ending, args, func(found []engine.Cell) bool {
		for i, drop := range drops {
			if found[i].Kind != engine.Null {
				drop()
			}
		}
		return true
	})
}

func (k *Keeper) removedReferences(ctx context.Context) (all []*references, _ error) {
	byTable := map[int][]*references{}
	for i, kept := range k.record.ChangedTables() {
		t, err := k.catalog.Table(ctx, relation.Name{Schema: kept.Schema, Name: kept.Name})
		if err != nil {
			return nil, err
		}
		for _, key := range t.Parents {
			r := &references{key: key, places: t.Places(kept.Columns, key.Columns), counts: map[relation.Tuple]int{}}
			if slices.Contains(r.places, -1) {
				continue
			}
			for n, place := range r.places {
				r.fields = append(r.fields, kept.Columns[place])
				r.fields[n].Name = key.ParentColumns[n]
			}
			all, byTable[i] = append(all, r), append(byTable[i], r)
		}
	}
	if all == nil {
		return nil, nil
	}
	err := k.record.EachRow(func(row journal.Row) {
		for _, r := range byTable[row.Table] {
			r.count(row.Before, 1)
			r.count(row.After, -1)
		}
	})
	for _, r := range all {
		maps.DeleteFunc(r.counts, func(_ relation.Tuple, count int) bool { return count < 0 })
	}
	return all, cmp.Or(err, k.dropKeptParents(ctx, all))
}

// dropKeptParents drops the references to rows that are in the record themselves, as after a cascade.
func (k *Keeper) dropKeptParents(ctx context.Context, all []*references) error {
	drops := map[int][]func(journal.Values){}
	for i, kept := range k.record.ChangedTables() {
		t, err := k.catalog.Table(ctx, relation.Name{Schema: kept.Schema, Name: kept.Name})
		if err != nil {
			return err
		}
		for _, r := range all {
			places := t.Places(kept.Columns, r.key.ParentColumns)
			if r.key.Parent == t.Name && len(r.counts) > 0 && !slices.Contains(places, -1) {
				drops[i] = append(drops[i], func(parent journal.Values) { delete(r.counts, tupleOf(parent.At(places))) })
			}
		}
	}
	if len(drops) == 0 {
		return nil
	}
	return k.record.EachRow(func(row journal.Row) {
		for _, drop := range drops[row.Table] {
			if row.Before != nil {
				drop(row.Before)
			}
		}
	})
}

func (r *references) count(row journal.Values, more int) {
	if row == nil || relation.HasNull(row, r.places) {
		return
	}
	value := tupleOf(row.At(r.places))
	if r.counts[value] += more; r.counts[value] == 0 {
		delete(r.counts, value)
	}
}

// tupleOf overlooks the cells' kinds, as a record does.
func tupleOf(cells []engine.Cell) relation.Tuple {
	cells, places := slices.Clone(cells), make([]int, len(cells))
	for i := range cells {
		cells[i].Kind, places[i] = engine.Binary, i
	}
	return relation.NewTuple(cells, places)
}

// Reference returns the digest under which a record holds a foreign key's value.
func Reference(key *relation.ForeignKey, value []engine.Cell) uint64 {
	return journal.Digest(key.Child.Name + "\x00" + key.Name + "\x00" + string(tupleOf(value)))
}
