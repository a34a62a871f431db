package load

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/relation"
)

const (
	parentsPerQuery = 200
	// mostRemembered bounds the keys that the search holds in memory.
	mostRemembered = 500_000
)

// findOrphan returns a foreign key that the input breaks, and the line of the first row that does. A server that checks
// at the end of a statement names no row, and SQLite names no key. Columns are the key's, if they are known.
func (l *Load) findOrphan(ctx context.Context, conn engine.Conn, columns []string) (*relation.ForeignKey, int) {
	for _, key := range l.Table.Parents {
		if l.places(key.Columns) == nil || columns != nil && !slices.Equal(columns, key.Columns) {
			continue
		}
		if row := l.firstOrphan(ctx, conn, key); row > 0 {
			return key, l.scan(ctx, row).line
		}
	}
	return nil, 0
}

// lacksOnlyOrder reports whether a row was rejected for a parent that the input itself brings.
func (l *Load) lacksOnlyOrder(ctx context.Context, columns []string) bool {
	isAboutAParent := l.failure.Row > 0 && fault.From(l.failure.Err).Violated == fault.ForeignKey
	return isAboutAParent && slices.ContainsFunc(l.Table.Parents, func(key *relation.ForeignKey) bool {
		if key.Parent != key.Child || !slices.Equal(key.Columns, columns) || l.places(columns) == nil {
			return false
		}
		parents, _ := l.ownParents(ctx, key)
		row, isBrought := int64(0), false
		_, _ = l.each(ctx, func(cells []engine.Cell) error {
			if row++; row < l.failure.Row {
				return nil
			}
			isBrought = parents[relation.Digest(cells, l.places(columns))]
			return errEnough
		})
		return isBrought
	})
}

// firstOrphan counts rows from 1, and returns 0 if it finds none.
func (l *Load) firstOrphan(ctx context.Context, conn engine.Conn, key *relation.ForeignKey) (orphan int64) {
	present, isKnown := l.ownParents(ctx, key)
	if !isKnown {
		return 0
	}
	catalog, places := relation.NewCatalog(conn), l.places(key.Columns)
	reads := catalog.NewReads(ctx)
	var cases []string
	ask := func() error {
		if len(cases) > 0 {
			reads.AddOwn("SELECT CASE"+strings.Join(cases, "")+" ELSE 0 END", engine.Arguments{},
				func(cells []engine.Cell) bool {
					orphan, _ = strconv.ParseInt(string(cells[0].Data), 10, 64)
					return orphan == 0
				})
		}
		cases = cases[:0]
		return reads.Flush()
	}
	var row int64
	_, _ = l.each(ctx, func(cells []engine.Cell) error {
		row++
		id := relation.Digest(cells, places)
		if present[id] || relation.HasNull(cells, places) || l.failure.Row > 0 && row != l.failure.Row {
			return nil
		}
		if len(present) < mostRemembered {
			present[id] = true
		}
		terms := l.constants(conn, cells, places)
		for i, name := range key.ParentColumns {
			terms[i] = catalog.Quote(name) + " = " + terms[i]
		}
		cases = append(cases, fmt.Sprintf(" WHEN NOT EXISTS (SELECT 1 FROM %s WHERE %s) THEN %d",
			catalog.Qualified(key.Parent), strings.Join(terms, " AND "), row))
		if len(cases) < parentsPerQuery {
			return nil
		}
		return ask()
	})
	_ = ask()
	return orphan
}

// ownParents returns the digests of the parents that the input itself brings, unless they are too many.
func (l *Load) ownParents(ctx context.Context, key *relation.ForeignKey) (digests map[uint64]bool, isKnown bool) {
	digests, places := map[uint64]bool{}, l.places(key.ParentColumns)
	if key.Parent != key.Child {
		return digests, true
	} else if places == nil {
		return nil, false
	}
	_, err := l.each(ctx, func(cells []engine.Cell) error {
		if digests[relation.Digest(cells, places)] = true; len(digests) == mostRemembered {
			return errEnough
		}
		return nil
	})
	return digests, err == nil && len(digests) < mostRemembered
}
