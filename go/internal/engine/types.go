package engine

import (
	"math"
	"strconv"
	"strings"
)

// Types is what loading rows needs to know of an engine's column types.
type Types struct {
	// Read describes a column. Declared is its type in full, and base is its bare name, or what a domain stands for.
	Read func(declared, base string) Type
	// Spell returns the SQL for a type of the given Class, Digits, Scale and HasZone.
	Spell func(Type) string
}

// Type says which values a column keeps as they are. Its zero value leaves that to the server.
type Type struct {
	Class Class
	// Min and Max bound an integer. A boolean that has them takes integers too.
	Min int64
	Max uint64
	// Digits bounds the digits of a decimal, unless it is 0. Scale bounds those after the point, of a second too.
	Digits, Scale int
	// Length is the most characters, bytes or bits, or 0 for any number. A float has 32 bits or 64.
	Length int
	// IsPadded means that shorter bytes would be filled up with zeros.
	IsPadded bool
	// HasNaN and HasInfinity say which values it takes beside finite numbers.
	HasNaN, HasInfinity bool
	// HasZone means that a time may have an offset from UTC.
	HasZone bool
	// IsLoose means that the type is only a preference, as in SQLite: a date is kept as it is written, and
	// a decimal as an integer or a float.
	IsLoose bool
	// Respell, if set, gives a value of OtherClass the form that the server reads.
	Respell func(value []byte) []byte
	// Keeps, if set, is a last check of a value, for what the other fields cannot say.
	Keeps func(value []byte) bool
}

// AnyScale is the Scale of a type that keeps every digit after the point.
const AnyScale = 1 << 20

// Class is a family of column types.
type Class uint8

// The classes. The server reads an OtherClass from text, and an AnyClass takes each value as the kind that it is.
const (
	OtherClass Class = iota
	AnyClass
	TextClass
	JSONClass
	BinaryClass
	BitsClass
	BooleanClass
	IntegerClass
	DecimalClass
	FloatClass
	DateClass
	TimeClass
	TimestampClass
)

// Integer returns the type of an integer of so many bits.
func Integer(bits int, isUnsigned bool) Type {
	if isUnsigned {
		return Type{Class: IntegerClass, Max: math.MaxUint64 >> (64 - bits)}
	}
	return Type{Class: IntegerClass, Min: -1 << (bits - 1), Max: 1<<(bits-1) - 1}
}

// Sizes returns the numbers in a type's brackets, as in decimal(10,2). Those that it lacks are the defaults.
func Sizes(declared string, defaultFirst, defaultSecond int) (first, second int) {
	_, inside, _ := strings.Cut(declared, "(")
	inside, _, _ = strings.Cut(inside, ")")
	before, after, _ := strings.Cut(inside, ",")
	number := func(text string, otherwise int) int {
		if n, err := strconv.Atoi(strings.TrimSpace(text)); err == nil {
			return n
		}
		return otherwise
	}
	return number(before, defaultFirst), number(after, defaultSecond)
}
