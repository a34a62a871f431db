package postgres

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"dsh-dbhub-live/internal/engine"
)

var columnTypes = engine.Types{Read: readColumnType, Spell: spellColumnType}

func readColumnType(declared, base string) engine.Type {
	t := readLimits(declared, base)
	// In an array of documents, a nested array could be a document or a dimension.
	if strings.HasSuffix(base, "[]") && !strings.HasPrefix(base, "json") {
		t.Respell = spellArray
	}
	return t
}

func readLimits(declared, base string) engine.Type {
	const microseconds, longestName = 6, 63
	// A domain's sizes are in its base type.
	if before, rest, hasSizes := strings.Cut(base, "("); hasSizes {
		_, after, _ := strings.Cut(rest, ")")
		declared, base = base, before+after
	}
	length, scale := engine.Sizes(declared, 0, 0)
	fraction, _ := engine.Sizes(declared, microseconds, 0)
	hasZone := strings.HasSuffix(base, " with time zone")
	switch base {
	case "smallint":
		return engine.Integer(16, false)
	case "integer":
		return engine.Integer(32, false)
	case "bigint":
		return engine.Integer(64, false)
	case "numeric":
		if length == 0 {
			scale = engine.AnyScale
		}
		return engine.Type{Class: engine.DecimalClass, Digits: length, Scale: scale, HasNaN: true, HasInfinity: true}
	case "real":
		return engine.Type{Class: engine.FloatClass, Length: 32, Scale: engine.AnyScale, HasNaN: true, HasInfinity: true}
	case "double precision":
		return engine.Type{Class: engine.FloatClass, Length: 64, Scale: engine.AnyScale, HasNaN: true, HasInfinity: true}
	case "boolean":
		return engine.Type{Class: engine.BooleanClass}
	case "text", "character varying", "character", "bpchar":
		return engine.Type{Class: engine.TextClass, Length: length, Keeps: hasNoZeroByte}
	case "name":
		return engine.Type{Class: engine.TextClass, Keeps: func(value []byte) bool { return len(value) <= longestName }}
	case `"char"`:
		return engine.Type{Class: engine.TextClass, Keeps: func(value []byte) bool {
			return len(value) <= 1 || len(value) == len(`\377`) && value[0] == '\\'
		}}
	case "json", "jsonb":
		return engine.Type{Class: engine.JSONClass}
	case "bytea":
		return engine.Type{Class: engine.BinaryClass}
	case "date":
		return engine.Type{Class: engine.DateClass, HasInfinity: true}
	case "time without time zone", "time with time zone":
		return engine.Type{Class: engine.TimeClass, Scale: fraction, HasZone: hasZone}
	case "timestamp without time zone", "timestamp with time zone":
		return engine.Type{Class: engine.TimestampClass, Scale: fraction, HasZone: hasZone, HasInfinity: true}
	case "money":
		return engine.Type{Keeps: isPlainMoney}
	case "date[]", "timestamp without time zone[]", "timestamp with time zone[]", "daterange", "tsrange", "tstzrange":
		return engine.Type{Keeps: func(value []byte) bool {
			return longestFraction(value) <= fraction && !yearLast().Match(value)
		}}
	case "interval", "time without time zone[]":
		return engine.Type{Keeps: func(value []byte) bool { return longestFraction(value) <= fraction }}
	case "numeric[]":
		return engine.Type{Keeps: func(value []byte) bool { return length == 0 || longestFraction(value) <= scale }}
	}
	return engine.Type{}
}

// yearLast finds a date such as 01/02/2024 in an array or a range, which the server would read in its own order.
var yearLast = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[{\[(,"]\s*\d\d?[-/.]\d\d?[-/.]\d`) })

func hasNoZeroByte(value []byte) bool { return bytes.IndexByte(value, 0) < 0 }

// isPlainMoney refuses what the server would round, and 12,5, in which it would skip the comma.
func isPlainMoney(value []byte) bool {
	const cents, group = 2, 3
	comma := bytes.LastIndexByte(value, ',')
	return longestFraction(value) <= cents && (comma < 0 || len(leadingDigits(value[comma+1:])) == group)
}

// longestFraction counts the digits that matter after any of a value's points.
func longestFraction(value []byte) (most int) {
	for _, after := range bytes.Split(value, []byte("."))[1:] {
		most = max(most, len(bytes.TrimRight(leadingDigits(after), "0")))
	}
	return most
}

func leadingDigits(text []byte) []byte {
	return text[:len(text)-len(bytes.TrimLeft(text, "0123456789"))]
}

func spellColumnType(t engine.Type) string {
	switch t.Class {
	case engine.BooleanClass:
		return "boolean"
	case engine.IntegerClass:
		return "bigint"
	case engine.DecimalClass:
		return fmt.Sprintf("numeric(%d,%d)", t.Digits, t.Scale)
	case engine.FloatClass:
		return "double precision"
	case engine.DateClass:
		return "date"
	case engine.TimeClass:
		return "time"
	case engine.TimestampClass:
		if t.HasZone {
			return "timestamptz"
		}
		return "timestamp"
	case engine.JSONClass:
		return "jsonb"
	}
	return "text"
}
