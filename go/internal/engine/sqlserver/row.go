package sqlserver

import (
	"database/sql/driver"
	"math"
	"strconv"
	"strings"
	"time"

	mssql "github.com/microsoft/go-mssqldb"
	"github.com/shopspring/decimal"

	"dsh-dbhub-live/internal/engine"
)

// row turns the driver's values back into the server's text, reusing its memory.
type row struct {
	columns []column
	current []engine.Cell
}

type column struct {
	typeName string
	// layout formats the column's dates and times. It is empty for sql_variant.
	layout string
	buffer []byte
}

func newRow(rows *mssql.Rowsq, width int) row {
	columns := make([]column, width)
	for i := range columns {
		typeName := rows.ColumnTypeDatabaseTypeName(i)
		_, scale, _ := rows.ColumnTypePrecisionScale(i)
		columns[i] = column{typeName: typeName, layout: timeLayout(typeName, int(scale))}
	}
	return row{columns: columns, current: make([]engine.Cell, width)}
}

func (r row) cells(values []driver.Value) []engine.Cell {
	for i, value := range values {
		r.current[i] = r.columns[i].cell(value)
	}
	return r.current
}

func (c *column) cell(value driver.Value) engine.Cell {
	kind, text := engine.Number, c.buffer[:0]
	switch v := value.(type) {
	case []byte:
		return c.bytesCell(v)
	case string:
		kind, text = engine.Text, append(text, v...)
	case time.Time:
		kind, text = engine.Text, v.AppendFormat(text, c.layoutFor(v))
	case int64:
		text = strconv.AppendInt(text, v, 10)
	case float64:
		text = c.appendFloat(text, v)
	case bool:
		if text = append(text, '0'); v {
			text[0] = '1'
		}
	default:
		return engine.Cell{}
	}
	c.buffer = text
	return engine.Cell{Kind: kind, Data: text}
}

// bytesCell sorts out what the driver gives as bytes: the text of exact numbers, GUIDs, and true binary.
func (c *column) bytesCell(data []byte) engine.Cell {
	switch c.typeName {
	case "DECIMAL", "MONEY", "SMALLMONEY":
		return engine.Cell{Kind: engine.Number, Data: data}
	case "UNIQUEIDENTIFIER":
		var id mssql.UniqueIdentifier
		if id.Scan(data) == nil {
			return engine.Cell{Kind: engine.Text, Data: []byte(id.String())}
		}
	case "SQL_VARIANT":
		// The driver drops a variant's base type, so its bytes are all there is to go by.
		if isDecimalText(string(data)) {
			return engine.Cell{Kind: engine.Number, Data: data}
		}
	}
	return engine.Cell{Kind: engine.Binary, Data: data}
}

func isDecimalText(text string) bool {
	if strings.ContainsAny(text, "eE") {
		return false
	}
	number, err := decimal.NewFromString(text)
	return err == nil && number.StringFixed(-number.Exponent()) == text
}

// appendFloat writes the fewest digits that identify the value in the column's own width.
func (c *column) appendFloat(text []byte, value float64) []byte {
	bits, format := 64, byte('f')
	if c.typeName == "REAL" {
		bits = 32
	}
	if size := math.Abs(value); size != 0 && (size < 1e-5 || size >= 1e15) {
		format = 'E'
	}
	return strconv.AppendFloat(text, value, format, -1, bits)
}

const offsetLayout = " -07:00"

func timeLayout(typeName string, scale int) string {
	fraction := ""
	if scale > 0 {
		fraction = "." + strings.Repeat("0", scale)
	}
	switch typeName {
	case "DATE":
		return time.DateOnly
	case "TIME":
		return time.TimeOnly + fraction
	case "DATETIME":
		return time.DateTime + ".000"
	case "SMALLDATETIME", "DATETIME2":
		return time.DateTime + fraction
	case "DATETIMEOFFSET":
		return time.DateTime + fraction + offsetLayout
	}
	return ""
}

// layoutFor falls back on what a variant's value shows: the driver gives a zone
// only to a datetimeoffset, and puts a time on the first day of year 1.
func (c *column) layoutFor(value time.Time) string {
	const fraction = ".9999999"
	switch {
	case c.layout != "":
		return c.layout
	case value.Location() != time.UTC:
		return time.DateTime + fraction + offsetLayout
	case value.Year() == 1 && value.YearDay() == 1:
		return time.TimeOnly + fraction
	}
	return time.DateTime + fraction
}
