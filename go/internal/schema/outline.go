package schema

import "context"

// WithColumns returns the tables, which came from Tables, with their columns alone. It takes one query for them all.
func (c *Catalog) WithColumns(ctx context.Context, listed []Table) ([]Table, error) {
	lift, err := c.limitLockWaits(ctx)
	if err != nil {
		return nil, err
	}
	defer lift()
	tables := each(listed, func(t Table) table { return table{path: path{t.Schema, t.Name}, kind: t.Kind} })
	err = c.describe(ctx, tables, (*description).addColumns)
	return each(tables, table.exported), err
}
