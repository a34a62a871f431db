package postgres

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"dsh-dbhub-live/internal/engine"
)

const idle = 'I'

// step is one statement of a pipeline.
type step struct {
	sql  string
	args []any
	// sink is nil for a statement of our own.
	sink    engine.Sink
	maxRows int
	// interruptible lets the statement be cancelled once the sink is full.
	interruptible bool
	// failure, if set, is returned in place of the server's error.
	failure error
	// isKept lets the session prepare a statement of ours, under name.
	isKept bool
	name   string
}

// pipeline runs groups of steps in one round trip, and returns the failure of the main one. A failure skips the rest of
// its group.
func (c *conn) pipeline(ctx context.Context, before, main []step, after ...[]step) error {
	if c.pg.IsClosed() {
		return engine.Lost(pgconn.ErrConnClosed)
	}
	cancelRequest := func(ctx context.Context) { _ = c.pg.CancelRequest(ctx) }
	interrupter := engine.NewInterrupter(ctx, cancelRequest, func() { _ = c.pg.Conn().Close() })
	defer interrupter.Finish()

	frontend := c.pg.Frontend()
	for _, steps := range append([][]step{before, main}, after...) {
		if len(steps) == 0 {
			continue
		}
		for i, s := range steps {
			types, values := encode(s.args)
			name, isPrepared := c.kept.name(s)
			if steps[i].name = name; !isPrepared {
				frontend.SendParse(&pgproto3.Parse{Name: name, Query: s.sql, ParameterOIDs: types})
			}
			frontend.SendBind(&pgproto3.Bind{
				PreparedStatement: name, Parameters: values, ParameterFormatCodes: formats(s.args),
			})
			if s.sink != nil {
				frontend.SendDescribe(&pgproto3.Describe{ObjectType: 'P'})
			}
			frontend.SendExecute(&pgproto3.Execute{MaxRows: uint32(s.maxRows)})
		}
		frontend.SendSync(&pgproto3.Sync{})
	}
	if err := frontend.Flush(); err != nil {
		c.hangUp()
		return engine.Lost(err)
	}

	_ = c.receive(before, interrupter)
	err := c.receive(main, interrupter)
	for _, steps := range after {
		_ = c.receive(steps, interrupter)
	}
	return err
}

// receive reads the answers to one group.
func (c *conn) receive(steps []step, interrupter *engine.Interrupter) (failure error) {
	if len(steps) == 0 {
		return nil
	}
	var cells []engine.Cell
	var kinds []engine.Kind
	var lineEnd []byte // of a COPY as text
	full := false
	offer := func(s step) {
		if full = full || !s.sink.Row(cells); full && s.interruptible {
			interrupter.InterruptSoon()
		}
	}
	for {
		// The interrupter ends this read by closing the socket, so it needs no context.
		message, err := c.pg.ReceiveMessage(context.Background())
		if err != nil {
			c.hangUp()
			return engine.Lost(cmp.Or(errors.Unwrap(err), err))
		}
		var s step
		if len(steps) > 0 {
			s = steps[0]
		}
		switch m := message.(type) {
		case *pgproto3.ReadyForQuery:
			return failure
		case *pgproto3.ErrorResponse:
			if s.name != "" && m.Code == "26000" { // a routine has dropped it
				c.hangUp()
				return engine.Lost(engine.Cause("%s", m.Message))
			}
			if failure = rejection(m, s); full && s.interruptible {
				// Either our own cancel request, or trouble in rows that nobody asked for.
				failure = nil
				s.sink.Done(-1)
			}
			steps = nil
		case *pgproto3.CommandComplete, *pgproto3.PortalSuspended, *pgproto3.EmptyQueryResponse:
			if c.kept.note(s); s.sink != nil {
				s.sink.Done(affected(m, cells != nil))
			}
			steps = steps[min(1, len(steps)):]
		case *pgproto3.CopyInResponse:
			c.pg.Frontend().Send(&pgproto3.CopyFail{Message: "there is no input to copy from; use INSERT"})
			c.pg.Frontend().SendSync(&pgproto3.Sync{})
			_ = c.pg.Frontend().Flush()
		}
		if s.sink == nil {
			continue
		}
		switch m := message.(type) {
		case *pgproto3.NoticeResponse:
			s.sink.Notice(engine.ServerNotice(m.Severity + ": " + m.Message))
		case *pgproto3.RowDescription:
			kinds, cells = describe(m.Fields, s.sink), make([]engine.Cell, len(m.Fields))
		case *pgproto3.DataRow:
			for i, value := range m.Values[:min(len(m.Values), len(cells))] {
				if cells[i] = (engine.Cell{}); value != nil {
					cells[i] = engine.Cell{Kind: kinds[i], Data: value}
				}
			}
			offer(s)
		case *pgproto3.CopyOutResponse:
			if s.sink.Columns(engine.Named("line")); m.OverallFormat == 0 {
				lineEnd = []byte("\n")
			}
		case *pgproto3.CopyData:
			cells = []engine.Cell{{Kind: engine.Text, Data: bytes.TrimSuffix(m.Data, lineEnd)}}
			offer(s)
		}
	}
}

func describe(fields []pgproto3.FieldDescription, sink engine.Sink) []engine.Kind {
	columns, kinds := make([]engine.Column, len(fields)), make([]engine.Kind, len(fields))
	for i, field := range fields {
		columns[i] = engine.Column{
			Name: string(field.Name), Type: typeName(field.DataTypeOID),
			TableOID: field.TableOID, ColumnNumber: int16(field.TableAttributeNumber),
		}
		kinds[i] = engine.Text
		switch field.DataTypeOID {
		case oidInt2, oidInt4, oidInt8, oidOID, oidFloat4, oidFloat8, oidNumeric:
			kinds[i] = engine.Number
		}
	}
	sink.Columns(columns)
	return kinds
}

// affected reads the count in a command's tag. CREATE TABLE AS has the tag of a SELECT, but returns no rows.
func affected(message pgproto3.BackendMessage, returnedRows bool) int64 {
	if complete, ok := message.(*pgproto3.CommandComplete); ok {
		tag := pgconn.NewCommandTag(string(complete.CommandTag))
		verb, _, _ := strings.Cut(tag.String(), " ")
		changesRows := slices.Contains([]string{"INSERT", "UPDATE", "DELETE", "MERGE"}, verb)
		if changesRows || !returnedRows && (verb == "SELECT" || verb == "COPY") {
			return tag.RowsAffected()
		}
	}
	return -1
}
