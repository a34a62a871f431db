package capture

import (
	"context"
	"errors"
	"slices"

	"dsh-dbhub-live/internal/change"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/relation"
)

// Rows are kept under the table that stores them, which may lie beneath a view or inherit from the one that is named.

// mostHeirs bounds the round trips, of which each heir takes three.
const mostHeirs = 200

// Base is a change to one table.
type Base struct {
	Change *change.Change
	Target change.Table
	Table  *relation.Table
}

// Beneath follows a change through views of one table each. It stops at a view that is of another kind, or whose
// triggers or rules decide what is written.
func (b Base) Beneath(ctx context.Context, catalog *relation.Catalog) (Base, error) {
	const deepest = 16
	events := (&part{Change: b.Change}).events()
	for range deepest {
		if b.Table.Kind != relation.View || replacement(b.Table, events) != "" || b.Change.IsCopy() {
			break
		}
		query, err := catalog.Query(ctx, b.Table)
		if query == nil {
			return b, err
		}
		under, target := b.Change.Beneath(b.Target, b.Table.ColumnNames(), query)
		if under == nil {
			break
		}
		table, err := catalog.TableToDeleteFrom(ctx, relation.Name{Schema: target.Schema, Name: target.Name})
		if errors.Is(err, relation.ErrNotFound) {
			break
		} else if err != nil {
			return b, err
		}
		b = Base{under, target, table}
	}
	return b, nil
}

// passView makes a part one of the table beneath its view, if it has one.
func (p *plan) passView(ctx context.Context, part *part) error {
	view := part.table
	base, err := Base{part.Change, part.target, view}.Beneath(ctx, p.catalog)
	if err != nil || base.Table == view {
		return err
	}
	if p.rules.IsTemporary != nil { // our queries would read such a table in place of the view's
		if is, err := p.rules.IsTemporary(ctx, p.catalog.Qualified(base.Table.Name)); is || err != nil {
			return err
		}
	}
	if part.Kind != change.Insert && !view.MayLock {
		return &obstacle{mayNotLock(view)}
	}
	// It could return only the view's columns.
	part.Change, part.target, part.table, part.returns, part.isIndirect = base.Change, base.Target, base.Table, false, true
	if p.isUnsure = p.isUnsure || !view.MayRead; part.Kind == change.Insert && part.mayUpdate() && p.rules.Written != nil {
		p.isCounted = false // its count does not tell new rows from updated ones
	}
	return nil
}

// addFamily adds a part for a table with heirs, and for each of them that the change can reach. One whose rows cannot
// be kept stands in the way only if the server's count shows that some of them have changed.
func (p *plan) addFamily(ctx context.Context, whole *part) error {
	only := func(name relation.Name) change.Table {
		return whole.Only(whole.target, name.Schema, name.Name, p.catalog.Qualified(name))
	}
	if whole.Kind == change.Insert || whole.target.IsOnly {
		if !whole.target.IsOnly && whole.mayUpdate() {
			whole.target = only(whole.table.Name)
		}
		return p.addTable(ctx, whole)
	}
	heirs, err := p.catalog.Heirs(ctx, whole.table)
	switch name := whole.table.Name.Name; {
	case err != nil:
		return err
	case whole.View() != "":
		return cannot("other tables inherit from %s, and the view does not tell their rows apart", name)
	case len(heirs) > mostHeirs:
		return cannot("more than %d tables inherit from %s", mostHeirs, name)
	case replacement(whole.table, whole.events()) != "":
		return &obstacle{p.whyNotKept(whole.table, whole.events())}
	}
	known := len(p.parts)
	for _, name := range slices.Concat([]relation.Name{whole.table.Name}, heirs) {
		member := &part{Change: whole.Change, target: only(name), isIndirect: true, isOfFamily: true}
		if member.table, err = p.catalog.TableToDeleteFrom(ctx, name); err == nil {
			err = p.addTable(ctx, member)
		}
		if why, isObstacle := errors.AsType[*obstacle](err); isObstacle {
			p.isUnsure, p.passedOver = true, append(p.passedOver, why.why)
		} else if err != nil {
			return err
		}
	}
	if len(p.parts) == known {
		return p.blameHeirs()
	}
	return nil
}

func (p *plan) blameHeirs() error {
	const mostNamed = 3
	return &obstacle{phrase.Join("; ", p.passedOver[:min(len(p.passedOver), mostNamed)]...)}
}
