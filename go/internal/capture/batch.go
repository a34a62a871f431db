package capture

import (
	"context"
	"errors"
	"slices"

	"dsh-dbhub-live/internal/change"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/relation"
	"dsh-dbhub-live/internal/statement"
)

// A batch is sent whole, so no query can come between its changes. The rows of all are read before it and after it,
// which is right as long as none of them decides which rows a later one finds. Otherwise its tables are held whole.

var errDependent = errors.New("one change of the batch may decide which rows a later one finds")

// isContained reports whether a batch stays in our transaction, and writes only by the changes that it spells out.
func isContained(st *statement.Statement, rest statement.Tokens) bool {
	for i, t := range rest {
		if t.Is("into") && rest.At(i+1).Kind != statement.Variable {
			return false
		}
	}
	return st.Control() == statement.Transactional && !st.CallsProcedure() && !rest.Contains(`
		create, alter, drop, add, truncate, use, bulk, tran, transaction, commit, rollback, grant, deny, revoke, revert
		setuser, dbcc, kill, backup, restore, writetext, updatetext, enable, disable
		receive, send on, begin dialog, begin conversation, end conversation, move conversation`)
}

// isPlainBatch reports whether a batch runs each change once, under the settings of our queries.
func isPlainBatch(rest statement.Tokens) bool {
	for i, t := range rest {
		next := rest.At(i + 1)
		if t.Is("set") && next.Kind != statement.Variable && !next.Is("nocount", "xact_abort", "identity_insert") {
			return false
		}
	}
	return change.IsInert(rest) && !rest.Has("if", "while", "goto", "return", "begin", "waitfor", "cursor")
}

// planWhole holds all the rows of a part's table, under locks that keep every other writer out.
func (p *plan) planWhole(part *part) error {
	part.mayStray = part.cause().Changes(part.table.Key)
	part.finder.byScan = part.mayStray || part.Kind == change.Insert
	return p.widen(part, phrase.New("that depends on the rest of its batch"))
}

// checkSequence fails if a part may change rows that were not read before the batch.
func (p *plan) checkSequence(ctx context.Context) error {
	p.isUnsure = true // the counts do not add up where one change deletes a row that a later one matches
	for i, later := range p.parts {
		var sources []*relation.Table
		for _, source := range later.Sources() {
			table, err := p.catalog.Table(ctx, relation.Name{Schema: source.Schema, Name: source.Name})
			if _, isHarmless := whyLost(err); err != nil && !isHarmless {
				return err
			} else if later.Follows && (err != nil || table.Kind == relation.View || source.Database != "") {
				return errDependent
			}
			sources = append(sources, table)
		}
		for _, earlier := range p.parts[:i] {
			if earlier.Code[0] != later.Code[0] && earlier.affects(later, sources) {
				return errDependent
			}
		}
	}
	return nil
}

// affects reports whether a part may decide which rows a later one changes, given the tables which that reads.
func (p *part) affects(later *part, sources []*relation.Table) bool {
	isPlainInsert := later.Kind == change.Insert && later.Verb != "MERGE"
	return slices.ContainsFunc(p.reach.Effects, func(e relation.Effect) bool {
		isShared := slices.ContainsFunc(later.reach.Effects, func(l relation.Effect) bool { return l.Table == e.Table })
		switch {
		case slices.Contains(sources, e.Table), len(e.Table.Fires(e.Event()|p.events())) > 0:
			return true
		case !isShared:
			return false
		case p.Kind == change.Insert:
			return !isPlainInsert
		case later.Limit != "", later.Verb == "MERGE", later.setsKey():
			return true
		}
		return slices.ContainsFunc(e.Table.ColumnNames(), func(name string) bool {
			return e.Changes([]string{name}) && (e.Table.IsInKey(name) || later.DependsOn(name))
		})
	})
}
