package postgres

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/statement"
)

// sequence numbers a column for which a load gives ids of its own.
type sequence struct {
	// name is SQL.
	name              string
	column            int
	step, least, most int64
	maySet            bool
	// furthest is the id, if hasID, that lies furthest in the sequence's direction and within its range.
	furthest int64
	hasID    bool
}

// followSequences finds the sequences of a load's columns, and has them watch its rows go by.
func (c *conn) followSequences(ctx context.Context, load *engine.Load) ([]*sequence, error) {
	var found engine.Table
	err := engine.Lookup(ctx, engine.InTransaction(c), "numbering", statement.Params{"table": load.Table}, &found)
	var all []*sequence
	for _, row := range found.Rows {
		s := &sequence{name: row[1], maySet: row[5] == "t"}
		s.step, _ = strconv.ParseInt(row[2], 10, 64)
		s.least, _ = strconv.ParseInt(row[3], 10, 64)
		s.most, _ = strconv.ParseInt(row[4], 10, 64)
		if s.column = slices.IndexFunc(load.Columns, func(f engine.Field) bool { return f.Name == row[0] }); s.column >= 0 {
			all = append(all, s)
		}
	}
	next := load.Next
	load.Next = func() ([][]engine.Cell, error) {
		rows, err := next()
		for _, s := range all {
			s.watch(rows)
		}
		return rows, err
	}
	return all, err
}

func (s *sequence) watch(rows [][]engine.Cell) {
	for _, row := range rows {
		id, err := strconv.ParseInt(string(row[s.column].Data), 10, 64)
		if err == nil && s.least <= id && id <= s.most && (!s.hasID || id > s.furthest == (s.step > 0)) {
			s.furthest, s.hasID = id, true
		}
	}
}

// mostDrawn bounds the numbers that are used up one by one.
const mostDrawn = 20_000_000

// advance moves each sequence past the ids of the load, and never back. An application's account may often draw
// numbers and not set the sequence, so it then draws as many as it takes.
func (c *conn) advance(ctx context.Context, sequences []*sequence) error {
	for _, s := range sequences {
		if !s.hasID {
			continue
		}
		name := quoteString(s.name) + "::pg_catalog.regclass"
		set := fmt.Sprintf("pg_catalog.setval(%s, %d)", name, s.furthest)
		move := set
		if !s.maySet {
			move = fmt.Sprintf(`CASE WHEN behind > %d THEN %s
ELSE (SELECT max(pg_catalog.nextval(%s)) FROM pg_catalog.generate_series(1, behind::bigint)) END`, mostDrawn, set, name)
		}
		// A sequence that has not been used since it was restarted tells where it stands only by giving a number.
		sql := fmt.Sprintf(`SELECT %s FROM (SELECT ceil((%d::numeric -
COALESCE(pg_catalog.pg_sequence_last_value(%s), pg_catalog.nextval(%[3]s))) / %d) AS behind OFFSET 0) s
WHERE behind > 0`, move, s.furthest, name, s.step)
		if err := c.run(ctx, []step{{sql: sql}}); err != nil {
			return fault.Append(err, "The sequence %s must be moved past the loaded ids, or the next insert would fail. "+
				"Have the account granted UPDATE on it, or leave the ids out.", s.name)
		}
	}
	return nil
}
