package engine

import (
	"context"
	"errors"
	"io"
	"slices"

	"dsh-dbhub-live/internal/statement"
)

// Loader is a Conn that can insert many rows quickly.
type Loader interface {
	// Load inserts rows in the open transaction, and counts those that went in, even if it fails. It stores each value
	// as it is or fails: no row is skipped or cut. Afterwards the table numbers new rows after the ids that it was given.
	Load(ctx context.Context, load Load) (inserted int64, err error)
	// Constant returns the SQL for a value of a load.
	Constant(field Field, value Cell) string
}

// Load is rows for one table. Their values are as package tabular gives them: booleans are the numbers 1 and 0, binary
// values are raw, and times are in ISO form.
type Load struct {
	// Table is the SQL that names it, and Name its bare name.
	Table, Name string
	Columns     []Field
	// Next returns the next block of rows, which is valid until the next call, or io.EOF.
	Next func() ([][]Cell, error)
	// Returning ends each statement, if Keeping.Returning has added something. Sink gets those rows, and the notices.
	Returning string
	Sink      Sink

	// IsRewritten means that a view, a rule or row security stands between a statement and the table.
	IsRewritten bool
	// IsFinal means that the table has no transactions.
	IsFinal bool
	// SetsIdentity means that one of Columns is an identity column.
	SetsIdentity, HasTriggers, RefersToItself bool
}

// Insert returns the start of an INSERT, up to the end of its list of columns.
func (l Load) Insert(quote func(string) string) string { return "INSERT INTO " + l.Target(quote) }

// Target returns the table with its list of columns.
func (l Load) Target(quote func(string) string) string {
	return l.Table + " (" + Spell(l.Columns, ", ", func(_ int, field Field) string { return quote(field.Name) }) + ")"
}

// AppendValues appends the VALUES clause for some rows.
func (l Load) AppendValues(sql []byte, rows [][]Cell, appendConstant func([]byte, *Field, Cell) []byte) []byte {
	sql = append(sql, " VALUES "...)
	for _, row := range rows {
		sql = append(sql, '(')
		for i, value := range row {
			sql = append(appendConstant(sql, &l.Columns[i], value), ',')
		}
		sql = append(sql[:len(sql)-1], "),"...)
	}
	return sql[:len(sql)-1]
}

// Rejection is a server's answer to rows of a load.
type Rejection struct {
	Err error
	// Row counts from 1. It is 0, and Column is empty, if that is not known.
	Row    int64
	Column string
	// Bare is as much of the server's message as is sure to quote no value.
	Bare string
	// MayRetry means that the transaction is as it was before the statement, so that parts of it can be tried.
	MayRetry bool
}

func (r *Rejection) Error() string { return r.Err.Error() }

func (r *Rejection) Unwrap() error { return r.Err }

// InStatements passes all the rows to insert, at most so many at a time, and finds the one at fault in a Rejection.
func (l Load) InStatements(ctx context.Context, most int, insert func(rows [][]Cell) error) error {
	for before := int64(0); ; {
		block, err := l.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		for rows := range slices.Chunk(block, most) {
			if err := ctx.Err(); err != nil {
				return err
			}
			if err := insert(rows); err != nil {
				return narrowDown(err, rows, before, insert)
			}
			before += int64(len(rows))
		}
	}
}

// narrowDown halves the rows of a rejected statement until one is left. The rollback takes out those that go in.
func narrowDown(err error, rows [][]Cell, before int64, insert func([][]Cell) error) error {
	for {
		rejection, isRejection := errors.AsType[*Rejection](err)
		switch {
		case !isRejection:
			return err
		case len(rows) == 1, rejection.Row > 0:
			rejection.Row = before + min(max(rejection.Row, 1), int64(len(rows)))
			return err
		case !rejection.MayRetry:
			return err
		}
		half := len(rows) / 2
		if failure := insert(rows[:half]); failure != nil {
			rows, err = rows[:half], failure
		} else {
			rows, before = rows[half:], before+int64(half)
		}
	}
}

// Lender is a Conn whose rows need some care before another table can take them, since a client is shown too little
// of a value, or a spelling of the engine's own.
type Lender interface {
	// Lend comes before each Read of a script, and has it give its values in full, whatever the server's settings. The
	// session must not serve another call.
	Lend(st *statement.Statement)
	// Recoder returns what brings a column's values into the form of a Load, or nil if they are. It is called after the
	// query. WantsZone says that an instant is to name its offset.
	Recoder(ctx context.Context, column Column, wantsZone bool) (Recode, error)
}

// Recode may overwrite the value, which is not NULL.
type Recode func(value Cell) (Cell, error)
