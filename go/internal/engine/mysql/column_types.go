package mysql

import (
	"fmt"
	"regexp"
	"strings"

	"dsh-dbhub-live/internal/engine"
)

var columnTypes = engine.Types{Read: readColumnType, Spell: spellColumnType}

func readColumnType(declared, base string) engine.Type {
	isUnsigned := strings.Contains(declared, "unsigned")
	length, scale := engine.Sizes(declared, 0, engine.AnyScale)
	switch base {
	case "tinyint":
		t := engine.Integer(8, isUnsigned)
		if length == 1 {
			t.Class = engine.BooleanClass
		}
		return t
	case "smallint":
		return engine.Integer(16, isUnsigned)
	case "mediumint":
		return engine.Integer(24, isUnsigned)
	case "int":
		return engine.Integer(32, isUnsigned)
	case "bigint":
		return engine.Integer(64, isUnsigned)
	case "year":
		// The server would add a century to two digits.
		return engine.Type{Keeps: regexp.MustCompile(`^\d{4}$`).Match}
	case "decimal":
		return engine.Type{Class: engine.DecimalClass, Digits: length, Scale: scale}
	case "float":
		return engine.Type{Class: engine.FloatClass, Length: 32, Scale: scale}
	case "double":
		return engine.Type{Class: engine.FloatClass, Length: 64, Scale: scale}
	case "bit":
		return engine.Type{Class: engine.BitsClass, Length: length}
	case "char", "varchar", "tinytext", "text", "mediumtext", "longtext":
		return engine.Type{Class: engine.TextClass, Length: length}
	case "enum", "set":
		return engine.Type{Class: engine.TextClass, Keeps: listed(declared, base == "set")}
	case "json":
		return engine.Type{Class: engine.JSONClass}
	case "binary", "varbinary":
		return engine.Type{Class: engine.BinaryClass, Length: length, IsPadded: base == "binary"}
	case "tinyblob", "blob", "mediumblob", "longblob", "vector", "geometry", "point", "linestring", "polygon",
		"multipoint", "multilinestring", "multipolygon", "geometrycollection", "geomcollection":
		return engine.Type{Class: engine.BinaryClass}
	case "date":
		return engine.Type{Class: engine.DateClass}
	case "time":
		return engine.Type{Class: engine.TimeClass, Scale: length}
	case "datetime":
		return engine.Type{Class: engine.TimestampClass, Scale: length}
	case "timestamp":
		return engine.Type{Class: engine.TimestampClass, Scale: length, HasZone: true}
	}
	return engine.Type{}
}

// listed takes only the members of an ENUM or a SET. The server would take a number for a place in the list.
func listed(declared string, takesSeveral bool) func([]byte) bool {
	unescape := strings.NewReplacer(`''`, `'`, `\\`, `\`, `\n`, "\n", `\r`, "\r", `\0`, "\x00")
	members, isGarbled := map[string]bool{}, false
	for _, quoted := range regexp.MustCompile(`'(?:[^']|'')*'`).FindAllString(declared, -1) {
		members[unescape.Replace(quoted[1:len(quoted)-1])] = true
		// The catalog shows a character of four bytes as a question mark.
		isGarbled = isGarbled || strings.Contains(quoted, "?")
	}
	isMember := func(value string) bool {
		return members[value] || isGarbled && strings.ContainsFunc(value, func(r rune) bool { return r > 0xFFFF })
	}
	return func(value []byte) bool {
		if !takesSeveral {
			return isMember(string(value))
		}
		for member := range strings.SplitSeq(string(value), ",") {
			if len(value) > 0 && !isMember(member) {
				return false
			}
		}
		return true
	}
}

func spellColumnType(t engine.Type) string {
	switch t.Class {
	case engine.BooleanClass:
		return "boolean"
	case engine.IntegerClass:
		return "bigint"
	case engine.DecimalClass:
		return fmt.Sprintf("decimal(%d,%d)", t.Digits, t.Scale)
	case engine.FloatClass:
		return "double"
	case engine.DateClass:
		return "date"
	case engine.TimeClass:
		return fmt.Sprintf("time(%d)", t.Scale)
	case engine.TimestampClass:
		if t.HasZone {
			return fmt.Sprintf("timestamp(%d) NULL", t.Scale)
		}
		return fmt.Sprintf("datetime(%d)", t.Scale)
	case engine.JSONClass:
		return "json"
	}
	return "longtext"
}
