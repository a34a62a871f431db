package sqlite

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"dsh-dbhub-live/internal/engine"
)

var columnTypes = engine.Types{Read: readColumnType, Spell: spellColumnType}

// readColumnType follows the rules of affinity, in their order. Among the names that are left, some say what is meant.
func readColumnType(_, base string) engine.Type {
	has := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(base, part) })
	}
	t := engine.Type{Scale: engine.AnyScale}
	switch {
	case has("int") && !has("point", "interval"):
		t = engine.Integer(64, false)
	case has("char", "clob", "text"):
		t.Class = engine.TextClass
	case has("blob"):
		t.Class = engine.BinaryClass
	case base == "" || base == "any":
		t.Class = engine.AnyClass
	case has("real", "floa", "doub"): //nolint:misspell // SQLite looks for these four letters
		t.Class, t.Length, t.HasInfinity = engine.FloatClass, 64, true
	case has("bool"):
		t = engine.Integer(64, false)
		t.Class = engine.BooleanClass
	case has("dec", "num", "money"):
		t.Class, t.HasInfinity = engine.DecimalClass, true
	case has("date", "timestamp"):
		t.Class, t.HasZone = engine.TimestampClass, true
	default:
		t.Class, t.Keeps = engine.AnyClass, survivesNumericAffinity
	}
	t.IsLoose = true
	return t
}

// survivesNumericAffinity is false for text that a column such as STRING or UUID would turn into another number.
func survivesNumericAffinity(value []byte) bool {
	text := strings.TrimSpace(string(value))
	if _, err := strconv.ParseFloat(text, 64); errors.Is(err, strconv.ErrSyntax) || strings.ContainsAny(text, "iInNxX_") {
		return true
	}
	if integer, err := strconv.ParseInt(text, 10, 64); err == nil {
		return strconv.FormatInt(integer, 10) == string(value)
	}
	float, _ := strconv.ParseFloat(text, 64)
	return strconv.FormatFloat(float, 'f', -1, 64) == string(value)
}

func spellColumnType(t engine.Type) string {
	switch t.Class {
	case engine.BooleanClass:
		return "BOOLEAN"
	case engine.IntegerClass:
		return "INTEGER"
	case engine.DecimalClass, engine.FloatClass:
		return "NUMERIC"
	case engine.DateClass:
		return "DATE"
	case engine.TimestampClass:
		return "DATETIME"
	}
	return "TEXT"
}
