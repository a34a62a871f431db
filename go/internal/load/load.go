// Package load puts the rows of a file, or of another connection's query, into a table.
//
// Either input can be read any number of times: for the preview, for the write, for the keys that an undo needs, and to
// find a row that the server has rejected. To the transaction, the masks and the keeper, a load is one INSERT.
package load

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"dsh-dbhub-live/internal/capture"
	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/relation"
	"dsh-dbhub-live/internal/statement"
	"dsh-dbhub-live/internal/tabular"
)

// Input is where the rows come from: a File or a Copy.
type Input interface {
	// open starts a pass over the rows, and ends any earlier one.
	open(ctx context.Context, target tabular.Target) (rows, *tabular.Mapping, error)
	// isWhole is false if there are more rows than a pass gives.
	isWhole() bool
	// place says where a row is, given its Line.
	place(line int) phrase.Phrase
	// origin is the preview's sentence about the input.
	origin() phrase.Phrase
	// fingerprint is what must stay as it was previewed. It is known after a whole pass.
	fingerprint() string
	// mask returns the stand-in for a value under one of the input's names, if its own connection masks that.
	mask(header string, value engine.Cell) (_ engine.Cell, isMasked bool)
}

// rows is one pass over an input. Its methods are those of tabular.Rows.
type rows interface {
	Next() ([]engine.Cell, error)
	Line() int
	Notices() []engine.Notice
}

// Load is an input that has been matched to a table.
type Load struct {
	*Target
	// Statement is the INSERT that stands for it.
	Statement *statement.Statement

	input   Input
	mapping *tabular.Mapping
	size    capture.Input
	// failure is set once the server has rejected the rows.
	failure *failure
	// stayed says what a table without transactions has kept of a load that failed.
	stayed phrase.Phrase
}

// New matches the input's names to the table's columns.
func New(ctx context.Context, target *Target, input Input) (*Load, error) {
	_, mapping, err := input.open(ctx, target.Target)
	l := &Load{Target: target, input: input, mapping: mapping}
	if err != nil {
		return nil, l.maskQuotes(err)
	}
	nulls := strings.Repeat(", NULL", len(mapping.Columns))[1:]
	script, err := target.dialect.Parse(l.describe().Insert(target.dialect.QuoteName)+" SELECT"+nulls, nil)
	if err != nil {
		return nil, err
	}
	l.Statement = script[0]
	return l, nil
}

// describe returns all that an engine is told, but for the rows and where its answers go.
func (l *Load) describe() engine.Load {
	table := l.Table
	described := engine.Load{
		Table: l.qualified, Name: table.Name.Name, HasTriggers: len(table.Fires(relation.Insert)) > 0,
		IsRewritten: table.Kind == relation.View || table.HasRowSecurity ||
			table.HasTrigger(relation.Rule, relation.Insert),
		IsFinal:        table.Kind == relation.NonTransactional,
		RefersToItself: slices.ContainsFunc(table.Parents, func(k *relation.ForeignKey) bool { return k.Parent == k.Child }),
	}
	for _, column := range l.mapping.Columns {
		described.Columns = append(described.Columns, column.Field())
		described.SetsIdentity = described.SetsIdentity || column.IsIdentity
	}
	return described
}

// errEnough ends a pass early.
var errEnough = errors.New("no more rows are wanted")

// each makes one pass. It returns the pass, for what that can say of the last row and of the input.
func (l *Load) each(ctx context.Context, visit func(cells []engine.Cell) error) (rows, error) {
	pass, _, err := l.input.open(ctx, l.Target.Target)
	for err == nil {
		var cells []engine.Cell
		if cells, err = pass.Next(); err != nil {
			break
		}
		if i := slices.IndexFunc(cells, holdsStandIn); i >= 0 {
			return pass, fault.New(fault.InvalidInput, "%s, column %s: this is a stand-in for a masked value, and not the "+
				"value itself. Leave that column out, or copy the rows with from.",
				l.input.place(pass.Line()), l.mapping.Columns[i].Name)
		}
		err = visit(cells)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, errEnough) {
		return pass, nil
	}
	return pass, l.maskQuotes(err)
}

// places returns where the named columns are in a row, or nil if one is not loaded.
func (l *Load) places(names []string) (places []int) {
	for _, name := range names {
		place := slices.IndexFunc(l.mapping.Columns, func(c relation.Column) bool { return c.Name == name })
		if place < 0 {
			return nil
		}
		places = append(places, place)
	}
	return places
}

// Measure counts the rows as far as is needed to tell whether they can be kept, unless a preview has. A table without
// transactions has all of them checked first, since it keeps those that come before a bad one.
func (l *Load) Measure(ctx context.Context) error {
	isFinal := l.Table.Kind == relation.NonTransactional
	if l.size.Rows > 0 && !isFinal {
		return nil
	}
	l.size = capture.Input{}
	_, err := l.each(ctx, func(cells []engine.Cell) error {
		l.size.Add(cells)
		if l.report(l.size.Rows); l.size.IsTooLarge() && !isFinal {
			return errEnough
		}
		return nil
	})
	return err
}

// Kept returns the rows for the keeper of a session.
func (l *Load) Kept(ctx context.Context, conn engine.Conn) *capture.Input {
	kept := l.size
	kept.Constants = func(columns []string, visit func([]string)) error {
		places := l.places(columns)
		_, err := l.each(ctx, func(cells []engine.Cell) error {
			visit(l.constants(conn, cells, places))
			return nil
		})
		return err
	}
	return &kept
}

func (l *Load) constants(conn engine.Conn, cells []engine.Cell, places []int) []string {
	constants := make([]string, len(places))
	for i, place := range places {
		constants[i] = conn.(engine.Loader).Constant(l.mapping.Columns[place].Field(), cells[place])
	}
	return constants
}
