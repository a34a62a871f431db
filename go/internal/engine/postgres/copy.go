package postgres

import (
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"dsh-dbhub-live/internal/engine"
)

// serverRejection is a coded error that remembers the server's answer.
type serverRejection struct {
	error
	answer pgproto3.ErrorResponse
}

func (s *serverRejection) Unwrap() error { return s.error }

// copyIn runs a COPY FROM STDIN in the open transaction, and tells the sink its count. The input is in COPY's format.
//
// It uses the simple protocol. In the extended one, how many answers follow an early failure is a matter of timing.
func (c *conn) copyIn(ctx context.Context, sql string, input io.Reader, sink engine.Sink) error {
	if err := c.run(ctx, limits(ctx)); err != nil {
		return err
	}
	cancelRequest := func(ctx context.Context) { _ = c.pg.CancelRequest(ctx) }
	defer engine.NewInterrupter(ctx, cancelRequest, func() { _ = c.pg.Conn().Close() }).Finish()
	c.pg.CustomData()[copySink] = sink
	defer delete(c.pg.CustomData(), copySink)

	tag, err := c.pg.CopyFrom(context.Background(), input, sql)
	if e, fromServer := errors.AsType[*pgconn.PgError](err); fromServer && !c.pg.IsClosed() {
		return rejection(&pgproto3.ErrorResponse{
			Code: e.Code, Message: e.Message, Detail: e.Detail, Hint: e.Hint, Where: e.Where, Routine: e.Routine,
			ColumnName: e.ColumnName,
		}, step{})
	} else if err != nil {
		c.hangUp()
		return engine.Lost(cmp.Or(errors.Unwrap(err), err))
	}
	sink.Done(tag.RowsAffected())
	return nil
}

// copySink is the key under which the driver holds the sink of a COPY that is under way.
const copySink = "sink"

// passNotice hears of every notice. Outside a COPY, the pipeline reads them itself.
func passNotice(pg *pgconn.PgConn, notice *pgconn.Notice) {
	if sink, isCopying := pg.CustomData()[copySink].(engine.Sink); isCopying {
		sink.Notice(engine.ServerNotice(notice.Severity + ": " + notice.Message))
	}
}
