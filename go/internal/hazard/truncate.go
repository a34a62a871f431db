package hazard

import (
	"context"
	"slices"

	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/relation"
	"dsh-dbhub-live/internal/statement"
)

// truncate follows the foreign keys, whatever their actions: CASCADE empties the whole of each table that has one.
func (f *finder) truncate(ctx context.Context, ddl statement.DDL) {
	var emptied []*relation.Table
	var named, inheriting []phrase.Phrase
	var rows int64
	isComplete := true
	for i, name := range ddl.Names {
		t, mayExist := f.table(ctx, name)
		if !mayExist {
			continue
		}
		s := f.size(ctx, t.Table)
		if i == 0 && ddl.Modifiers.Has("only") {
			s = f.ownSize(ctx, t.Table)
		} else if t.Table != nil && t.Kind == relation.Inherited {
			inheriting = append(inheriting, phrase.New("That includes the tables that inherit from %s.", t))
		}
		named, rows = append(named, phrase.New("%s (%s)", t, s)), rows+max(s.rows, 0)
		if isComplete = isComplete && t.Table != nil; t.Table != nil {
			emptied = append(emptied, t.Table)
		}
	}
	if len(named) == 0 {
		return
	}
	cascades, first := ddl.Rest.Has("cascade"), len(emptied)
	for i := 0; i < len(emptied) && (cascades || i < first); i++ {
		children, err := f.children(ctx, emptied[i])
		isComplete = isComplete && err == nil
		for _, child := range children {
			if !slices.Contains(emptied, child) {
				emptied = append(emptied, child)
			}
		}
	}
	var others []phrase.Phrase
	for _, child := range emptied[first:] {
		name := visible(child.Name.Name)
		if child.Schema != emptied[0].Schema {
			name = visible(child.Schema) + "." + name
		}
		if cascades {
			s := f.size(ctx, child)
			others, rows = append(others, phrase.New("%s (%s)", name, s)), rows+max(s.rows, 0)
		} else {
			others = append(others, phrase.Plain(name))
		}
	}
	sentences := slices.Insert(inheriting, 0,
		phrase.New("TRUNCATE removes every row of %s.", phrase.Some(named, mostTables)))
	switch {
	case len(others) > 0 && cascades:
		sentences = append(sentences, phrase.New("CASCADE also empties %s.", phrase.Some(others, mostTables)))
	case len(others) > 0:
		sentences = append(sentences,
			phrase.New("It fails while the foreign keys of %s are in force.", phrase.Some(others, mostTables)))
	}
	if !isComplete {
		sentences = append(sentences, dependentsUnknown)
	}
	f.add(Destroys, rows, sentences...)
}

func (f *finder) children(ctx context.Context, t *relation.Table) (children []*relation.Table, _ error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	keys, err := f.catalog.Children(ctx, t)
	for i := 0; i < len(keys) && err == nil; i++ {
		var child *relation.Table
		if child, err = f.catalog.Table(ctx, keys[i].Child); err == nil {
			children = append(children, child)
		}
	}
	return children, err
}
