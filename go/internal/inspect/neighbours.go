package inspect

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/relation"
	"dsh-dbhub-live/internal/schema"
)

// TableName is a table's exact name. An empty Schema leaves it to the session.
type TableName struct {
	Schema string `json:"schema"`
	Name   string `json:"name"`
}

// Neighbourhood is a table, with the foreign keys that lead from it and to it.
type Neighbourhood struct {
	Table   TableName     `json:"table"`
	Columns []TableColumn `json:"columns"`
	// Parents are the tables that it references, itself too if it does. Children are the others that reference it.
	Parents  []Neighbour `json:"parents"`
	Children []Neighbour `json:"children"`
	// MayLackChildren means that the account cannot see all the tables that could reference it.
	MayLackChildren bool `json:"mayLackChildren"`
}

// TableColumn is a column of the table in the middle.
type TableColumn struct {
	Name      string `json:"name"`
	Type      string `json:"type"`
	IsPrimary bool   `json:"isPrimary"`
}

// Neighbour is the table at the other end of one foreign key.
type Neighbour struct {
	Table TableName `json:"table"`
	// Columns are its own, and Joined the places of those that they match in the table in the middle.
	Columns []string `json:"columns"`
	Joined  []int    `json:"joined"`
	// OnDelete is what deleting a parent does to its children, in SQL's words. It is empty if it does nothing to them.
	OnDelete string `json:"onDelete"`
}

// Neighbours finds a table's neighbours by foreign key, in any schema.
func (in Inspector) Neighbours(
	ctx context.Context, caller door.Caller, source string, name TableName,
) (found Neighbourhood, err error) {
	search := Request{Request: schema.Request{ObjectType: "table", Schema: name.Schema, Pattern: name.Name}}
	err = in.inspect(ctx, caller, source, search, func(ctx context.Context, v visit) (_ int, err error) {
		catalog := relation.NewCatalog(v.session.Conn)
		table, err := catalog.Table(ctx, relation.Name(name))
		switch {
		case errors.Is(err, relation.ErrNotFound):
			return 0, fault.New(fault.InvalidInput, "there is no table %s", display.Visible(name.Name))
		case errors.Is(err, relation.ErrUnsupported):
			return 0, fault.New(fault.InvalidInput, "a diagram is not supported for this engine.")
		case err != nil:
			return 0, err
		}
		children, err := catalog.Children(ctx, table)
		found = neighbourhood(table, children)
		return len(found.Parents) + len(found.Children), err
	})
	return found, err
}

func neighbourhood(table *relation.Table, children []*relation.ForeignKey) Neighbourhood {
	found := Neighbourhood{
		Table: TableName(table.Name), Columns: []TableColumn{}, Parents: []Neighbour{}, Children: []Neighbour{},
		MayLackChildren: table.HidesChildren || table.HidesSchemas,
	}
	for _, column := range table.Columns {
		isPrimary := slices.ContainsFunc(table.Uniques, func(key relation.Unique) bool {
			return key.IsPrimary && slices.Contains(key.Columns, column.Name)
		})
		found.Columns = append(found.Columns, TableColumn{column.Name, column.Type, isPrimary})
	}
	places := func(names []string) []int {
		all := []int{}
		for _, name := range names {
			if column := table.Column(name); column != nil {
				all = append(all, slices.Index(table.ColumnNames(), column.Name))
			}
		}
		return all
	}
	neighbour := func(other relation.Name, columns, joined []string, onDelete relation.Action) Neighbour {
		actions := map[relation.Action]string{
			relation.Cascade: "CASCADE", relation.SetNull: "SET NULL", relation.SetDefault: "SET DEFAULT",
		}
		return Neighbour{TableName(other), append([]string{}, columns...), places(joined), actions[onDelete]}
	}
	for _, key := range table.Parents {
		found.Parents = append(found.Parents, neighbour(key.Parent, key.ParentColumns, key.Columns, key.OnDelete))
	}
	for _, key := range children {
		if key.Child != table.Name {
			found.Children = append(found.Children, neighbour(key.Child, key.Columns, key.ParentColumns, key.OnDelete))
		}
	}
	// In the order of the columns, the lines of a diagram do not cross.
	inOrder := func(a, b Neighbour) int {
		return cmp.Or(slices.Compare(a.Joined, b.Joined), strings.Compare(a.Table.Name, b.Table.Name),
			strings.Compare(a.Table.Schema, b.Table.Schema))
	}
	slices.SortStableFunc(found.Parents, inOrder)
	slices.SortStableFunc(found.Children, inOrder)
	return found
}
