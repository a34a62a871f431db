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
			return fmt.Sprintf("SELECT %s FROM %s t %s WHERE %s %s", s.exactly("t", t.Columns), t.only, hint, condition, lock)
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
			e, isExpected := expected[key]
			if delete(expected, key); isExpected && (!e.isThere || differing(end(e.history), found, t.compared) != nil) {
				differences = append(differences, difference{t, e.history, e.wanted(end), clone(found)})
			}
		})
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			if e := expected[row.Join(t.Key)]; e.isThere {
				differences = append(differences, difference{t, e.history, row, nil})
			}
		}
	}
	return differences, nil
}

// expectation says whether a key should hold a history's row, or none.
type expectation struct {
	history *history
	isThere bool
}

func (e expectation) wanted(end func(*history) journal.Values) journal.Values {
	if !e.isThere {
		return nil
	}
	return end(e.history)
}

// expectations says what each key at either end should hold, and returns a row for each.
func expectations(
	t *table, histories []*history, end func(*history) journal.Values,
) (expected map[string]expectation, rows []journal.Values) {
	expected, rows = make(map[string]expectation, len(histories)), make([]journal.Values, 0, len(histories))
	expect := func(h *history, row journal.Values, isThere bool) {
		if row == nil {
			return
		}
		key := row.Join(t.Key)
		if _, isKnown := expected[key]; !isKnown {
			expected[key], rows = expectation{h, isThere}, append(rows, row)
		}
	}
	for _, h := range histories {
		expect(h, end(h), true)
	}
	for _, h := range histories {
		expect(h, h.original, false)
		expect(h, h.left, false)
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
