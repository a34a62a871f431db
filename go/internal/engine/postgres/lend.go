package postgres

import (
	"bytes"
	"context"
	"encoding/hex"
	"slices"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/statement"
)

// Lend implements engine.Lender. These are the defaults of today's servers. How a date is read stays as it is.
func (c *conn) Lend(*statement.Statement) {
	for _, s := range []setting{
		{"DateStyle", "ISO"}, {"IntervalStyle", "postgres"}, {"extra_float_digits", "3"}, {"bytea_output", "hex"},
	} {
		if !slices.Contains(c.settings, s) {
			c.settings = append(c.settings, s)
		}
	}
}

// Recoder implements engine.Lender.
func (c *conn) Recoder(_ context.Context, column engine.Column, _ bool) (engine.Recode, error) {
	switch column.Type {
	case "boolean":
		return recodeBoolean, nil
	case "bytea":
		return recodeBytes, nil
	}
	return nil, nil
}

func recodeBoolean(value engine.Cell) (engine.Cell, error) {
	digit := byte('0')
	if string(value.Data) == "t" {
		digit = '1'
	}
	return engine.Cell{Kind: engine.Number, Data: append(value.Data[:0], digit)}, nil
}

func recodeBytes(value engine.Cell) (engine.Cell, error) {
	digits, isHex := bytes.CutPrefix(value.Data, []byte(`\x`))
	raw, err := hex.AppendDecode(value.Data[:0], digits)
	if err != nil || !isHex {
		return value, fault.New(fault.InvalidInput, "the bytes are not in hex. Leave bytea_output as it is.")
	}
	return engine.Cell{Kind: engine.Binary, Data: raw}, nil
}
