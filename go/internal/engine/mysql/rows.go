package mysql

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"dsh-dbhub-live/internal/engine"
)

// The protocol's types.
const (
	typeOldDecimal = 0
	typeTiny       = 1
	typeShort      = 2
	typeLong       = 3
	typeFloat      = 4
	typeDouble     = 5
	typeNull       = 6
	typeTimestamp  = 7
	typeLongLong   = 8
	typeInt24      = 9
	typeDate       = 10
	typeTime       = 11
	typeDateTime   = 12
	typeYear       = 13
	typeVarChar    = 15
	typeBit        = 16
	typeVector     = 242
	typeJSON       = 245
	typeDecimal    = 246
	typeTinyBlob   = 249
	typeMediumBlob = 250
	typeLongBlob   = 251
	typeBlob       = 252
	typeVarString  = 253
	typeString     = 254
	typeGeometry   = 255
)

var typeNames = [256]string{
	typeTiny: "tinyint", typeShort: "smallint", typeInt24: "mediumint", typeLong: "int", typeLongLong: "bigint",
	typeOldDecimal: "decimal", typeDecimal: "decimal", typeFloat: "float", typeDouble: "double", typeBit: "bit",
	typeDate: "date", typeTime: "time", typeDateTime: "datetime", typeTimestamp: "timestamp", typeYear: "year",
	typeString: "char", typeVarChar: "varchar", typeVarString: "varchar",
	typeTinyBlob: "text", typeBlob: "text", typeMediumBlob: "text", typeLongBlob: "text",
	typeJSON: "json", typeVector: "vector", typeGeometry: "geometry",
}

// column is what the server says of a result's column.
type column struct {
	engine.Column
	kind               engine.Kind
	sqlType            byte
	width, scale       int
	unsigned, zeroFill bool
	// isLent means that a FLOAT gets all its digits.
	isLent bool
	// text holds the last value that we had to print ourselves.
	text []byte
}

func readColumn(p packet) column {
	const binaryCharset, unsignedFlag, zeroFillFlag = 63, 0x20, 0x40
	_, schema, _, table := p.text(), p.text(), p.text(), p.text() // the others are the catalog and the table's alias
	c := column{Column: engine.Column{Name: string(p.text())}, kind: engine.Text}
	// A derived or temporary table has a name, but no schema.
	if original := p.text(); len(schema) > 0 && len(table) > 0 && len(original) > 0 {
		c.Origin = engine.Origin{Schema: string(schema), Table: string(table), Column: string(original)}
	}
	p.length()
	charset := p.integer(2)
	c.width, c.sqlType = int(p.integer(4)), byte(p.integer(1))
	flags := p.integer(2)
	c.scale, c.unsigned, c.zeroFill = int(p.integer(1)), flags&unsignedFlag != 0, flags&zeroFillFlag != 0
	c.Type = c.typeName(flags, charset == binaryCharset)

	switch c.sqlType {
	case typeTiny, typeShort, typeInt24, typeLong, typeLongLong, typeYear,
		typeFloat, typeDouble, typeDecimal, typeOldDecimal:
		c.kind = engine.Number
	case typeBit, typeGeometry, typeVector:
		c.kind = engine.Binary
	case typeDate, typeTime, typeDateTime, typeTimestamp, typeJSON:
	default:
		if charset == binaryCharset {
			c.kind = engine.Binary
		}
	}
	return c
}

// typeName says text or blob for each size of them, since the protocol has one type for all four.
func (c *column) typeName(flags uint64, isBinary bool) string {
	const enumFlag, setFlag = 0x100, 0x800
	switch name := typeNames[c.sqlType]; {
	case flags&enumFlag != 0:
		return "enum"
	case flags&setFlag != 0:
		return "set"
	case isBinary && name == "text":
		return "blob"
	case isBinary && strings.HasSuffix(name, "char"):
		return strings.Replace(name, "char", "binary", 1)
	case c.unsigned && (strings.HasSuffix(name, "int") || name == "decimal"):
		return name + " unsigned"
	default:
		return name
	}
}

// textRow reads a row of a statement without arguments, whose cells are the server's own text.
func textRow(p packet, columns []column, cells []engine.Cell) {
	for i := range cells {
		if len(p) > 0 && p[0] == nullCell {
			cells[i], p = engine.Cell{}, p[1:]
		} else {
			cells[i] = engine.Cell{Kind: columns[i].kind, Data: p.text()}
		}
	}
}

// binaryRow reads a row of a prepared statement, and prints its numbers and times as the server would.
func binaryRow(p packet, columns []column, cells []engine.Cell) {
	const skippedBits = 2
	p.bytes(1)
	nulls := p.bytes((len(cells) + skippedBits + 7) / 8)
	for i := range cells {
		if bit := i + skippedBits; nulls[bit/8]&(1<<(bit%8)) != 0 {
			cells[i] = engine.Cell{}
		} else {
			cells[i] = engine.Cell{Kind: columns[i].kind, Data: columns[i].value(&p)}
		}
	}
}

func (c *column) value(p *packet) []byte {
	switch c.sqlType {
	case typeTiny:
		c.text = c.integer(p, 1)
	case typeShort, typeYear:
		c.text = c.integer(p, 2)
	case typeInt24, typeLong:
		c.text = c.integer(p, 4)
	case typeLongLong:
		c.text = c.integer(p, 8)
	case typeFloat:
		const decimals = 5 // the server prints six digits of a FLOAT
		value := float64(math.Float32frombits(uint32(p.integer(4))))
		if c.isLent {
			return strconv.AppendFloat(c.text[:0], value, 'g', -1, 32)
		}
		c.text = c.float(value, decimals)
	case typeDouble:
		c.text = c.float(math.Float64frombits(p.integer(8)), -1)
	case typeDate, typeDateTime, typeTimestamp:
		return c.date(padded(p.text()))
	case typeTime:
		return c.duration(padded(p.text()))
	default:
		return p.text()
	}
	for c.zeroFill && len(c.text) < c.width {
		c.text = slices.Insert(c.text, 0, '0')
	}
	return c.text
}

func (c *column) integer(p *packet, size int) []byte {
	if c.unsigned {
		return strconv.AppendUint(c.text[:0], p.integer(size), 10)
	}
	unused := 64 - 8*size
	return strconv.AppendInt(c.text[:0], int64(p.integer(size))<<unused>>unused, 10)
}

// padded restores the zeros that the server leaves off the end of a date or a time.
func padded(fields []byte) packet { return append(slices.Clone(fields), make([]byte, 12)...) }

func (c *column) date(p packet) []byte {
	c.text = fmt.Appendf(c.text[:0], "%04d-%02d-%02d", p.integer(2), p.integer(1), p.integer(1))
	if c.sqlType != typeDate {
		c.text = c.appendClock(append(c.text, ' '), 0, p)
	}
	return c.text
}

func (c *column) duration(p packet) []byte {
	if c.text = c.text[:0]; p.integer(1) == 1 {
		c.text = append(c.text, '-')
	}
	days := p.integer(4)
	c.text = c.appendClock(c.text, days, p)
	return c.text
}

func (c *column) appendClock(out []byte, days uint64, p packet) []byte {
	const mostDigits = 6
	out = fmt.Appendf(out, "%02d:%02d:%02d", days*24+p.integer(1), p.integer(1), p.integer(1))
	microseconds, digits := p.integer(4), min(c.scale, mostDigits)
	if digits == 0 || c.scale > mostDigits && microseconds == 0 {
		return out
	}
	return append(out, fmt.Sprintf(".%06d", microseconds)[:1+digits]...)
}

// float follows the server: a declared scale is kept, and an exponent is used beyond 15 places.
func (c *column) float(value float64, decimals int) []byte {
	const notFixed = 31
	if c.scale < notFixed {
		shortest := strconv.AppendFloat(c.text[:0], value, 'f', -1, 64)
		_, fraction, _ := strings.Cut(string(shortest), ".")
		if padding := c.scale - len(fraction); padding >= 0 {
			if fraction == "" && padding > 0 {
				shortest = append(shortest, '.')
			}
			return append(shortest, strings.Repeat("0", padding)...)
		}
		return strconv.AppendFloat(c.text[:0], value, 'f', c.scale, 64)
	}
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'e', decimals, 64), 64)
	if size := math.Abs(value); size == 0 || size >= 1e-15 && (size < 1e15 || value != math.Trunc(value)) {
		return strconv.AppendFloat(c.text[:0], value, 'f', -1, 64)
	}
	return append(c.text[:0], strings.Replace(strconv.FormatFloat(value, 'e', -1, 64), "e+", "e", 1)...)
}
