package sqlserver

import (
	"bytes"
	"fmt"

	"dsh-dbhub-live/internal/engine"
)

var columnTypes = engine.Types{Read: readColumnType, Spell: spellColumnType}

func readColumnType(declared, base string) engine.Type {
	length, scale := engine.Sizes(declared, 0, 0)
	switch base {
	case "bit":
		return engine.Type{Class: engine.BooleanClass}
	case "tinyint":
		return engine.Integer(8, true)
	case "smallint":
		return engine.Integer(16, false)
	case "int":
		return engine.Integer(32, false)
	case "bigint":
		return engine.Integer(64, false)
	case "decimal", "numeric":
		return engine.Type{Class: engine.DecimalClass, Digits: length, Scale: scale}
	case "money", "smallmoney":
		return engine.Type{Class: engine.DecimalClass, Digits: 19, Scale: 4}
	case "real":
		return engine.Type{Class: engine.FloatClass, Length: 32, Scale: engine.AnyScale}
	case "float":
		return engine.Type{Class: engine.FloatClass, Length: 64, Scale: engine.AnyScale}
	case "char", "varchar", "nchar", "nvarchar", "text", "ntext":
		return engine.Type{Class: engine.TextClass, Length: length}
	case "binary", "varbinary", "image", "geometry", "geography", "hierarchyid":
		return engine.Type{Class: engine.BinaryClass, Length: length, IsPadded: base == "binary"}
	case "uniqueidentifier":
		// The server would cut off whatever follows.
		return engine.Type{Keeps: func(value []byte) bool { return len(bytes.Trim(value, "{}")) == 36 }}
	case "date":
		return engine.Type{Class: engine.DateClass}
	case "time":
		return engine.Type{Class: engine.TimeClass, Scale: length}
	case "datetime2":
		return engine.Type{Class: engine.TimestampClass, Scale: length}
	case "datetimeoffset":
		return engine.Type{Class: engine.TimestampClass, Scale: length, HasZone: true}
	case "datetime":
		return engine.Type{Class: engine.TimestampClass, Scale: 3, Keeps: isOnATick}
	case "smalldatetime":
		return engine.Type{Class: engine.TimestampClass, Keeps: func(value []byte) bool {
			return bytes.HasSuffix(value, []byte(":00"))
		}}
	}
	return engine.Type{}
}

// isOnATick reports whether a datetime, which counts in 300ths of a second, has these milliseconds.
func isOnATick(value []byte) bool {
	_, fraction, _ := bytes.Cut(value, []byte("."))
	return len(fraction) < 3 || bytes.IndexByte([]byte("037"), fraction[2]) >= 0
}

func spellColumnType(t engine.Type) string {
	switch t.Class {
	case engine.BooleanClass:
		return "bit"
	case engine.IntegerClass:
		return "bigint"
	case engine.DecimalClass:
		return fmt.Sprintf("decimal(%d,%d)", t.Digits, t.Scale)
	case engine.FloatClass:
		return "float"
	case engine.DateClass:
		return "date"
	case engine.TimeClass:
		return "time"
	case engine.TimestampClass:
		if t.HasZone {
			return "datetimeoffset"
		}
		return "datetime2"
	}
	return "nvarchar(max)"
}
