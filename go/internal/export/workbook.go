package export

import (
	"fmt"
	"strings"
)

// The styles of a workbook's cells. A number's is the first of those, plus its digits after the point.
const (
	generalStyle = iota
	textStyle
	headerStyle
	// valueStyle is for a string that stands for something else: a long number, bytes or NULL.
	valueStyle
	// misfitStyle is for a misfit that is written as a string. One that is a number has valueStyle.
	misfitStyle
	firstNumberStyle
)

const (
	xmlDeclaration = `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>` + "\n"
	schemas        = "http://schemas.openxmlformats.org/"
	mainNamespace  = `xmlns="` + schemas + `spreadsheetml/2006/main"`
	relationships  = schemas + "officeDocument/2006/relationships"
	contentType    = "application/vnd.openxmlformats-officedocument.spreadsheetml."

	// The mark that Excel puts on a number that is stored as text offers to convert it, which would ruin it.
	endOfSheet = `</sheetData><ignoredErrors><ignoredError sqref="A1:XFD1048576" numberStoredAsText="1"/>` +
		`</ignoredErrors></worksheet>`
)

type workbookPart struct{ name, content string }

// workbookParts are the least that ECMA-376 asks for. The last is the start of the sheet.
func workbookParts() []workbookPart {
	related := func(kindsAndTargets ...string) string {
		list := `<Relationships xmlns="` + schemas + `package/2006/relationships">`
		for i := 0; i < len(kindsAndTargets); i += 2 {
			list += fmt.Sprintf(`<Relationship Id="rId%d" Type="%s/%s" Target="%s"/>`,
				i/2+1, relationships, kindsAndTargets[i], kindsAndTargets[i+1])
		}
		return list + "</Relationships>"
	}
	return []workbookPart{
		{"[Content_Types].xml", `<Types xmlns="` + schemas + `package/2006/content-types">` +
			`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
			`<Default Extension="xml" ContentType="application/xml"/>` +
			`<Override PartName="/xl/workbook.xml" ContentType="` + contentType + `sheet.main+xml"/>` +
			`<Override PartName="/xl/styles.xml" ContentType="` + contentType + `styles+xml"/>` +
			`<Override PartName="/xl/worksheets/sheet1.xml" ContentType="` + contentType + `worksheet+xml"/></Types>`},
		{"_rels/.rels", related("officeDocument", "xl/workbook.xml")},
		{"xl/workbook.xml", `<workbook ` + mainNamespace + ` xmlns:r="` + relationships + `">` +
			`<bookViews><workbookView/></bookViews>` +
			`<sheets><sheet name="Result" sheetId="1" r:id="rId1"/></sheets></workbook>`},
		{"xl/_rels/workbook.xml.rels", related("worksheet", "worksheets/sheet1.xml", "styles", "styles.xml")},
		{"xl/styles.xml", styles()},
		{"xl/worksheets/sheet1.xml", `<worksheet ` + mainNamespace + `><sheetViews><sheetView workbookViewId="0">` +
			`<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>`},
	}
}

func styles() string {
	const firstOwnFormat, textFormat = 164, 49
	const style = `<xf numFmtId="%d" fontId="%d" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1"`
	formats, cells := "", fmt.Sprintf(style+"/>"+style+"/>"+style+"/>", 0, 0, textFormat, 0, textFormat, 1)
	// With the prefix, it stays a string when the cell is edited.
	cells += fmt.Sprintf(style+` quotePrefix="1" applyAlignment="1"><alignment horizontal="right"/></xf>`, 0, 0)
	cells += fmt.Sprintf(style+` quotePrefix="1"/>`, textFormat, 0)
	for scale := range SheetDigits + 1 {
		code := strings.TrimSuffix("0."+strings.Repeat("0", scale), ".")
		formats += fmt.Sprintf(`<numFmt numFmtId="%d" formatCode="%s"/>`, firstOwnFormat+scale, code)
		cells += fmt.Sprintf(style+"/>", firstOwnFormat+scale, 0)
	}
	const font = `<sz val="11"/><name val="Calibri"/></font>`
	return `<styleSheet ` + mainNamespace + `><numFmts>` + formats + `</numFmts>` +
		`<fonts><font>` + font + `<font><b/>` + font + `</fonts>` +
		`<fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>` +
		`<borders><border><left/><right/><top/><bottom/><diagonal/></border></borders>` +
		`<cellStyleXfs><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>` +
		`<cellXfs>` + cells + `</cellXfs>` +
		`<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`
}
