package mysql

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"

	"dsh-dbhub-live/internal/engine"
)

// Shown implements engine.Restorer. A literal lacks its column's width and scale, so what those decide is done here.
func (c *conn) Shown(field engine.Field, value engine.Cell, bind engine.Bind) string {
	text := func(printed string) string { return encoded("utf8mb4", []byte(printed), bind) }
	width, scale := sizesOf(field)
	data := string(value.Data)
	switch family := familyOf(field); {
	case value.Kind == engine.Null:
		return "NULL"
	case family == member:
		_, name, _ := bytes.Cut(value.Data, []byte(" "))
		return text(string(name))
	case family == number && (strings.Contains(field.Type, "zerofill") || data == "0000"):
		return text(data)
	case family == number && baseType(field) == "bigint":
		return "CAST(" + numeral(value.Data) + " AS DECIMAL(20))"
	case family == floating && scale >= 0:
		wide, _ := strconv.ParseFloat(data, 64)
		return strconv.FormatFloat(wide, 'f', scale, 64)
	case baseType(field) == "float":
		wide, _ := strconv.ParseFloat(data, 64)
		return double(strconv.FormatFloat(wide, 'g', 6, 64))
	case family == bitField:
		bits, _ := strconv.ParseUint(data, 10, 64)
		return encoded("binary", binary.BigEndian.AppendUint64(nil, bits)[8-(min(max(width, 1), 64)+7)/8:], bind)
	case family == instant && isZeroDate(value) && width > 0:
		return text("0000-00-00 00:00:00." + strings.Repeat("0", min(width, 6)))
	}
	return c.Literal(field, value, bind)
}

// sizesOf reads the numbers in a type such as float(7,2). One that it lacks is -1.
func sizesOf(field engine.Field) (width, scale int) {
	width, scale = -1, -1
	_, sizes, _ := strings.Cut(field.Type, "(")
	_, _ = fmt.Sscanf(sizes, "%d,%d", &width, &scale)
	return width, scale
}
