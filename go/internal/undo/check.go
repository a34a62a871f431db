package undo

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"dsh-dbhub-live/internal/journal"
)

// difference is a row that is not as a history has it. Found is nil if it is missing, and wanted if it should be.
type difference struct {
	table         *table
	history       *history
	wanted, found journal.Values
}

// compare reads all the rows that the change touched, and returns those that are not as at one end of their history.
func (s *session) compare(ctx context.Context, p *plan, end func(*history) journal.Values) ([]difference, error) {
	var differences []difference
	for _, t := range p.tables {
		expected, rows := expectations(t, p.histories[t], end)
		// Rows that are only to be inserted need no lock, nor the right to take one.
		hint, lock := s.how.Hint, s.how.ShareLock
		if slices.ContainsFunc(p.histories[t], exists) {
			lock = s.how.Lock
		}
		query := func(condition string) string {
			return fmt.Sprintf("SELECT %s FROM %s t %s WHERE %s %s", s.exactly("t", t.Columns), t.sql, hint, condition, lock)
		}
		// Row security may show rows that it does not let the account lock.
		if t.facts.HasRowSecurity && lock != "" {
			if err := s.among(ctx, t, "t", rows, query, func(journal.Values) {}); err != nil {
				return nil, err
			}
			lock = ""
		}
		err := s.among(ctx, t, "t", rows, query, func(found journal.Values) {
			// A key that differs only in case or padding finds a row too. The server will reject its twin.
			key := found.Join(t.Key)
			d, isExpected := expected[key]
			if delete(expected, key); isExpected && (d.wanted == nil || differing(d.wanted, found, t.compared) != nil) {
				d.found = clone(found)
				differences = append(differences, d)
			}
		})
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			if d := expected[row.Join(t.Key)]; d.wanted != nil {
				differences = append(differences, d)
			}
		}
	}
	return differences, nil
}

// expectations says what each key at either end should hold, and returns a row for each.
func expectations(
	t *table, histories []*history, end func(*history) journal.Values,
) (expected map[string]difference, rows []journal.Values) {
	expected = make(map[string]difference, len(histories))
	expect := func(h *history, row, wanted journal.Values) {
		if row == nil {
			return
		}
		key := row.Join(t.Key)
		if _, isKnown := expected[key]; !isKnown {
			expected[key], rows = difference{table: t, history: h, wanted: wanted}, append(rows, row)
		}
	}
	for _, h := range histories {
		expect(h, end(h), end(h))
	}
	for _, h := range histories {
		expect(h, h.original, nil)
		expect(h, h.left, nil)
	}
	return expected, rows
}

func exists(h *history) bool { return h.left != nil }

func clone(row journal.Values) journal.Values {
	row = slices.Clone(row)
	for i := range row {
		row[i].Data = bytes.Clone(row[i].Data)
	}
	return row
}
