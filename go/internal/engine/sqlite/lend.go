package sqlite

import (
	"context"
	"math"
	"strconv"

	lib "modernc.org/sqlite/lib"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/statement"
)

// Lend implements engine.Lender.
func (c *conn) Lend(*statement.Statement) { c.reader.isLending = true }

// Recoder implements engine.Lender.
func (c *conn) Recoder(context.Context, engine.Column, bool) (engine.Recode, error) { return nil, nil }

// fullFloat gives all the digits of a REAL, of which SQLite may print only 15. A whole one keeps its point.
func (c *compiled) fullFloat(column int32) engine.Cell {
	float := lib.Xsqlite3_column_double(c.tls, c.stmt, column)
	if float == math.Trunc(float) && math.Abs(float) < 1e15 {
		return engine.Cell{Kind: engine.Number, Data: strconv.AppendFloat(nil, float, 'f', 1, 64)}
	}
	return engine.Cell{Kind: engine.Number, Data: strconv.AppendFloat(nil, float, 'g', -1, 64)}
}
