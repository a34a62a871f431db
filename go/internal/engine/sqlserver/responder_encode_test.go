package sqlserver

import (
	"slices"
	"unicode/utf16"
)

// The statuses of a DONE token.
const (
	last      = 0x00
	more      = 0x01
	failed    = 0x02
	counted   = 0x10
	cancelled = 0x20
)

// The data types.
const (
	typeGUID           = 0x24
	typeInt            = 0x26
	typeDate           = 0x28
	typeTime           = 0x29
	typeDateTime2      = 0x2A
	typeDateTimeOffset = 0x2B
	typeVariant        = 0x62
	typeBit            = 0x68
	typeDecimal        = 0x6A
	typeFloat          = 0x6D
	typeMoney          = 0x6E
	typeDateTime       = 0x6F
	typeVarBinary      = 0xA5
	typeVarChar        = 0xA7
	typeNVarChar       = 0xE7
	typeUDT            = 0xF0
)

// collation is SQL_Latin1_General_CP1_CI_AS.
var collation = []byte{0x09, 0x04, 0xD0, 0x00, 0x34}

// integer is the low bytes of a number, least first.
func integer[N int | int64 | uint32 | uint64](size int, n N) []byte {
	return little.AppendUint64(nil, uint64(n))[:size]
}

// prefixed puts the data's length before it.
func prefixed(size int, data ...[]byte) []byte {
	all := slices.Concat(data...)
	return append(integer(size, len(all)), all...)
}

func toUTF16(text string) (data []byte) {
	for _, unit := range utf16.Encode([]rune(text)) {
		data = little.AppendUint16(data, unit)
	}
	return data
}

// counting puts the text's length in characters before it.
func counting(size int, text string) []byte {
	data := toUTF16(text)
	return append(integer(size, len(data)/2), data...)
}

func loginAck() []byte {
	return append(
		[]byte{0xAD},
		prefixed(2, []byte{1, 0x74, 0, 0, 4}, counting(1, "responder"), []byte{16, 0, 0, 0})...)
}

// The changes of a transaction that the server announces.
const begun, committed, rolledBack = 8, 9, 10

func transactionChange(change byte) []byte {
	descriptor, none := prefixed(1, integer(8, 77)), prefixed(1)
	if change == begun {
		return append([]byte{0xE3}, prefixed(2, []byte{change}, descriptor, none)...)
	}
	return append([]byte{0xE3}, prefixed(2, []byte{change}, none, descriptor)...)
}

func done(status, count int) []byte {
	return slices.Concat([]byte{0xFD}, integer(2, status), integer(2, 0), integer(8, count))
}

// changed ends a statement that changed rows.
func changed(count int) []byte { return done(more|counted, count) }

func message(token byte, number int, class byte, text string) []byte {
	const state, line = 1, 2
	return append(
		[]byte{token},
		prefixed(2, integer(4, number), []byte{state, class}, counting(2, text), counting(1, "responder"), counting(1, ""),
			integer(4, line))...)
}

func info(text string) []byte { return message(0xAB, 0, 0, text) }

func raise(number int, class byte, text string) []byte { return message(0xAA, number, class, text) }

// failure is a statement that ends in an ordinary error.
func failure(number int, text string) []byte {
	return append(raise(number, 16, text), done(more|failed, 0)...)
}

// heading starts a result set whose columns all have one type.
func heading(typeInfo []byte, names ...string) []byte {
	token := append([]byte{0x81}, integer(2, len(names))...)
	for _, name := range names {
		const nullable = 1
		token = slices.Concat(token, integer(4, 0), integer(2, nullable), typeInfo, counting(1, name))
	}
	return token
}

func rowOf(values ...[]byte) []byte { return append([]byte{0xD1}, slices.Concat(values...)...) }

func intHeading(names ...string) []byte { return heading([]byte{typeInt, 4}, names...) }

func intRows(values ...int) (tokens []byte) {
	for _, value := range values {
		tokens = append(tokens, rowOf(prefixed(1, integer(4, value)))...)
	}
	return tokens
}

// numbers is a whole result set with one int column.
func numbers(name string, values ...int) []byte {
	return slices.Concat(intHeading(name), intRows(values...), done(more|counted, len(values)))
}

// texts is a whole result set of nvarchar columns, which are as many as its first row has.
func texts(rows ...[]string) []byte {
	width := 1
	if len(rows) > 0 {
		width = len(rows[0])
	}
	tokens := heading(
		slices.Concat([]byte{typeNVarChar}, integer(2, 8000), collation),
		make([]string, width)...)
	for _, row := range rows {
		tokens = append(tokens, rowOf()...)
		for _, text := range row {
			tokens = append(tokens, prefixed(2, toUTF16(text))...)
		}
	}
	return append(tokens, done(more|counted, len(rows))...)
}
