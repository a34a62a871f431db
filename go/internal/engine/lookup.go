package engine

import (
	"context"
	"io/fs"
	"strings"

	"dsh-dbhub-live/internal/statement"
)

// Lookup runs one of the connection's catalog queries as a read, binding the
// params that it mentions. Every engine has these two, sorted by schema and table:
//
//	tables:  schema, table, kind, comment
//	columns: schema, table, column, type, nullable (0 or 1), comment
//
// They filter, ignoring case, by :schema, :table and, for tables, :kind (table or view), each empty
// for any, and by the LIKE patterns :table_pattern and :column_pattern, in which a
// backslash escapes. System schemas appear only when named.
func Lookup(ctx context.Context, conn Conn, query string, params statement.Params, sink Sink) error {
	sql, err := fs.ReadFile(conn.Catalog(), "catalog/"+query+".sql")
	if err != nil {
		return err
	}
	mentioned := statement.Params{}
	for name, value := range params {
		if strings.Contains(string(sql), ":"+name) {
			mentioned[name] = value
		}
	}
	script, err := conn.Dialect().Parse(string(sql), mentioned)
	if err != nil {
		return err
	}
	script[0].Verdict = statement.Verdict{} // it is ours, and needs no judging
	return conn.Read(ctx, script[0], sink)
}

// RoutineReader is a Conn whose stored routines can get past its read-only mode.
type RoutineReader interface {
	// Routines judges each routine that a call could reach, from a statement or from a
	// routine in the schema caller. One whose body the account may not read counts as harmless.
	Routines(ctx context.Context, call statement.Routine, caller string) ([]Routine, error)
	// Suspects returns the routines that hide behind a verdict's Builtins and Members.
	Suspects(ctx context.Context, verdict statement.Verdict) ([]statement.Routine, error)
}

// Routine is the verdict on a stored routine's body.
type Routine struct {
	Schema string
	statement.Verdict
}

// FindRoutines returns the rows of a RoutineReader's catalog query.
func FindRoutines(ctx context.Context, conn Conn, call statement.Routine, caller string) ([][]string, error) {
	var found Table
	err := Lookup(ctx, conn, "routines", statement.Params{"schema": call.Schema, "name": call.Name, "caller": caller}, &found)
	return found.Rows, err
}

// Table is a Sink that keeps a small result as text. NULL becomes the empty string.
type Table struct {
	// Limit is the most rows to keep, or 0 for all. More says whether it was passed.
	Limit int
	More  bool
	Names []string
	Rows  [][]string
}

// MaxRows implements Sink.
func (t *Table) MaxRows() int { return t.Limit }

// Columns implements Sink.
func (t *Table) Columns(names []string) { t.Names = names }

// Row implements Sink.
func (t *Table) Row(cells []Cell) bool {
	if t.More = t.Limit > 0 && len(t.Rows) == t.Limit; t.More {
		return false
	}
	row := make([]string, len(cells))
	for i, cell := range cells {
		row[i] = string(cell.Data)
	}
	t.Rows = append(t.Rows, row)
	return true
}

// Done implements Sink.
func (t *Table) Done(int64) {}

// Notice implements Sink.
func (t *Table) Notice(string) {}
