package schema

import (
	"context"

	"dsh-dbhub-live/internal/mask"
)

// Covered is a column that masks apply to, or that is exempt from them.
type Covered struct {
	// Schema is empty for the current one, unless another has a table of the same name.
	Schema, Table, Column string
	Reason                mask.Reason
}

// Covered lists such columns in every table and view that a search without a schema would find. It reads no row.
func (c *Catalog) Covered(ctx context.Context, masker *mask.Masker) (covered []Covered, _ error) {
	c.Masker = masker
	listed, _, err := c.Tables(ctx, Request{})
	if err != nil {
		return nil, err
	}
	tables := each(listed, func(t Table) table { return table{path: path{t.Schema, t.Name}, kind: t.Kind} })
	if err := c.describe(ctx, tables, (*description).addColumns, (*description).addSecrets); err != nil {
		return nil, err
	}
	namesakes := map[string]int{}
	for _, t := range tables {
		namesakes[t.name]++
	}
	for _, t := range tables {
		qualifier := t.schema
		if qualifier == c.current && namesakes[t.name] == 1 {
			qualifier = ""
		}
		for i, reason := range masker.Reasons(each(t.columns, column.forMasks)) {
			if t.columns[i].derivesFromSecret && (reason == "" || reason == mask.Paired) {
				reason = mask.Derived
			}
			if reason != "" {
				covered = append(covered, Covered{qualifier, t.name, t.columns[i].name, reason})
			}
		}
	}
	return covered, nil
}
