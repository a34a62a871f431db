package tabular

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/relation"
)

// types stand in for an engine's, which the tests of the program try on real servers.
var types = map[string]engine.Type{
	"int": engine.Integer(32, false), "bigint": engine.Integer(64, false), "unsigned": engine.Integer(64, true),
	"text":      {Class: engine.TextClass},
	"char3":     {Class: engine.TextClass, Length: 3},
	"money":     {Class: engine.DecimalClass, Digits: 8, Scale: 2},
	"numeric":   {Class: engine.DecimalClass, Scale: engine.AnyScale},
	"loose":     {Class: engine.DecimalClass, Scale: engine.AnyScale, IsLoose: true},
	"real":      {Class: engine.FloatClass, Length: 32, Scale: engine.AnyScale},
	"double":    {Class: engine.FloatClass, Length: 64, Scale: engine.AnyScale, HasNaN: true, HasInfinity: true},
	"bool":      {Class: engine.BooleanClass},
	"bits":      {Class: engine.BitsClass, Length: 12},
	"bytes":     {Class: engine.BinaryClass},
	"bytes2":    {Class: engine.BinaryClass, Length: 2, IsPadded: true},
	"json":      {Class: engine.JSONClass},
	"date":      {Class: engine.DateClass},
	"time":      {Class: engine.TimeClass},
	"timestamp": {Class: engine.TimestampClass, Scale: 3},
	"instant":   {Class: engine.TimestampClass, Scale: 6, HasZone: true},
	"any":       {Class: engine.AnyClass, Scale: engine.AnyScale, IsLoose: true},
}

// table reads columns such as "id int identity, name text required".
func table(columns string) Target {
	t := &relation.Table{Name: relation.Name{Name: "t"}}
	for column := range strings.SplitSeq(columns, ", ") {
		words := strings.Fields(column + " -")
		t.Columns = append(t.Columns, relation.Column{
			Name: words[0], Type: words[1], IsNullable: words[2] == "-",
			IsIdentity: words[2] == "identity", IsGenerated: words[2] == "generated",
		})
	}
	read := func(declared, _ string) engine.Type { return types[declared] }
	return Target{t, engine.Descriptor{Types: engine.Types{Read: read}}}
}

func save(t testing.TB, name, content string) *File {
	path := filepath.Join(t.TempDir(), name)
	assert.NilError(t, os.WriteFile(path, []byte(content), 0o600))
	f, err := Open(path)
	assert.NilError(t, err)
	t.Cleanup(f.Close)
	return f
}

func show(cells []engine.Cell) string {
	var shown []string
	for _, cell := range cells {
		shown = append(shown, map[engine.Kind]string{
			engine.Null: "NULL", engine.Number: string(cell.Data),
			engine.Text: fmt.Sprintf("%q", cell.Data), engine.Binary: fmt.Sprintf("<%x>", cell.Data),
		}[cell.Kind])
	}
	return strings.Join(shown, " ")
}

// load returns the rows with a slash between them, or the error.
func load(ctx context.Context, f *File, columns string) string {
	rows, err := f.Rows(ctx, table(columns))
	var shown []string
	for err == nil {
		var cells []engine.Cell
		if cells, err = rows.Next(); err == nil {
			shown = append(shown, show(cells))
		}
	}
	if !errors.Is(err, io.EOF) {
		return err.Error()
	}
	return strings.Join(shown, " / ")
}

// expect takes want for the rows, or after an exclamation mark for a part of the error.
func expect(t *testing.T, input, got, want string) {
	t.Helper()
	part, isError := strings.CutPrefix(want, "!")
	hasPart := isError && strings.HasPrefix(got, "INVALID_INPUT") && strings.Contains(got, part)
	if !hasPart && got != want {
		t.Errorf("%.200q\n got: %.400s\nwant: %.400s", input, got, want)
	}
}

func TestFilesAsPeopleSaveThemGiveTheSameRows(t *testing.T) {
	t.Parallel()
	for _, content := range []string{
		"id,first_name\n1,Ann\n2,好\n",
		"\ufeffid,first_name\r\n1,Ann\r\n2,好",
		"id,first_name\r1,Ann\r2,好\r",
		"id,first_name\r\r\n1,Ann\r\r\n2,好\r\r\n",
		"id,first_name\n1,Ann,\n2,好,\n",
		"ID;First Name\n1;Ann\n2;好\n",
		" Id \tFirstName\n 1 \tAnn\n2\t好\n",
		"id, first_name\n1, \"Ann\"\n2, 好\n",
		"id|first-name\n1|Ann\n2|好\n",
		"sep=:\r\nid:first_name\r\n1:Ann\r\n2:好\r\n",
		`"id","first_name"` + "\n" + `"1","Ann"` + "\n" + `"2","好"`,
		"People, by id; March\n\n,,\n,id,first_name,\n,1,Ann,\n,,,\n  \n,2,好,\n\n",
		"\xFF\xFEi\x00d\x00\t\x00f\x00i\x00r\x00s\x00t\x00n\x00a\x00m\x00e\x00\n\x00" +
			"1\x00\t\x00A\x00n\x00n\x00\n\x002\x00\t\x00\x7D\x59",
		`[{"id":1,"first_name":"Ann"},{"first_name":"\u597d","id":"2"}]`,
		"\ufeff{\"id\":1,\"First Name\":\"Ann\"}\r\n\r\n{\"id\":2.0,\"First Name\":\"好\"}\r\n",
		`{"total":2,"page":{"n":[1]},"data":[{"id":1,"first_name":"Ann"},{"id":2,"first_name":"好"}],"next":null}`,
	} {
		expect(t, content, load(t.Context(), save(t, "a.txt", content), "id int, first_name text"), `1 "Ann" / 2 "好"`)
	}
}

func TestTheShapeOfAFile(t *testing.T) {
	t.Parallel()
	late := strings.Repeat(`{"n":1}`+"\n", aheadRecords)
	for content, want := range map[string]string{
		"n,s\n1,\n2,\"\"\n\"\",x\n":            `1 NULL / 2 "" / NULL "x"`,
		"n,s\r\n1,\"a\r\n\"\"b\"\"\n\"\r\n2,c": `1 "a\r\n\"b\"\n" / 2 "c"`,
		"n,s\n1,5\" nail\n2, padded \n":        `1 "5\" nail" / 2 " padded "`,
		"n,s\n":                                ``,
		"s\nSmith, Ann\nLee\n":                 `"Smith, Ann" / "Lee"`,
		"n,s\nNULL,NULL\n1,\n":                 `NULL NULL / 1 ""`,
		"n\ts\n\\N\ta\\tb\\\\\n1\t\n":          `NULL "a\tb\\" / 1 ""`,
		"n,s\n\\N,\n1,\n":                      `NULL NULL / 1 NULL`,
		"\ufeffn,s\n1,'=1\n2,''=1\n3,'tis\n":   `1 "=1" / 2 "'=1" / 3 "'tis"`,
		"n,s\nNULL,a\n,b\n1,\n":                `NULL "a" / NULL "b" / 1 NULL`,
		"n\ts\n\\N\t\"?\"\n1\t\"open\n":        `NULL "\"?\"" / 1 "\"open"`,
		"n,s\n1,'=1\n":                         `1 "'=1"`,
		"id,n,total\n,1,9\n,2,9\n":             `1 / 2`,
		`{"n":1}{"s":{"a": [1, 2]}}{"s":true}`: `1 NULL / NULL "{\"a\":[1,2]}" / NULL "true"`,
		`{"s":[{"a":1}]}`:                      `"[{\"a\":1}]"`,
		"n,s\n1,\"a\n\"\n\nx,b\n":              `!line 5, column n (int), value "x": this is not a number`,
		"n,s\n1,NULL\n":                        `!line 2, column s (text): NULL could be the word`,
		"n\ts\n1\tC:\\temp\n":                  `!line 2, column s (text): a backslash`,
		"n\ts\n1\t\"?\"\n":                     `!line 2: the quotes around field 2`,
		"n,s\n1,\"open\n2,b\n":                 `!line 2: field 2 starts with a quote`,
		"n,s\n1,\"a\"b\n2,\"c\"\n":             `!line 2: field 2 starts with a quote`,
		"n,s\n1,a\n2\n":                        `!line 3: the row has 1 field, and the header has 2`,
		"n,s\r1,\"a\nb\rc\"\r2,d\r":            `1 "a\nb\rc" / 2 "d"`,
		"n,s\n1,a\n2,5,\n":                     `!line 3: the row has 3 fields, and the header has 2`,
		"\xFF\xFEs\x00\n\x00\x00\xD8a\x00":     `!line 2: a character of the file's UTF-16 is damaged`,
		"n,s\n1,a,b\n":                         `!line 2: field 3 has a value, but no name`,
		",n,s\n0,1,a\n":                        `!line 2: field 1 has a value, but no name`,
		"n,s\n1,a\nn,s\n":                      `!line 3: the header is repeated`,
		"1,a\nn,s\n2,b\n":                      `!line 1: this looks like a row of data`,
		"n,s\n1,a\n2,caf\xE9\n":                `!line 3: the file is not UTF-8`,
		"n\x00,\x00s\x00":                      `!not UTF-8`,
		"1,a\n2,b\n":                           `!names a column of the table`,
		"n,totl\n1,2\n":                        `!The nearest columns are total,`,
		"n,N\n1,2\n":                           `!both name the column n`,
		"id,n\n1,1\n,2\n":                      `!line 3, column id (int): the value is missing`,
		"":                                     `!the file is empty`,
		"\x1F\x8Bn":                            `!compressed`,
		"\xD0\xCF\x11\xE0":                     `!old .xls`,
		"[{\"n\":1},\n{\"n\":\n\"x\"}]":        `!line 2, column n`,
		"[{\"n\":1},\n{\"n\":2,}]":             `!line 2: this is not valid JSON`,
		"[{\"n\":1},\n{\"n\":2}":               `!not valid JSON`,
		"[{\"n\":1}]\n[{\"n\":2}]":             `!line 2: more follows`,
		`{"n":1,"n":2}`:                        `!not valid JSON`,
		"{\"s\":\"caf\xE9\"}":                  `!not UTF-8`,
		"{\"n\":1}\n7\n":                       `!line 2: a row must be an object`,
		late + `{"n":1,"s":"x"}`:               `!line 1001: the first rows do not have the key "s"`,
		"n" + strings.Repeat(",", mostColumns): `!more than 16384 fields`,
		`{"source":"a","statements":[{"rows":[{"n":1}]},{"rows":[]}]}`: `!several results`,
		`{"source":"a","statements":[{"columns":["n"],"rows":[]}]}`:    ``,
	} {
		got := load(t.Context(), save(t, "a", content), "id int identity, n int, s text, total int generated")
		expect(t, content, got, want)
	}
}

func TestWhatComesAfterTheFirstRowsIsNotGuessed(t *testing.T) {
	t.Parallel()
	for _, c := range [][3]string{
		{"n,d\n1,13/02/2024\n", "1,01/02/2024\n", "2,02/13/2024"},
		{"n,s\n1,\n", "1,a\n", "NULL,a"},
		{"n\ts\n1\t\n", "1\ta\n", "1\t\\N"},
	} {
		f := save(t, "a.csv", c[0]+strings.Repeat(c[1], aheadRecords)+c[2])
		expect(t, c[2], load(t.Context(), f, "n int, s text, d date"), "!line 1003, column")
	}
	f := save(t, "a.csv", "n,s\n"+strings.Repeat("1,a\n", aheadRecords)+"NULL,\n")
	assert.Assert(t, strings.HasSuffix(load(t.Context(), f, "n int, s text"), `1 "a" / NULL ""`))
}

func TestALongRowIsLookedAtBeforeItIsSplit(t *testing.T) {
	t.Parallel()
	commas := strings.Repeat(",", 5*bufferBytes)
	f := save(t, "a.csv", "n,s\n1,\""+commas+"\"\"\n\"\n2,5\" "+strings.Repeat("x", 2*bufferBytes)+"\n3,"+commas)
	rows, err := f.Rows(t.Context(), table("n int, s text"))
	assert.NilError(t, err)
	for _, length := range []int{len(commas) + 2, 2*bufferBytes + 3} {
		cells, err := rows.Next()
		assert.NilError(t, err)
		assert.Equal(t, len(cells[1].Data), length)
	}
	_, err = rows.Next()
	assert.ErrorContains(t, err, "line 5: the row has more than 16384 fields")
	assert.Assert(t, rows.records.reader.(*delimited).text.given < len(commas))
}

func TestNoticesSayWhatWasLeftOut(t *testing.T) {
	t.Parallel()
	f := save(t, "a.csv", "\ufeffReport\nday,s,total\n13/01/2024,'=1,1\n,,\n")
	rows, err := f.Rows(t.Context(), table("day date, s text, total int generated"))
	for err == nil {
		_, err = rows.Next()
	}
	assert.ErrorIs(t, err, io.EOF)
	var codes []string
	for _, notice := range rows.Notices() {
		codes = append(codes, notice.Code)
	}
	assert.Equal(t, strings.Join(codes, " "), "titleSkipped dateOrder blankRows generatedColumns guardsRemoved")
}

func TestAChangedFileIsNotTheOneThatWasPreviewed(t *testing.T) {
	t.Parallel()
	f := save(t, "a.csv", "n\n1\n")
	assert.Equal(t, load(t.Context(), f, "n int"), "1")
	assert.Equal(t, load(t.Context(), f, "n int"), "1")
	for _, changed := range []string{"n\n2\n", "n\n1\n2\n"} {
		assert.NilError(t, os.WriteFile(f.Path, []byte(changed), 0o600))
		assert.Assert(t, strings.HasPrefix(load(t.Context(), f, "n int"), "PREVIEW_STALE"))
	}
}

func TestAPassStopsWhenItsCallerDoes(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	rows, err := save(t, "a.csv", "n\n"+strings.Repeat("1\n", 100_000)).Rows(ctx, table("n int"))
	cancel()
	for err == nil {
		_, err = rows.Next()
	}
	assert.Assert(t, fault.Is(err, fault.Cancelled), err)
}

func TestOnlyTheTwoFoldersCanBeNamed(t *testing.T) {
	t.Parallel()
	workspace, exports, outside := t.TempDir(), t.TempDir(), t.TempDir()
	for _, folder := range []string{workspace, exports, outside} {
		assert.NilError(t, os.WriteFile(filepath.Join(folder, "a.csv"), nil, 0o600))
	}
	for link, target := range map[string]string{
		"out.csv": outside + "/a.csv", "folder": outside, "dangling.csv": outside + "/none.csv",
		"in.csv": workspace + "/a.csv", "export.csv": exports + "/a.csv",
	} {
		assert.NilError(t, os.Symlink(target, filepath.Join(workspace, link)))
	}
	const refused = "!is not in the workspace"
	for path, want := range map[string]string{
		"a.csv": "", "in.csv": "", "export.csv": "", exports + "/a.csv": "", "none.csv": "!there is no file",
		".": "!is a folder", "out.csv": refused, "folder/a.csv": refused, "folder/none.csv": refused,
		"dangling.csv": refused, outside + "/a.csv": refused, outside + "/none.csv": refused,
		"../" + filepath.Base(outside) + "/a.csv": refused,
	} {
		got := ""
		if f, err := OpenWithin(path, workspace, exports); err == nil {
			f.Close()
		} else {
			got = err.Error()
		}
		expect(t, path, got, want)
	}
}

func TestWhatIsTooLargeIsRefused(t *testing.T) {
	t.Parallel()
	f := save(t, "a.csv", "s\n\"never closed")
	assert.NilError(t, os.Truncate(f.Path, mostFileBytes+1))
	_, err := Open(f.Path)
	assert.ErrorContains(t, err, "larger than 4 GB")
	if !testing.Short() {
		expect(t, "an open quote", load(t.Context(), f, "s text"), "!line 2: the row is longer than 16 MB")
	}
}

func TestTheProposedTableTakesTheFile(t *testing.T) {
	t.Parallel()
	names := map[engine.Class]string{
		engine.TextClass: "text", engine.IntegerClass: "int", engine.DecimalClass: "decimal", engine.FloatClass: "float",
		engine.BooleanClass: "bool", engine.DateClass: "date", engine.TimestampClass: "timestamp", engine.JSONClass: "json",
	}
	d := engine.Descriptor{Quoting: engine.Quoting{Open: "[", Close: "]"}}
	d.Types.Spell = func(t engine.Type) string {
		return strings.NewReplacer("/0", "", "/false", "").Replace(
			fmt.Sprintf("%s/%d/%d/%t", names[t.Class], t.Digits, t.Scale, t.HasZone))
	}
	f := save(t, "a.csv", "People\nid;Zip];price;ratio;ok;day;at;doc;none;phone\n"+
		"1;01234;1.50;1e-30;yes;2024-01-31;2024-01-31T10:00:00.25Z;{};;+4912\n"+
		"2;99999;12;2;no;2024-02-01;2024-01-31 10:00:00+08;[1];;12\n")
	sql, err := f.CreateTable(t.Context(), "t", d)
	assert.NilError(t, err)
	assert.Equal(t, sql, "CREATE TABLE t ([id] int, [Zip]]] text, [price] decimal/18/2, [ratio] float/30, [ok] bool, "+
		"[day] date, [at] timestamp/2/true, [doc] json, [none] text, [phone] text)")
}

func FuzzAnyFileGivesRowsOrACause(f *testing.F) {
	for _, seed := range []string{
		"n,s,d,r\n1,\"a\"\"\r\n\",1/13/2024 1:00 PM,1e-5\n", `[{"n":1,"s":[{}],"d":"2024-01-01T00:00:00Z"}]`,
		`{"source":"","statements":[{"columns":["n"],"rows":[{"n":"1"}]}]}`, "sep=;\nn;r\n\\N;1,234.5", "b\tm\n0x00\t.5",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		file := save(t, "a", content)
		got := load(t.Context(), file, "n int, s text, d instant, r real, b bits, m money, j json")
		assert.Assert(t, !strings.HasPrefix(got, "INTERNAL"), got)
		_, _ = file.CreateTable(t.Context(), "t", engine.Descriptor{Types: engine.Types{
			Spell: func(engine.Type) string { return "" },
		}})
	})
}
