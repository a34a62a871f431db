package engine

import (
	"context"
	"slices"
	"strconv"
)

// Restorer is a Conn that can put back rows that were kept in the exact form.
type Restorer interface {
	Exact
	// Restoring says how.
	Restoring() Restoring
	// Restore writes batches inside the open transaction. It gets several only if their rows depend on each other, and
	// then has the constraints checked after the last, if it can. It changes a batch's rows in their order, if it can.
	Restore(ctx context.Context, batches []Batch) error
	// Shown returns an expression that gives a value as a query of its column would.
	Shown(field Field, value Cell, bind Bind) string
}

// Restoring is what differs by engine in an undo.
type Restoring struct {
	// SetUp is the script that begins its transaction. Finish, if any, has all that was deferred checked.
	SetUp, Finish string
	// SuspendsForeignKeys means that after SetUp they neither check nor cascade.
	SuspendsForeignKeys bool
	// ChecksEachRow means that NO ACTION lets no referenced key change, even if another row takes it in that statement.
	ChecksEachRow bool
	// NeedsSavepoints means that only a savepoint takes back a Restore that failed, and nothing but it.
	NeedsSavepoints bool
	// Hint, after a table's alias, and Lock, at the end of a SELECT, lock its rows for a change.
	// ShareLock only keeps others from changing them.
	Hint, Lock, ShareLock string
	// AllRows ends a SELECT before SetUp, where a setting could otherwise limit its rows.
	AllRows string
	// MayMute, if set, returns a query that has a row if this session alone can keep a table's triggers from firing.
	MayMute func(table string) string
	// IsInexact, if set, reports whether a value can be written back only as another that prints the same.
	IsInexact func(Field, Cell) bool
}

// Batch is rows of one table to write in one statement. One without Keys is inserted, and one without Values deleted.
type Batch struct {
	// Table is the SQL that names it, and Only the same without the tables that inherit from it.
	Table, Only string
	// Keys find the rows, by the columns in Key.
	Key  []Field
	Keys [][]Cell
	// Values are what the rows get in Columns.
	Columns []Field
	Values  [][]Cell
	// SetsIdentity means that one of Columns is an identity column.
	SetsIdentity bool
	// IsMuted means that no trigger is to fire. MayMute must allow that, and the batch comes alone.
	IsMuted bool
}

// Source returns an update's input as one table: the keys, and then the values.
func (b Batch) Source() (fields []Field, rows [][]Cell) {
	for i, key := range b.Keys {
		rows = append(rows, slices.Concat(key, b.Values[i]))
	}
	return slices.Concat(b.Key, b.Columns), rows
}

// SourceColumn names a column of Source, as VALUES does on PostgreSQL and SQLite.
func SourceColumn(i int) string { return "column" + strconv.Itoa(i+1) }

// Run runs a statement of our own in the open transaction, and drops what it returns.
func (a *Arguments) Run(ctx context.Context, conn Conn, sql string) error {
	st, err := a.Statement(conn, sql)
	if err == nil {
		_, err = conn.Exec(ctx, st, &Table{Limit: 1})
	}
	return err
}

// Attacher is a Restorer whose tables may be in other files than its own.
type Attacher interface {
	// Attach opens a file under a schema's name, for the open transaction or else for reads.
	Attach(ctx context.Context, schema, path string, isWriting bool) error
	// Triggers returns the query for the name and the definition of each trigger on a table of such a file.
	Triggers(schema, table string, bind Bind) string
}
