// Package engine is the one interface to every database. A folder below it holds
// only what differs for its engine, and conformance_test.go runs against them all.
package engine

import (
	"context"
	"errors"
	"net"
	"time"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/statement"
)

// Open connects and logs in, giving up when ctx ends. It fails with AUTH_FAILED,
// UNKNOWN_DATABASE or SOURCE_UNREACHABLE. Messages are scrubbed by the caller.
type Open func(ctx context.Context, target source.Target, login source.Login, dial Dial) (Conn, error)

// Dial makes every connection of a session, those that cancel a statement too. It
// resolves names itself, since only a bastion may know them. An error of its
// that has a code is Open's error, unchanged.
type Dial func(ctx context.Context, network, address string) (net.Conn, error)

// Conn is one session, for one goroutine at a time.
//
// Its methods fail with EXECUTION_ERROR when the server rejects a statement, and with
// SOURCE_UNREACHABLE when the session is lost. When ctx ends they stop the statement
// on the server, wait briefly for it to stop, and may then return any error or none:
// the caller must look at ctx. A deadline on ctx also becomes a limit on the server,
// which holds if this process is killed.
type Conn interface {
	// Dialect is how this session reads SQL.
	Dialect() *statement.Dialect

	// Catalog returns the SQL of one of the queries that Lookup describes.
	Catalog(query string) ([]byte, error)

	// Read runs one statement under the engine's read-only mode, and never commits it. What a
	// Session statement sets, a transaction too, holds for the reads that follow on this Conn.
	// It fails with READONLY_VIOLATION if the engine finds a write. When the sink wants no
	// more rows, Read stops the server's work, unless a later statement could tell.
	Read(ctx context.Context, st *statement.Statement, sink Sink) error

	// Begin opens a transaction for Exec.
	Begin(ctx context.Context) error

	// Exec runs one statement to its end, dropping the rows that the sink does not
	// want, and says where that leaves the work so far, even if it fails.
	Exec(ctx context.Context, st *statement.Statement, sink Sink) (State, error)

	// Commit commits the open transaction. A server's rejection means that nothing was committed.
	Commit(ctx context.Context) error

	// Rollback rolls back the open transaction, if there is one.
	Rollback(ctx context.Context) error

	// Reusable reports whether, after reads that leave no state, the session is as good as a new one.
	Reusable() bool

	// Close ends the session, which rolls back whatever is open.
	Close()
}

// Resetter is a Conn whose reads stay open until it is reset or closed.
type Resetter interface {
	// Reset rolls back and makes the session as good as a new one.
	Reset(ctx context.Context) error
}

// OptionChecker is a Conn that sends the connection string's options only with its first statement, not when it opens.
type OptionChecker interface {
	// CheckOptions fails as OptionRefused does if the server does not take one. It costs a round trip,
	// so it is for adding and testing a connection.
	CheckOptions(ctx context.Context) error
}

// Marker is a Conn on which a procedure can end the transaction, and begin another, without the server saying so.
type Marker interface {
	// Mark marks the open transaction.
	Mark(ctx context.Context) error
	// Unmark reports whether the marked transaction is still open. It also releases the savepoints set since.
	Unmark(ctx context.Context) (found bool)
}

// BeginWatcher is a Conn that behaves differently inside a transaction that the script began itself.
type BeginWatcher interface {
	// HandOver says that the script's BEGIN, which is not run, has taken over the open transaction.
	HandOver()
}

// State is what became of the uncommitted work when a statement ran.
type State uint8

// The states.
const (
	// Pending work is not committed: its transaction is open or, after a failure, may be rolled back.
	Pending State = iota
	// Committed work is durable, and no transaction is open.
	Committed
	// Unknown means that the transaction ended in a way that the engine does not report.
	Unknown
	// PartlyKept means that a rollback to a savepoint left the changes to a table without transactions.
	PartlyKept
	// CommittedBefore means that a statement committed the work before it, and then failed without changing anything.
	CommittedBefore
)

var (
	// ErrSuspects is Read's answer, before it runs anything, when RoutineReader.Suspects would find some.
	ErrSuspects = errors.New("the statement may call a routine that its text does not show")
	// ErrPartialRollback is Rollback's answer when a table without transactions kept its changes.
	ErrPartialRollback = errors.New("a non-transactional table kept its changes")
	// ErrStaysLocked is Rollback's answer when a statement that cannot be stopped still holds the file.
	ErrStaysLocked = fault.New(fault.SourceUnreachable, "SQLite is inside a function that cannot be interrupted. "+
		"Nothing will be committed, but the file stays locked until the function ends or this process does.")
)

// Sink receives a statement's output as it arrives.
type Sink interface {
	// MaxRows is the most rows that the sink takes from one result set, or 0 for all.
	// To learn that there are more, it must be offered one more.
	MaxRows() int
	// Columns starts a result set.
	Columns(columns []Column)
	// Row offers a row, which is valid only during the call, and reports whether it was taken.
	// After a refusal, no further row of that result set need be offered.
	Row(cells []Cell) bool
	// Inserted gives, before Done, the id that the server generated for an insert. It ends with the call otherwise.
	Inserted(id string)
	// Done ends a result set, or a statement that has none. Affected counts the
	// rows changed, and is negative where the statement changes none by nature.
	Done(affected int64)
	// Notice passes on a server's warning or message, or one of ours.
	Notice(notice Notice)
}

// Column is a column of a result set. What an engine does not tell is left empty.
type Column struct {
	Name string
	// Type is the engine's own name for it, such as varchar. It may lack a length or a size that the table declares.
	Type   string
	Origin Origin
	// TableOID and ColumnNumber are what PostgreSQL gives in place of an Origin: attrelid and attnum in pg_attribute.
	TableOID     uint32
	ColumnNumber int16
	// Prefers is set if the Type is only a preference, as in SQLite, so that the column may hold any other value.
	Prefers Class
}

// Origin is the column of a table or a view that a result's column shows as it is.
//
// MySQL and MariaDB may name a subquery or a CTE as if it were a table, even one that has a real table's name.
// So there it proves nothing of a statement that has either.
type Origin struct{ Schema, Table, Column string }

// Named returns columns of which only the names are known.
func Named(names ...string) []Column {
	columns := make([]Column, len(names))
	for i, name := range names {
		columns[i].Name = name
	}
	return columns
}

// Names returns the names of the columns.
func Names(columns []Column) []string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = column.Name
	}
	return names
}

// Notice is something that the reader should know beside a result.
type Notice struct {
	// Code says what kind of notice it is, and never changes.
	Code string
	Text phrase.Phrase
}

// ServerNotice returns a warning or a message of the server's.
func ServerNotice(text string) Notice {
	return Notice{Code: "server", Text: phrase.New("%s", phrase.Quote(text))}
}

// Cell is a value as the engine's native client prints it, but for Binary, which is raw.
type Cell struct {
	Kind Kind
	Data []byte
}

// Kind says how to show a cell.
type Kind uint8

// The kinds of cell.
const (
	Null Kind = iota
	Text
	Number
	Binary
)

// ServerLimit is the time limit to set on the server, or 0 for none. It is a little
// later than ctx's deadline, so that our own cancellation normally comes first,
// and in whole seconds, so that it is the same from one statement to the next.
func ServerLimit(ctx context.Context) time.Duration {
	deadline, bounded := ctx.Deadline()
	if !bounded {
		return 0
	}
	return max(time.Until(deadline).Round(time.Second), 0) + time.Second
}
