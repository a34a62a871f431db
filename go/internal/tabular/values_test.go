package tabular

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"dsh-dbhub-live/internal/engine"
)

func TestACellIsItsValueOrABadRow(t *testing.T) {
	t.Parallel()
	const rounds, outOfRange, comma = "!would round", "!out of the column's range", "!decimal comma"
	for typeName, cases := range map[string]map[string]string{
		"int": {
			"+007": "7", "-0": "0", "5.0": "5", "1e3": "1000", "-2147483648": "-2147483648", "TRUE": "1",
			"1,234,567": "1234567", "2147483648": outOfRange, "1.5": rounds, "1,234": comma, "1.000": "!separate thousands",
			"0x10": "!not a number", "1_0": "!not a number", "1e9999": "!not a number", "-": "!not a number", "−１２": "-12",
		},
		"bigint":   {"9007199254740993": "9007199254740993", "1.23457E+17": "!dropped the last digits"},
		"unsigned": {"18446744073709551615": "18446744073709551615", "18446744073709551616": outOfRange, "-1": outOfRange},
		"money": {
			".5": "0.5", "1.5000": "1.50", "1,234.50": "1234.50", "125e-2": "1.25", "1.005": rounds, "1000000": outOfRange,
			"0.98999999999999999111": rounds, "1,5": comma, "1.234,50": comma, "$5": "!not a number", "NaN": "!not a number",
		},
		"numeric": {"1.500": "1.500", "12345678901234567890.123456789": "12345678901234567890.123456789"},
		"loose":   {"9007199254740993": "9007199254740993", "0.1": "0.1", "12345678901234567890.1": rounds},
		"real":    {"0.1": "0.1", "3.4028235e+38": "3.4028235e+38", "16777217": rounds, "1e39": outOfRange, "1e-60": rounds},
		"double": {
			"0.10000000000000001": "0.10000000000000001", "5e-324": "5e-324", "1.5E+20": "1.5E+20", "-inf": "-Infinity",
			"9007199254740993": rounds,
		},
		"bool":   {"TRUE": "1", "f": "0", "Yes": "1", "0": "0", "2": "!neither true nor false"},
		"char3":  {"好好好": `"好好好"`, "a bc": "!has 4 characters"},
		"text":   {"007": `"007"`, "0x00": `"0x00"`, "1.38E+11": "!dropped the last digits"},
		"bytes":  {"0x": "<>", "0x00FF": "<00ff>", `\x00ff`: "<00ff>", "AP8=": "!in hex", "0x0": "!in hex"},
		"bytes2": {"0x0001": "<0001>", "0x00": "!has 1 bytes"},
		"bits":   {"0x0FFF": "<0fff>", "5": "<0005>", "1": "<0001>", "101": "!in hex", "4096": outOfRange},
		"json":   {"[1, 2]": `"[1, 2]"`, "null": `"null"`, "{a}": "!not valid JSON"},
		"any":    {"5": "5", "1.50": "1.50", "007": `"007"`, "0x00": "<00>", "1e999": `"1e999"`},
		"date": {
			"2024/1/5": `"2024-01-05"`, "2024年1月5日": `"2024-01-05"`, "20240105": `"2024-01-05"`,
			"5-Jan-2024": `"2024-01-05"`, "January 5, 2024": `"2024-01-05"`, "2024-01-05 00:00:00": `"2024-01-05"`,
			"13.01.2024": `"2024-01-13"`, "1/13/2024": `"2024-01-13"`, "1/1/2024": `"2024-01-01"`,
			"01/02/2024": "!either way round", "13/01/24": "!no century", "2023-02-29": "!not a date",
			"2024-01-05 10:00": "!drop the time", "today": "!not a date", "45000": "!not a date",
		},
		"time": {"9:05": `"09:05:00"`, "12:30 AM": `"00:30:00"`, "-838:59:59": `"-838:59:59"`, "10:00:00.5": rounds},
		"timestamp": {
			"2024-01-05": `"2024-01-05 00:00:00"`, "2024-01-05T10:00:00.120000Z": `"2024-01-05 10:00:00.12"`,
			"1/13/2024 1:05 PM": `"2024-01-13 13:05:00"`, "2024-01-05 10:00:00.1234": rounds,
			"2024-01-05 10:00:00+08": "!offset", "2024-01-05 25:00:00": "!not a date",
		},
		"instant": {
			"2024-01-05 10:00:00+08": `"2024-01-05 10:00:00+08:00"`, "2024-01-05T10:00:00Z": `"2024-01-05 10:00:00+00:00"`,
			"2024-01-05 10:00:00 -0330": `"2024-01-05 10:00:00-03:30"`,
		},
	} {
		for cell, want := range cases {
			expect(t, typeName+" "+cell, load(t.Context(), save(t, "a.csv", "sep=|\nv\n"+cell), "v "+typeName), want)
		}
	}
}

func TestOneDateSettlesTheOrderOfItsColumnAlone(t *testing.T) {
	t.Parallel()
	for content, want := range map[string]string{
		"a\n01/02/2024\n13/02/2024":  `"2024-02-01" / "2024-02-13"`,
		"a\n01/02/2024\n02/13/2024":  `"2024-01-02" / "2024-02-13"`,
		"a\n13/02/2024\n02/13/2024":  "!line 3, column a",
		"a,b\n13/02/2024,01/02/2024": "!line 2, column b",
	} {
		expect(t, content, load(t.Context(), save(t, "a.csv", content), "a date, b date"), want)
	}
}

func TestAmongSemicolonsAPointMaySeparateThousands(t *testing.T) {
	t.Parallel()
	for content, want := range map[string]string{
		"n;v\n1;1.500\n2;12":    `!line 2, column v (numeric), value "1.500": the point could be`,
		"n;v\n1;1.500\n2;0.125": "1 1.500 / 2 0.125",
		"n,v\n1,1.500":          "1 1.500",
	} {
		expect(t, content, load(t.Context(), save(t, "a.csv", content), "n int, v numeric"), want)
	}
}

func TestOnlyAnExportPutsTextAmongNumbers(t *testing.T) {
	t.Parallel()
	for content, want := range map[string]string{
		"\ufeffs,v\na,\"n/a\"\nb,\"'1,5\"": `"a" "n/a" / "b" "1,5"`,
		"\ufeffs,v\na,n/a":                 "!not a number",
		"\ufeffs,v\na,\"$1,200\"":          "!not a number",
		"\ufeffs,v\n\"a\",\"n/a\"":         "!not a number",
		"s,v\na,\"n/a\"":                   "!not a number",
	} {
		expect(t, content, load(t.Context(), save(t, "a.csv", content), "s text, v loose"), want)
	}
}

func TestAStringInJSONIsAStringInAJSONColumn(t *testing.T) {
	t.Parallel()
	const content = `[{"v":"12"},{"v":""},{"v":12},{"v":"{\"a\":1}"},{"v":null}]`
	got := load(t.Context(), save(t, "a.json", content), "v json")
	assert.Equal(t, got, `"\"12\"" / "\"\"" / "12" / "{\"a\":1}" / NULL`)
}

func TestAFloatThatJSONSpellsOutIsItsShortestForm(t *testing.T) {
	t.Parallel()
	for number, want := range map[string]string{
		"0.98999999999999999111": "0.99", "1.15999999999999992": "1.16", "10.249999999999999999": "10.25",
		"1.00000000000000000001": "!would round", "0.98999999999999999999": "!would round",
	} {
		expect(t, number, load(t.Context(), save(t, "a.json", `{"v":`+number+"}"), "v money"), want)
	}
}

func TestAnotherTablesCellsAreTakenAsTheyAre(t *testing.T) {
	t.Parallel()
	m, err := Match(engine.Named("S", "n", "b"), table("n money, b bytes, s text, other int"))
	assert.NilError(t, err)
	assert.DeepEqual(t, m.Omitted, []string{"other"})
	cells, err := m.Convert([]engine.Cell{textCell([]byte("NULL")), numberCell([]byte("1.500")), textCell([]byte("0x"))})
	assert.NilError(t, err)
	assert.Equal(t, show(cells), `"NULL" 1.50 <3078>`)

	_, err = m.Convert([]engine.Cell{{}, textCell([]byte("hunter2")), {}})
	assert.ErrorContains(t, err, "column n (money): this is not a number")
	assert.Assert(t, !strings.Contains(err.Error(), "hunter2"))
	_, err = m.Convert([]engine.Cell{{}, textCell(nil), {}})
	assert.ErrorContains(t, err, "not a number")
}

func BenchmarkCSV(b *testing.B) {
	const row = "123456,Ann Example,ann@example.com,1234.56,2024-01-31 10:00:00,t\n"
	f := save(b, "a.csv", "id,name,mail,price,at,ok\n"+strings.Repeat(row, b.N))
	b.ResetTimer()
	rows, err := f.Rows(b.Context(), table("id int, name text, mail text, price money, at timestamp, ok bool"))
	for err == nil {
		_, err = rows.Next()
	}
	assert.Equal(b, rows.Line(), b.N+1)
}
