package tabular

import (
	"archive/zip"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
)

// book returns a workbook with a sheet for each of the rows' XML, under the header "v". Its styles are General, a date,
// a date and time, a time, a span of hours, a postcode, and an amount whose format has the letters of a date.
func book(t *testing.T, properties, shared string, sheets ...string) string {
	const kind = `Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/`
	parts := map[string]string{
		"_rels/.rels": `<Relationships><Relationship ` + kind + `officeDocument" Target="/xl/workbook.xml"/></Relationships>`,
		"xl/s.xml":    "<sst><si><t>v</t></si>" + shared + "</sst>",
		"xl/styles.xml": `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="yyyy&quot;年&quot;m/d\ h:mm"/>` +
			`<numFmt numFmtId="165" formatCode="00000"/><numFmt numFmtId="166" formatCode="[Red]0.0&quot; days&quot;"/>` +
			`</numFmts><cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="21"/><xf numFmtId="46"/>` +
			`<xf numFmtId="165"/><xf numFmtId="166"/></cellXfs></styleSheet>`,
	}
	listed, related := "", `<Relationship `+kind+`styles" Target="styles.xml"/>`+
		`<Relationship `+kind+`sharedStrings" Target="s.xml"/>`
	for i, rows := range sheets {
		listed += fmt.Sprintf(`<sheet name="S%d" r:id="r%[1]d"/>`, i)
		related += fmt.Sprintf(`<Relationship Id="r%d" %sworksheet" Target="%[1]d.xml"/>`, i, kind)
		if rows != "" {
			rows = `<row r="2"><c r="B2" t="s"><v>0</v></c></row>` + rows
		}
		parts[fmt.Sprintf("xl/%d.xml", i)] = "<worksheet><sheetData>" + rows + "</sheetData></worksheet>"
	}
	parts["xl/workbook.xml"] = "<workbook>" + properties + "<sheets>" + listed + "</sheets></workbook>"
	parts["xl/_rels/workbook.xml.rels"] = "<Relationships>" + related + "</Relationships>"
	var packed strings.Builder
	archive := zip.NewWriter(&packed)
	for name, content := range parts {
		part, err := archive.CreateHeader(&zip.FileHeader{Name: name})
		assert.NilError(t, err)
		_, _ = io.WriteString(part, content)
	}
	assert.NilError(t, archive.Close())
	return packed.String()
}

// row returns a row with one cell, given what follows the name in its tag.
func row(cell string) string { return `<row><c/><c ` + cell + `</c></row>` }

func TestAWorkbooksCells(t *testing.T) {
	t.Parallel()
	const shared = `<si><r><t>東</t></r><r><rPr><b/></rPr><t>京</t></r><rPh><t>トウキョウ</t></rPh></si>`
	for _, c := range [][3]string{
		{"text", `t="s"><v>1</v>`, `"東京"`},
		{"text", `t="inlineStr"><is><t>a_x000D_&amp;_x005F_x0041__xD83D__xDE00_</t></is>`, `"a\r&_x0041_😀"`},
		{"text", `x='>' t = 'inlineStr'><x:is><!-- <t> --><x:t><![CDATA[<a>]]>&#x597D;</x:t></x:is>`, `"<a>好"`},
		{"text", `t="str"><f>A1</f><v>cached</v>`, `"cached"`},
		{"text", `s="5"><v>1234</v>`, `"01234"`},
		{"text", `><v>13800138000</v>`, `"13800138000"`},
		{"money", `><f>0.1+0.2</f><v>0.30000000000000004</v>`, "0.3"},
		{"money", `s="6"><v>1.1000000000000001</v>`, "1.1"},
		{"double", `><v>0.30000000000000004</v>`, "0.30000000000000004"},
		{"bool", `t="b"><v>1</v>`, "1"},
		{"date", `s="1"><v>45322</v>`, `"2024-01-31"`},
		{"date", `t="d"><v>2024-01-31T00:00:00</v>`, `"2024-01-31"`},
		{"timestamp", `s="2"><v>45322.604166666664</v>`, `"2024-01-31 14:30:00"`},
		{"time", `s="3"><v>0.60416666666666663</v>`, `"14:30:00"`},
		{"time", `s="4"><v>1.5</v>`, `"36:00:00"`},
		{"text", `><v>1.1010119900307701E+17</v>`, "!line 3, column v (text): a spreadsheet has dropped"},
		{"bigint", `><v>9007199254740990</v>`, "!dropped the last digits"},
		{"int", `s="1"><v>45322</v>`, "!not a number"},
		{"date", `s="1"><v>60</v>`, "!shows an error"},
		{"text", `t="e"><v>#N/A</v>`, "!shows an error"},
		{"int", `><f>1+1</f><v></v>`, "!not been calculated"},
		{"text", `t="s"><v>7</v>`, "!damaged"},
	} {
		expect(t, c[1], load(t.Context(), save(t, "a.xlsx", book(t, "", shared, row(c[1]))), "v "+c[0]), c[2])
	}
}

func TestAWorkbookAsAWhole(t *testing.T) {
	t.Parallel()
	day := row(`s="1"><v>43860</v>`)
	for _, c := range [][2]string{
		{book(t, `<workbookPr date1904="1"/>`, "", "", day), `"2024-01-31"`},
		{book(t, "", "", day, day), `!several sheets have data: "S0", "S1"`},
		{book(t, "", "", day+`<mergeCell ref="B3:B4"/>`), "!B3:B4 are merged"},
		{book(t, "", "", `<mergeCell ref="A1:C1"/>`+day), `"2020-01-30"`},
		{book(t, "", "", ""), "!the file is empty"},
		{book(t, "", "", day)[:500], "!cannot be read"},
	} {
		expect(t, c[1], load(t.Context(), save(t, "a.xlsx", c[0]), "v date"), c[1])
	}
}

func TestSharedStringsPastTheMemoryComeFromAFile(t *testing.T) {
	t.Parallel()
	shared := "<si><t>" + strings.Repeat("x", spillAfter-2) + "</t></si><si><t>abc</t></si><si><t>d</t></si>"
	f := save(t, "a.xlsx", book(t, "", shared, row(`t="s"><v>3</v>`)+row(`t="s"><v>2</v>`)))
	assert.Equal(t, load(t.Context(), f, "v text"), `"d" / "abc"`)
	assert.Assert(t, f.strings.texts.file != nil)
	assert.Equal(t, load(t.Context(), f, "v text"), `"d" / "abc"`)

	changed := book(t, "", strings.Replace(shared, "abc", "abd", 1), row(`t="s"><v>3</v>`)+row(`t="s"><v>2</v>`))
	assert.NilError(t, os.WriteFile(f.Path, []byte(changed), 0o600))
	assert.Assert(t, strings.HasPrefix(load(t.Context(), f, "v text"), "PREVIEW_STALE"))
}

func TestAPackedWorkbookIsRefusedByItsDirectory(t *testing.T) {
	t.Parallel()
	var packed strings.Builder
	archive := zip.NewWriter(&packed)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: "xl/worksheets/sheet1.xml", UncompressedSize64: 1 << 30})
	assert.NilError(t, err)
	assert.NilError(t, archive.Close())
	expect(t, "packed", load(t.Context(), save(t, "a.xlsx", packed.String()), "v text"), "!unpacks to 1024 MB")
}

func FuzzAnySheetGivesRowsOrACause(f *testing.F) {
	f.Add(row(`r="B3" s="2"><f>1</f><v>45322.5</v>`), `<si><r><t>a&amp;_x000D_</t></r></si>`)
	f.Add(row(`t="s"><v>1</v>`)+`<mergeCell ref="A1:B2"/><!-- --><?a ?>`, `<si><t><![CDATA[a]]></t></si>`)
	f.Fuzz(func(t *testing.T, rows, shared string) {
		got := load(t.Context(), save(t, "a.xlsx", book(t, "", shared, rows)), "v any")
		assert.Assert(t, !strings.HasPrefix(got, "INTERNAL"), got)
	})
}
