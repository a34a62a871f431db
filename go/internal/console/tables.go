package console

import (
	"context"

	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/schema"
)

const mostTables = 20_000

// Outline lists a database's tables and views.
type Outline struct {
	Tables []TableOutline `json:"tables"`
	// IsCut means that there are more than can be listed.
	IsCut bool `json:"isCut"`
	// Highlighting is CodeMirror's name for the dialect.
	Highlighting string `json:"highlighting"`
}

// TableOutline is a table or a view.
type TableOutline struct {
	Schema string `json:"schema"`
	Name   string `json:"name"`
	// SQL is the name as a statement must spell it.
	SQL string `json:"sql"`
	// Kind is empty for a plain table.
	Kind    string          `json:"kind,omitempty"`
	Columns []ColumnOutline `json:"columns,omitempty"`
	// Key is the primary key, and Rows the server's estimate. Only Describe gives them.
	Key  []string `json:"key,omitempty"`
	Rows int64    `json:"rows,omitempty"`
}

// ColumnOutline is a column. SQL is its name as a statement must spell it, if that is in quotes.
type ColumnOutline struct {
	Name string `json:"name"`
	SQL  string `json:"sql,omitempty"`
	Type string `json:"type"`
}

// Tables lists them all. Their columns take much longer, so the page asks for those once it has shown the names.
func (c Console) Tables(ctx context.Context, caller door.Caller, source string, withColumns bool) (Outline, error) {
	outline := Outline{Tables: []TableOutline{}}
	read := func(ctx context.Context, catalog *schema.Catalog) (int, error) {
		tables, _, err := catalog.Tables(ctx, schema.Request{})
		tables, outline.IsCut = tables[:min(len(tables), mostTables)], len(tables) > mostTables
		if err == nil && withColumns {
			tables, err = catalog.WithColumns(ctx, tables)
		}
		for _, table := range tables {
			outline.Tables = append(outline.Tables, outlineOf(catalog, table))
		}
		return len(tables), err
	}
	about := schema.Request{ObjectType: "table"}
	if withColumns {
		about.ObjectType = "column"
	}
	if err := c.Inspector.ReadCatalog(ctx, caller, source, about, read); err != nil {
		return outline, err
	}
	descriptor, err := c.engineOf(ctx, caller, source)
	outline.Highlighting = descriptor.Browsing.Highlighting
	return outline, err
}

// Describe gives all that is needed to browse a table.
func (c Console) Describe(
	ctx context.Context, caller door.Caller, source, schemaName, name string,
) (outline TableOutline, err error) {
	read := func(ctx context.Context, catalog *schema.Catalog) (int, error) {
		tables, note, err := catalog.Tables(ctx, schema.Request{Schema: schemaName, Table: name})
		if err != nil {
			return 0, err
		} else if len(tables) == 0 {
			return 0, fault.New(fault.InvalidInput, "%s", note)
		}
		if tables, err = catalog.Describe(ctx, tables[:1]); err != nil {
			return 0, err
		}
		outline = outlineOf(catalog, tables[0])
		return 1, nil
	}
	about := schema.Request{ObjectType: "table", Schema: schemaName, Pattern: name}
	err = c.Inspector.ReadCatalog(ctx, caller, source, about, read)
	return outline, err
}

func outlineOf(catalog *schema.Catalog, t schema.Table) TableOutline {
	outline := TableOutline{
		Schema: t.Schema, Name: t.Name, SQL: catalog.Name(t), Kind: t.Kind, Key: t.PrimaryKey, Rows: max(t.Rows, 0),
	}
	for _, c := range t.Columns {
		column := ColumnOutline{Name: c.Name, Type: c.Type}
		if quoted := catalog.Quote(c.Name); quoted != c.Name {
			column.SQL = quoted
		}
		outline.Columns = append(outline.Columns, column)
	}
	return outline
}
