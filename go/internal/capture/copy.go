package capture

import (
	"slices"

	"dsh-dbhub-live/internal/journal"
	"dsh-dbhub-live/internal/relation"
)

// planCopy chooses how to find the rows of a COPY, which cannot return them. It fails on a row that is in its way, so
// the rows that have its keys afterwards are its own.
func (p *plan) planCopy(part *part) error {
	table, rows := part.table, part.Statement.Input.Count()
	key := slices.IndexFunc(table.Uniques, func(u relation.Unique) bool { return slices.Equal(u.Columns, table.Key) })
	lacksKey := key < 0 || slices.ContainsFunc(table.Key, func(name string) bool { return part.placeOf(name) < 0 })
	switch {
	case rows > journal.MaxRows:
		return &obstacle{tooLarge}
	case rows == 0: // nothing is looked for once the server has counted no rows
	case part.Unread.IsZero() && !lacksKey && !table.HasTrigger(relation.Before, relation.Insert):
		part.Change, part.inserted = part.AsInsert(table.Insertable(), table.Key, journal.MaxRows), nil
		part.finder.byKey = &table.Uniques[key]
	case p.mayScan(part):
		part.finder.byScan, p.isUnsure = true, true
	case table.IdentityColumn() != nil && part.placeOf(table.IdentityColumn().Name) < 0:
		part.finder.byGrowth, p.isUnsure = table.IdentityColumn(), true
	default:
		return unknownKeys(table)
	}
	return nil
}
