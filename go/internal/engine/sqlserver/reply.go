package sqlserver

import (
	"context"
	"database/sql/driver"
	"errors"
	"io"

	"dsh-dbhub-live/internal/engine"

	"github.com/golang-sql/sqlexp"
	mssql "github.com/microsoft/go-mssqldb"

	"dsh-dbhub-live/internal/crash"
)

// reply is the server's answer to one batch, as a series of steps.
//
// The driver cuts the answer in two: rows come from Rowsq, and all else from a queue of
// messages. Its documented loop waits on the queue, which stays silent when the socket
// drops, and stalls if the queue fills inside a result set. So we wait on the rows,
// which report every failure, while a goroutine keeps the queue moving.
type reply struct {
	rows  *mssql.Rowsq
	steps <-chan step
}

// step is the start of a result set or the end of a statement, with the messages that led up to it.
type step struct {
	startsResult bool
	// count is the rows that the statement returned or changed, or -1.
	count   int64
	notices []string
	errors  []mssql.Error
}

// send starts a batch. When ctx ends the server is sent an attention, and the reply
// fails with context.Canceled. The caller must end ctx once it has read the reply.
func (c *conn) send(ctx context.Context, sql string, args []driver.NamedValue) (*reply, error) {
	prepared, err := c.session.PrepareContext(ctx, sql)
	if err != nil {
		return nil, err
	}
	queue := new(sqlexp.ReturnMessage)
	if err := c.session.CheckNamedValue(&driver.NamedValue{Value: queue}); !errors.Is(err, driver.ErrRemoveArgument) {
		return nil, engine.Cause("the driver took no message queue")
	}
	rows, err := prepared.(driver.StmtQueryContext).QueryContext(ctx, args)
	if err != nil {
		return nil, err
	}
	steps := make(chan step)
	go crash.Guard(func() { gather(ctx, queue, steps) })()
	// The rows are never closed: after a complete answer that may send a stray attention.
	return &reply{rows: rows.(*mssql.Rowsq), steps: steps}, nil
}

// gather groups the queue's messages into steps, until ctx ends.
func gather(ctx context.Context, queue *sqlexp.ReturnMessage, steps chan<- step) {
	defer close(steps)
	current := step{count: -1}
	for {
		message := queue.Message(ctx)
		if ctx.Err() != nil {
			return // from here on the driver drops messages
		}
		switch m := message.(type) {
		case sqlexp.MsgNotice:
			current.notices = append(current.notices, m.Message.String())
		case sqlexp.MsgRowsAffected:
			current.count = m.Count
		case sqlexp.MsgError:
			if answer, fromServer := errors.AsType[mssql.Error](m.Error); fromServer {
				current.errors = append(current.errors, answer)
			}
		case sqlexp.MsgNext, sqlexp.MsgNextResultSet:
			_, current.startsResult = m.(sqlexp.MsgNext)
			select {
			case steps <- current:
				current = step{count: -1}
			case <-ctx.Done():
				return
			}
		}
	}
}

// next waits for the next step. It returns io.EOF after the last.
func (r *reply) next() (step, error) {
	if err := r.rows.NextResultSet(); err != nil {
		return step{}, err
	}
	return r.reached()
}

// eachRow reads the result set that has started, and returns the step that ends it.
func (r *reply) eachRow(width int, visit func([]driver.Value)) (step, error) {
	values := make([]driver.Value, width)
	for {
		switch err := r.rows.Next(values); {
		case err == nil:
			visit(values)
		case isEnd(err):
			return r.reached()
		default:
			return step{}, err
		}
	}
}

// reached returns the step that the rows have just arrived at.
func (r *reply) reached() (step, error) {
	if arrived, live := <-r.steps; live {
		return arrived, nil
	}
	// Cancelled. Reading on sends the attention, unless the answer ends first.
	// The first io.EOF may end only a result set.
	for ends := 0; ends < 2; {
		if err := r.rows.Next(nil); isEnd(err) {
			ends++
		} else if err != nil {
			return step{}, err
		}
	}
	return step{}, context.Canceled
}

func isEnd(err error) bool {
	return err == io.EOF //nolint:errorlint // a dropped socket wraps io.EOF
}
