package export

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/render"
)

// xlsxEncoding writes a workbook of one sheet. Its strings stand in their cells, so it keeps nothing from row to row.
type xlsxEncoding struct {
	time time.Time

	archive *zip.Writer
	// packed is what the archive has written and nobody has taken yet. Writing to it cannot fail.
	packed bytes.Buffer
	sheet  io.Writer
	xml    []byte

	columns []sheetColumn
	rows    int64
	refusal error
}

type sheetColumn struct {
	name, letters string
	isFloat       bool
	prefers       engine.Class
}

func (e *xlsxEncoding) take(out []byte) []byte {
	defer e.packed.Reset()
	return append(out, e.packed.Bytes()...)
}

func (e *xlsxEncoding) startFile(out []byte) []byte {
	e.archive = zip.NewWriter(&e.packed)
	e.archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
		return flate.NewWriter(w, flate.BestSpeed)
	})
	for _, part := range workbookParts() {
		e.sheet, _ = e.archive.CreateHeader(&zip.FileHeader{Name: part.name, Method: zip.Deflate, Modified: e.time})
		_, _ = io.WriteString(e.sheet, xmlDeclaration+part.content)
	}
	_ = e.archive.Flush()
	return e.take(out)
}

func (e *xlsxEncoding) startResult(out []byte, _ string, columns []engine.Column) []byte {
	// A number that is wider than its column is shown as ####.
	const leastWidth, mostWidth = SheetDigits + 4, 50
	e.columns, e.rows = nil, 0
	widths := []byte("<cols>")
	for i, column := range columns {
		isFloat := typeHas(column, "real", "float", "double")
		e.columns = append(e.columns, sheetColumn{column.Name, letters(i), isFloat, column.Prefers})
		widths = fmt.Appendf(widths, `<col min="%d" max="%[1]d" width="%d" customWidth="1"/>`,
			i+1, min(max(len(column.Name)+2, leastWidth), mostWidth))
	}
	if len(columns) > 0 {
		_, _ = e.sheet.Write(append(widths, "</cols>"...))
	}
	_, _ = io.WriteString(e.sheet, "<sheetData>")
	return e.row(out, header(columns))
}

// letters names a column, counted from 0, as a spreadsheet does.
func letters(i int) string {
	if i < 26 {
		return string(rune('A' + i))
	}
	return letters(i/26-1) + letters(i%26)
}

func (e *xlsxEncoding) row(out []byte, cells []engine.Cell) []byte {
	if e.rows++; e.rows > SheetRows {
		e.refusal = fault.New(fault.ExportFailed,
			"a sheet holds %d rows below its header, and the result has more. Export it as CSV, or in parts.", SheetRows-1)
		return out
	}
	e.xml = append(strconv.AppendInt(append(e.xml[:0], `<row r="`...), e.rows, 10), `">`...)
	for i, cell := range cells {
		isMisfit := e.rows > 1 && IsMisfit(e.columns[i].prefers, cell)
		style, isNumber := numberStyle(cell, e.columns[i].isFloat)
		if isMisfit {
			style = valueStyle
		}
		switch {
		case cell.Kind == engine.Null:
			if i == 0 && isAllNull(cells) {
				e.appendString(i, valueStyle, []byte(NullMark))
			}
		case isNumber:
			e.startCell(i, style)
			e.xml = append(append(append(e.xml, "><v>"...), cell.Data...), "</v></c>"...)
		case isMisfit:
			e.appendString(i, misfitStyle, SpellMisfit(cell))
		case cell.Kind == engine.Number:
			e.appendString(i, valueStyle, cell.Data)
		case render.IsBinary(cell):
			e.appendString(i, valueStyle, render.AppendHex(nil, cell.Data))
		case e.rows == 1:
			e.appendString(i, headerStyle, cell.Data)
		default:
			e.appendString(i, textStyle, cell.Data)
		}
	}
	e.xml = append(e.xml, "</row>"...)
	_, _ = e.sheet.Write(e.xml)
	return e.take(out)
}

// numberStyle returns the style that shows a number digit for digit, if a spreadsheet can hold it.
func numberStyle(cell engine.Cell, isFloat bool) (style int, isNumber bool) {
	if cell.Kind != engine.Number || !IsNumber(cell.Data) {
		return 0, false
	}
	whole, fraction, _ := bytes.Cut(bytes.TrimPrefix(cell.Data, []byte("-")), []byte("."))
	isMinusZero := cell.Data[0] == '-' && len(bytes.Trim(cell.Data, "-0.")) == 0
	if len(bytes.TrimLeft(whole, "0"))+len(fraction) <= SheetDigits && !bytes.ContainsAny(cell.Data, "eE") {
		return firstNumberStyle + len(fraction), !isMinusZero
	}
	// A spreadsheet's numbers are doubles too, but for the very smallest and largest.
	const smallest, largest = 1e-307, 1e307
	value, _ := strconv.ParseFloat(string(cell.Data), 64)
	return generalStyle, isFloat && math.Abs(value) > smallest && math.Abs(value) < largest
}

func (e *xlsxEncoding) startCell(column, style int) {
	e.xml = strconv.AppendInt(append(append(e.xml, `<c r="`...), e.columns[column].letters...), e.rows, 10)
	e.xml = append(strconv.AppendInt(append(e.xml, `" s="`...), int64(style), 10), '"')
}

func (e *xlsxEncoding) appendString(column, style int, text []byte) {
	const mostCharacters = 32_767
	if len(text) > mostCharacters && len(utf16.Encode(bytes.Runes(text))) > mostCharacters {
		e.refusal = fault.New(fault.ExportFailed, "%s in row %d is longer than the %d characters that a sheet's cell holds. "+
			"Export it as CSV or JSON, or leave the column out.", e.columns[column].name, e.rows-1, mostCharacters)
		return
	}
	e.startCell(column, style)
	e.xml = append(e.xml, ` t="inlineStr"><is><t xml:space="preserve">`...)
	e.xml = append(appendEscaped(e.xml, text), "</t></is></c>"...)
}

// appendEscaped writes what XML cannot hold, or would change, as _x000D_.
func appendEscaped(out, text []byte) []byte {
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		switch {
		case r == '<':
			out = append(out, "&lt;"...)
		case r == '>':
			out = append(out, "&gt;"...)
		case r == '&':
			out = append(out, "&amp;"...)
		case r < ' ' && r != '\t' && r != '\n', r == 0xFFFE, r == 0xFFFF,
			// LibreOffice takes fewer than four digits for an escape too.
			r == '_' && len(text) > 2 && text[1] == 'x' && strings.IndexByte("0123456789abcdefABCDEF", text[2]) >= 0:
			out = fmt.Appendf(out, "_x%04X_", r)
		default:
			out = append(out, text[:size]...)
		}
		text = text[size:]
	}
	return out
}

func (*xlsxEncoding) endResult(out []byte, _ int64) []byte { return out }

func (e *xlsxEncoding) endFile(out []byte) []byte {
	_, _ = io.WriteString(e.sheet, endOfSheet)
	_ = e.archive.Close()
	return e.take(out)
}

func (*xlsxEncoding) notices() []engine.Notice { return nil }

func (e *xlsxEncoding) err() error { return e.refusal }
