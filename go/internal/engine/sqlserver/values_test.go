package sqlserver

import (
	"encoding/json"
	"math"
	"math/big"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"gotest.tools/v3/assert"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/statement"
)

// TestMain picks a zone that would show if it leaked into a value. It skipped 02:30 on 1988-04-17.
func TestMain(m *testing.M) {
	shanghai, err := time.LoadLocation("Asia/Shanghai")
	if err != nil {
		panic(err)
	}
	time.Local = shanghai
	os.Exit(m.Run())
}

// days counts from the first day of a year to a date.
func days(since, year int, month time.Month, day int) int64 {
	return (time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix() -
		time.Date(since, 1, 1, 0, 0, 0, 0, time.UTC).Unix()) / 86400
}

// exact is a decimal's sign and digits.
func exact(digits string) []byte {
	number, _ := new(big.Int).SetString(digits, 10)
	magnitude := number.FillBytes(make([]byte, 16))
	slices.Reverse(magnitude)
	return append(integer(1, min(number.Sign()+1, 1)), magnitude...)
}

func TestCellsAreTheServersText(t *testing.T) {
	t.Parallel()
	const (
		text, number, binary = engine.Text, engine.Number, engine.Binary
		lunch                = 12*3600 + 30*60 + 45
	)
	var (
		march   = integer(3, days(1, 2024, 3, 1))
		guid    = []byte{0x1a, 0x5e, 0x9c, 0x0b, 0x42, 0x7d, 0x6b, 0x4f, 0x8a, 0x31, 0xc2, 0xd4, 0xe6, 0xf8, 0x0a, 0x1b}
		unicode = slices.Concat([]byte{typeNVarChar, 80, 0}, collation)
		variant = append([]byte{typeVariant}, integer(4, 8016)...)
		udt     = slices.Concat([]byte{typeUDT, 0x7C, 3}, counting(1, "shop"), counting(1, "sys"),
			counting(1, "hierarchyid"), counting(2, "Types"))
	)
	for name, test := range map[string]struct {
		typeInfo, value []byte
		kind            engine.Kind
		want            string
	}{
		"NULL":       {[]byte{typeInt, 4}, prefixed(1), engine.Null, ""},
		"NULL text":  {unicode, []byte{0xFF, 0xFF}, engine.Null, ""},
		"empty text": {unicode, prefixed(2), text, ""},
		"nvarchar":   {unicode, prefixed(2, toUTF16("好👩‍💻𠮷")), text, "好👩‍💻𠮷"},
		"varchar": {slices.Concat([]byte{typeVarChar, 80, 0}, collation), prefixed(2, []byte("caf\xe9")), text,
			"café"},
		"bigint":        {[]byte{typeInt, 8}, prefixed(1, integer(8, int64(9007199254740993))), number, "9007199254740993"},
		"bit on":        {[]byte{typeBit, 1}, []byte{1, 1}, number, "1"},
		"bit off":       {[]byte{typeBit, 1}, []byte{1, 0}, number, "0"},
		"decimal":       {[]byte{typeDecimal, 17, 12, 4}, prefixed(1, exact("12345000")), number, "1234.5000"},
		"small decimal": {[]byte{typeDecimal, 17, 12, 4}, prefixed(1, exact("-50")), number, "-0.0050"},
		"zero decimal":  {[]byte{typeDecimal, 17, 12, 2}, prefixed(1, exact("0")), number, "0.00"},
		"widest decimal": {[]byte{typeDecimal, 17, 38, 10}, prefixed(1,
			exact("12345678901234567890123456780123456789")), number, "1234567890123456789012345678.0123456789"},
		"money": {[]byte{typeMoney, 8}, prefixed(1, integer(4, math.MaxInt32), integer(4, -1)), number,
			"922337203685477.5807"},
		"smallmoney": {[]byte{typeMoney, 4}, prefixed(1, integer(4, -5000)), number, "-0.5000"},
		"real":       {[]byte{typeFloat, 4}, prefixed(1, integer(4, math.Float32bits(1.1))), number, "1.1"},
		"float": {[]byte{typeFloat, 8}, prefixed(1, integer(8, math.Float64bits(0.30000000000000004))),
			number, "0.30000000000000004"},
		"large float": {[]byte{typeFloat, 8}, prefixed(1, integer(8, math.Float64bits(1e300))), number, "1E+300"},
		"GUID":        {[]byte{typeGUID, 16}, prefixed(1, guid), text, "0B9C5E1A-7D42-4F6B-8A31-C2D4E6F80A1B"},
		"varbinary":   {[]byte{typeVarBinary, 16, 0}, prefixed(2, []byte("12")), binary, "12"},
		"hierarchyid": {udt, slices.Concat(integer(8, 2), prefixed(4, []byte{0x5A, 0xC0}), prefixed(4)), binary,
			"\x5A\xC0"},

		"date":       {[]byte{typeDate}, prefixed(1, march), text, "2024-03-01"},
		"first date": {[]byte{typeDate}, prefixed(1, integer(3, 0)), text, "0001-01-01"},
		"time(0)":    {[]byte{typeTime, 0}, prefixed(1, integer(3, lunch)), text, "12:30:45"},
		"time(7)": {[]byte{typeTime, 7}, prefixed(1, integer(5, int64(lunch*1e7+1234500))), text,
			"12:30:45.1234500"},
		"datetime": {[]byte{typeDateTime, 8}, prefixed(1, integer(4, days(1900, 2024, 3, 1)),
			integer(4, lunch*300+299)), text, "2024-03-01 12:30:45.997"},
		"first datetime": {[]byte{typeDateTime, 8},
			prefixed(1, integer(4, days(1900, 1753, 1, 1)), integer(4, 0)), text, "1753-01-01 00:00:00.000"},
		"smalldatetime": {[]byte{typeDateTime, 4},
			prefixed(1, integer(2, days(1900, 2024, 3, 1)), integer(2, 245)), text, "2024-03-01 04:05:00"},
		"datetime2(3)": {[]byte{typeDateTime2, 3}, prefixed(1, integer(4, lunch*1000+100), march), text,
			"2024-03-01 12:30:45.100"},
		"a locally absent one": {[]byte{typeDateTime2, 0},
			prefixed(1, integer(3, 9000), integer(3, days(1, 1988, 4, 17))), text, "1988-04-17 02:30:00"},
		"datetimeoffset(7)": {[]byte{typeDateTimeOffset, 7}, prefixed(1, integer(5, int64(lunch*1e7+1234567)),
			march, integer(2, 330)), text, "2024-03-01 18:00:45.1234567 +05:30"},
		"an offset behind UTC": {[]byte{typeDateTimeOffset, 0}, prefixed(1, integer(3, 3600), march, integer(2, -480)),
			text, "2024-02-29 17:00:00 -08:00"},

		"variant decimal": {variant, prefixed(4, []byte{typeDecimal, 2, 5, 2}, exact("-150")), number, "-1.50"},
		"variant text": {variant,
			prefixed(4, []byte{typeNVarChar, 7}, collation, []byte{80, 0}, toUTF16("12")), text, "12"},
		"variant binary": {variant, prefixed(4, []byte{typeVarBinary, 2, 16, 0}, []byte("01")), binary, "01"},
		"variant time":   {variant, prefixed(4, []byte{typeTime, 1, 0}, integer(3, lunch)), text, "12:30:45"},
		"variant datetime2": {variant, prefixed(4, []byte{typeDateTime2, 1, 3}, integer(4, lunch*1000+120),
			march), text, "2024-03-01 12:30:45.12"},
		"variant datetimeoffset": {variant, prefixed(4, []byte{typeDateTimeOffset, 1, 0}, integer(3, lunch), march,
			integer(2, 0)), text, "2024-03-01 12:30:45 +00:00"},
	} {
		t.Run(name, func(t *testing.T) {
			conn, _ := reading(t, oneSelect, says(heading(test.typeInfo, "v"), rowOf(test.value), done(more, 0)))
			var got transcript
			wantCode(t, conn.Read(t.Context(), parse(t, oneSelect, nil), &got), "")
			wantLines(t, "output", got.lines, "columns v", "row "+test.want, "done -1")
			if got.lastCell.Kind != test.kind {
				t.Errorf("got kind %d, want %d", got.lastCell.Kind, test.kind)
			}
		})
	}
}

func TestAColumnHasItsTypesName(t *testing.T) {
	t.Parallel()
	for want, typeInfo := range map[string][]byte{
		"decimal": {typeDecimal, 17, 38, 10}, "datetime2": {typeDateTime2, 3}, "money": {typeMoney, 8},
	} {
		conn, _ := reading(t, oneSelect, says(heading(typeInfo, "v"), done(more, 0)))
		var got transcript
		wantCode(t, conn.Read(t.Context(), parse(t, oneSelect, nil), &got), "")
		assert.DeepEqual(t, got.lastColumns, []engine.Column{{Name: "v", Type: want}})
	}
}

func TestParametersArriveExactAndTyped(t *testing.T) {
	t.Parallel()
	const sent = "SELECT @dbhub1, @dbhub2"
	long := strings.Repeat("x", 4001)
	// Inside a procedure a statement ends in DONEINPROC, and the call in a status and DONEPROC.
	ending := func(token byte, status int) []byte { return append([]byte{token}, done(status, 1)[1:]...) }
	reply := func(p *peer) {
		p.finish(intHeading("n"), intRows(1), ending(0xFF, more|counted), []byte{0x79, 0, 0, 0, 0}, ending(0xFE, last))
	}
	for name, test := range map[string]struct {
		arg            any
		sqlType, value string
	}{
		"null":            {nil, "nvarchar(4000)", "NULL"},
		"boolean":         {true, "bit", "1"},
		"text":            {"it's 好", "nvarchar(4000)", "it's 好"},
		"empty text":      {"", "nvarchar(4000)", ""},
		"long text":       {long, "nvarchar(max)", long},
		"int":             {json.Number("-7"), "int", "-7"},
		"bigint":          {json.Number("9007199254740993"), "bigint", "9007199254740993"},
		"beyond bigint":   {json.Number("18446744073709551615"), "decimal(20, 0)", "18446744073709551615"},
		"decimal":         {json.Number("12345678901234567890.10"), "decimal(22, 2)", "12345678901234567890.10"},
		"fraction":        {json.Number("-0.005"), "decimal(3, 3)", "-0.005"},
		"small, exponent": {json.Number("1e-7"), "decimal(7, 7)", "0.0000001"},
		"large, exponent": {json.Number("1.5e+21"), "decimal(22, 0)", "1500000000000000000000"},
		"beyond decimal":  {json.Number("1e300"), "float", "1e300"},
	} {
		t.Run(name, func(t *testing.T) {
			conn, server := reading(t, sent, reply)
			var got transcript
			wantCode(t, conn.Read(t.Context(), parse(t, "SELECT ?, ?", statement.Params{"1": test.arg, "2": false}), &got),
				"")
			wantLines(t, "output", got.lines, "columns n", "row 1", "done -1")
			_, requests := server.seen()
			call := requests[1]
			wantLines(t, "call", append([]string{call.procedure, call.sql, call.declarations}, call.values...),
				"sp_executesql", sent, "@dbhub1 "+test.sqlType+", @dbhub2 bit", "@dbhub1="+test.value, "@dbhub2=0")
		})
	}
}

func TestNumberWithTooManyDigitsIsRefusedAndNotRounded(t *testing.T) {
	t.Parallel()
	conn, server := session(t, nil)
	st := parse(t, "SELECT ?", statement.Params{"1": json.Number("0." + strings.Repeat("1", 39))})
	wantCode(t, conn.Read(t.Context(), st, new(transcript)), fault.ExecutionError)
	wantLines(t, "requests", server.log(), beginsRead, rollsBack)
}
