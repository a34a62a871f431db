package postgres

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
)

const idle = 'I'

// Type OIDs.
const (
	oidUnknown = 0
	oidBool    = 16
	oidInt8    = 20
	oidInt2    = 21
	oidInt4    = 23
	oidOID     = 26
	oidFloat4  = 700
	oidFloat8  = 701
	oidNumeric = 1700
)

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
}

// pipeline runs groups of steps in one round trip. A failure skips the rest of its group.
func (c *conn) pipeline(ctx context.Context, groups ...[]step) error {
	if c.pg.IsClosed() {
		return engine.Lost(pgconn.ErrConnClosed)
	}
	brake := engine.Arm(ctx, func(ctx context.Context) { _ = c.pg.CancelRequest(ctx) }, func() { _ = c.pg.Conn().Close() })
	defer brake.Release()

	frontend := c.pg.Frontend()
	for _, steps := range groups {
		for _, s := range steps {
			types, values := encode(s.args)
			frontend.SendParse(&pgproto3.Parse{Query: s.sql, ParameterOIDs: types})
			frontend.SendBind(&pgproto3.Bind{Parameters: values})
			if s.sink != nil {
				frontend.SendDescribe(&pgproto3.Describe{ObjectType: 'P'})
			}
			frontend.SendExecute(&pgproto3.Execute{MaxRows: uint32(s.maxRows)})
		}
		frontend.SendSync(&pgproto3.Sync{})
	}
	if err := frontend.Flush(); err != nil {
		c.Close()
		return engine.Lost(err)
	}

	err := c.receive(groups[0], brake)
	// Later groups only clean up.
	for _, steps := range groups[1:] {
		_ = c.receive(steps, brake)
	}
	return err
}

// receive reads the answers to one group.
func (c *conn) receive(steps []step, brake *engine.Brake) (failure error) {
	var cells []engine.Cell
	var kinds []engine.Kind
	full := false
	offer := func(s step) {
		if full = full || !s.sink.Row(cells); full && s.interruptible {
			brake.Enough()
		}
	}
	for {
		// The brake ends this read by closing the socket, so it needs no context.
		message, err := c.pg.ReceiveMessage(context.Background())
		if err != nil {
			c.Close()
			return engine.Lost(errors.Unwrap(err))
		}
		var s step
		if len(steps) > 0 {
			s = steps[0]
		}
		switch m := message.(type) {
		case *pgproto3.ReadyForQuery:
			return failure
		case *pgproto3.ErrorResponse:
			if failure = rejection(m, s); full && s.interruptible {
				// Either our own cancel request, or trouble in rows that nobody asked for.
				failure = nil
				s.sink.Done(-1)
			}
			steps = nil
		case *pgproto3.CommandComplete, *pgproto3.PortalSuspended, *pgproto3.EmptyQueryResponse:
			if s.sink != nil {
				s.sink.Done(affected(m))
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
			s.sink.Notice(m.Severity + ": " + m.Message)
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
			s.sink.Columns([]string{"line"})
		case *pgproto3.CopyData:
			cells = []engine.Cell{{Kind: engine.Text, Data: m.Data}}
			offer(s)
		}
	}
}

func describe(fields []pgproto3.FieldDescription, sink engine.Sink) []engine.Kind {
	names, kinds := make([]string, len(fields)), make([]engine.Kind, len(fields))
	for i, field := range fields {
		names[i], kinds[i] = string(field.Name), engine.Text
		switch field.DataTypeOID {
		case oidInt2, oidInt4, oidInt8, oidOID, oidFloat4, oidFloat8, oidNumeric:
			kinds[i] = engine.Number
		}
	}
	sink.Columns(names)
	return kinds
}

func affected(message pgproto3.BackendMessage) int64 {
	if complete, ok := message.(*pgproto3.CommandComplete); ok {
		tag := pgconn.NewCommandTag(string(complete.CommandTag))
		if tag.Insert() || tag.Update() || tag.Delete() || strings.HasPrefix(tag.String(), "MERGE") {
			return tag.RowsAffected()
		}
	}
	return -1
}

func rejection(m *pgproto3.ErrorResponse, s step) error {
	if s.failure != nil {
		return s.failure
	}
	code := fault.ExecutionError
	switch {
	case m.Code == "25006":
		code = fault.ReadOnlyViolation
	case m.Code == "57014" && m.Routine == "ProcessInterrupts":
		code = fault.Timeout
	}
	text := fmt.Sprintf("%s (SQLSTATE %s)", m.Message, m.Code)
	for _, more := range []string{m.Detail, m.Hint} {
		if more != "" {
			text = strings.TrimSuffix(text, ".") + ". " + more
		}
	}
	return engine.Rejected(code, text)
}

// encode types each value as the same literal would be typed, so a string takes the type that its place needs.
func encode(args []any) (types []uint32, values [][]byte) {
	types, values = make([]uint32, len(args)), make([][]byte, len(args))
	for i, arg := range args {
		switch v := arg.(type) {
		case string:
			types[i], values[i] = oidUnknown, append([]byte{}, v...)
		case bool:
			types[i], values[i] = oidBool, strconv.AppendBool(nil, v)
		case json.Number:
			types[i], values[i] = oidNumeric, []byte(v)
			if _, err := strconv.ParseInt(string(v), 10, 32); err == nil {
				types[i] = oidInt4
			} else if _, err := v.Int64(); err == nil {
				types[i] = oidInt8
			}
		}
	}
	return types, values
}
