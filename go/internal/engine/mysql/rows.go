package mysql

import (
	"context"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"io"
	"math"
	"strconv"
	"strings"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
)

// The functions here take no context: the driver would answer its end by closing
// the socket, and the brake does better.

type resultSets interface {
	driver.RowsNextResultSet
	driver.RowsColumnTypeDatabaseTypeName
	driver.RowsColumnTypePrecisionScale
}

func (c *conn) exec(sql string) error {
	_, err := c.count(sql, nil)
	return err
}

// count runs a statement and returns the rows that it affected.
func (c *conn) count(sql string, args []any) (int64, error) {
	var result driver.Result
	var err error
	if len(args) == 0 {
		result, err = c.ExecContext(context.Background(), sql, nil)
	} else {
		var prepared driver.Stmt
		if prepared, err = c.prepare(sql, args); err != nil {
			return 0, err
		}
		defer prepared.Close()
		result, err = prepared.(driver.StmtExecContext).ExecContext(context.Background(), encode(args))
	}
	if err != nil {
		return 0, rejection(err)
	}
	return result.RowsAffected()
}

// query passes every result set to the sink. With a brake, it stops the statement once the sink is full.
func (c *conn) query(sql string, args []any, sink engine.Sink, brake *engine.Brake) error {
	var rows driver.Rows
	var err error
	if len(args) == 0 {
		rows, err = c.QueryContext(context.Background(), sql, nil)
	} else {
		var prepared driver.Stmt
		if prepared, err = c.prepare(sql, args); err != nil {
			return err
		}
		defer prepared.Close()
		rows, err = prepared.(driver.StmtQueryContext).QueryContext(context.Background(), encode(args))
	}
	if err != nil {
		return rejection(err)
	}
	defer rows.Close()
	for sets := rows.(resultSets); err == nil; {
		if err = stream(sets, sink, brake); err == nil {
			sink.Done(-1)
			err = sets.NextResultSet()
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return rejection(err)
}

func (c *conn) prepare(sql string, args []any) (driver.Stmt, error) {
	prepared, err := c.Prepare(sql)
	if err != nil {
		return nil, rejection(err)
	}
	if prepared.NumInput() != len(args) {
		_ = prepared.Close()
		return nil, engine.Rejected(fault.ExecutionError, "the server counts the statement's placeholders differently")
	}
	return prepared, nil
}

func stream(rows resultSets, sink engine.Sink, brake *engine.Brake) error {
	names := rows.Columns()
	if len(names) == 0 {
		return nil
	}
	sink.Columns(names)
	columns := make([]column, len(names))
	for i := range columns {
		_, scale, _ := rows.ColumnTypePrecisionScale(i)
		columns[i] = column{kind: kindOf(rows.ColumnTypeDatabaseTypeName(i)), scale: scale}
	}
	values, cells := make([]driver.Value, len(names)), make([]engine.Cell, len(names))
	for full := false; ; {
		switch err := rows.Next(values); {
		case errors.Is(err, io.EOF), err != nil && full && brake != nil:
			return nil
		case err != nil:
			return err
		case full:
			continue
		}
		for i, value := range values {
			cells[i] = columns[i].cell(value)
		}
		if full = !sink.Row(cells); full && brake != nil {
			brake.Enough()
		}
	}
}

// column turns the driver's values back into the server's text.
type column struct {
	kind   engine.Kind
	scale  int64
	buffer []byte
}

func (c *column) cell(value driver.Value) engine.Cell {
	switch v := value.(type) {
	case []byte:
		return engine.Cell{Kind: c.kind, Data: v}
	case int64:
		c.buffer = strconv.AppendInt(c.buffer[:0], v, 10)
	case float32:
		c.buffer = c.appendFloat(float64(v), 5) // the server prints six digits of a FLOAT
	case float64:
		c.buffer = c.appendFloat(v, -1)
	default:
		return engine.Cell{}
	}
	return engine.Cell{Kind: engine.Number, Data: c.buffer}
}

func kindOf(typeName string) engine.Kind {
	switch typeName {
	case "DECIMAL", "UNSIGNED BIGINT":
		return engine.Number
	case "BINARY", "VARBINARY", "TINYBLOB", "BLOB", "MEDIUMBLOB", "LONGBLOB", "BIT", "GEOMETRY", "VECTOR":
		return engine.Binary
	}
	return engine.Text
}

// appendFloat follows the server: a declared scale is kept, and an exponent is used beyond 15 places.
func (c *column) appendFloat(value float64, decimals int) []byte {
	const notFixed = 31
	if c.scale < notFixed {
		shortest := strconv.AppendFloat(c.buffer[:0], value, 'f', -1, 64)
		_, fraction, _ := strings.Cut(string(shortest), ".")
		if padding := int(c.scale) - len(fraction); padding >= 0 {
			if fraction == "" && padding > 0 {
				shortest = append(shortest, '.')
			}
			return append(shortest, strings.Repeat("0", padding)...)
		}
		return strconv.AppendFloat(c.buffer[:0], value, 'f', int(c.scale), 64)
	}
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'e', decimals, 64), 64)
	if size := math.Abs(value); size == 0 || size >= 1e-15 && (size < 1e15 || value != math.Trunc(value)) {
		return strconv.AppendFloat(c.buffer[:0], value, 'f', -1, 64)
	}
	return append(c.buffer[:0], strings.Replace(strconv.FormatFloat(value, 'e', -1, 64), "e+", "e", 1)...)
}

func encode(args []any) []driver.NamedValue {
	values := make([]driver.NamedValue, len(args))
	for i, arg := range args {
		if number, ok := arg.(json.Number); ok {
			arg = string(number) // a decimal stays exact as text
			if signed, err := number.Int64(); err == nil {
				arg = signed
			} else if unsigned, err := strconv.ParseUint(string(number), 10, 64); err == nil {
				arg = unsigned
			}
		}
		values[i] = driver.NamedValue{Ordinal: i + 1, Value: arg}
	}
	return values
}
