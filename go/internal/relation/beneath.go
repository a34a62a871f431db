package relation

import (
	"context"
	"errors"
	"io/fs"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/statement"
)

// Query returns a view's definition, from the catalog query "view_query". It is nil if the account cannot see that.
func (c *Catalog) Query(ctx context.Context, view *Table) (*statement.Statement, error) {
	if view.query != nil {
		return view.query, nil
	}
	rows, err := c.about(ctx, "view_query", view)
	if len(rows) == 1 {
		if script, _ := c.conn.Dialect().Parse(rows[0][0], nil); len(script) == 1 {
			view.query = script[0]
		}
	}
	return view.query, err
}

// Heirs returns all the tables that inherit from one, from the catalog query "heirs".
func (c *Catalog) Heirs(ctx context.Context, t *Table) ([]Name, error) {
	if t.heirs != nil {
		return t.heirs, nil
	}
	rows, err := c.about(ctx, "heirs", t)
	for _, row := range rows {
		t.heirs = append(t.heirs, Name{row[0], row[1]})
	}
	return t.heirs, err
}

// Only names a table in a query of its own rows, without those of its heirs. Keys cover no more than those.
func (c *Catalog) Only(t *Table) string {
	if t.Kind == Inherited {
		return "ONLY " + c.Qualified(t.Name)
	}
	return c.Qualified(t.Name)
}

// about returns no rows if the engine lacks the query.
func (c *Catalog) about(ctx context.Context, query string, t *Table) ([][]string, error) {
	var found engine.Table
	err := engine.Lookup(ctx, c.conn, query, statement.Params{"schema": t.Schema, "table": t.Name.Name}, &found)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return found.Rows, err
}

// addAttachedTriggers is needed since no one query can list those of every file.
func (c *Catalog) addAttachedTriggers(ctx context.Context, t *Table) error {
	attacher, can := engine.Bare(c.conn).(engine.Attacher)
	if !can || t.File == "" {
		return nil
	}
	var args engine.Arguments
	sql, reads := attacher.Triggers(t.Schema, t.Name.Name, args.Bind), c.NewReads(ctx)
	reads.AddOwn(sql, args, func(cells []engine.Cell) bool {
		t.add(fact{sort: "trigger", name: string(cells[0].Data), more: []string{string(cells[1].Data), ""}}, c.conn.Dialect())
		return true
	})
	return reads.Flush()
}
