package tabular

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"dsh-dbhub-live/internal/export"
)

// sheet reads the rows of a worksheet.
type sheet struct {
	*workbook
	part *part
	// row is the number of the last one, rows counts them, and hasEnded says that the end of all has been seen.
	row, rows int
	hasEnded  bool
	fields    []field
	buffer    []byte
}

func (w *workbook) openSheet(name string) (*sheet, error) {
	p, err := w.openPart(name)
	return &sheet{workbook: w, part: p}, err
}

func (s *sheet) next() (record, error) {
	for {
		token, err := s.part.RawToken()
		if errors.Is(err, io.EOF) && !s.hasEnded {
			return record{}, errDamaged
		} else if err != nil {
			return record{}, unreadable(err)
		}
		switch element := token.(type) {
		case xml.StartElement:
			switch element.Name.Local {
			case "row":
				s.row, s.fields, s.buffer = numberOr(attribute(element, "r"), s.row+1), s.fields[:0], s.buffer[:0]
				if s.rows++; s.rows > export.SheetRows {
					return record{}, errDamaged
				}
				s.part.room = mostRowBytes
			case "c":
				if err := s.readCell(element); err != nil {
					return record{}, unreadable(err)
				}
			case "mergeCell":
				cells := attribute(element, "ref")
				if _, last := address(cells[strings.IndexByte(cells, ':')+1:]); last > s.pass.mergedTo {
					s.pass.merged, s.pass.mergedTo = cells, last
				}
			}
		case xml.EndElement:
			s.hasEnded = s.hasEnded || element.Name.Local == "sheetData"
			if element.Name.Local == "row" && len(s.fields) > 0 {
				return record{s.row, s.fields}, nil
			}
		}
	}
}

func (s *sheet) readCell(cell xml.StartElement) error {
	start, hasValue, hasFormula := len(s.buffer), false, false
	for isOpen := true; isOpen; {
		token, err := s.part.token()
		switch element := token.(type) {
		case xml.StartElement:
			switch name := element.Name.Local; name {
			case "v", "is":
				s.buffer, err = s.part.appendString(s.buffer, name)
				hasValue = true
			case "f":
				hasFormula = true
			}
		case xml.EndElement:
			isOpen = element.Name.Local != "c"
		}
		if err != nil {
			return err
		}
	}
	var format numberFormat
	if style := numberOr(attribute(cell, "s"), 0); style >= 0 && style < len(s.formats) {
		format = s.formats[style]
	}
	f, err := s.value(attribute(cell, "t"), start, format)
	if hasFormula && f.form == absent && (!hasValue || attribute(cell, "t") != "str") {
		f = field{broken, []byte("=…")}
	}
	column := len(s.fields) + 1
	if name := attribute(cell, "r"); name != "" {
		column, _ = address(name)
	}
	if column <= len(s.fields) || column > mostColumns {
		return errDamaged
	} else if len(s.buffer) > mostRowBytes {
		return rowTooLong(s.row)
	}
	s.fields = append(append(s.fields, make([]field, column-len(s.fields)-1)...), f)
	return err
}

// value reads what a cell of a type has put in the buffer, from start on.
func (s *sheet) value(cellType string, start int, format numberFormat) (f field, err error) {
	data := s.buffer[start:]
	switch {
	case len(data) == 0 && cellType != "inlineStr":
		return field{}, nil
	case cellType == "b" && string(data) == "0":
		return field{bare, []byte("FALSE")}, nil
	case cellType == "b":
		return field{bare, []byte("TRUE")}, nil
	case cellType == "e":
		return field{broken, data}, nil
	case cellType == "" || cellType == "n":
		value, err := strconv.ParseFloat(string(trim(data)), 64)
		if err != nil {
			return field{broken, data}, nil //nolint:nilerr // the row's error then names the column
		}
		s.buffer, f.form = format.append(s.buffer[:start], value, s.startsIn1904)
		return field{f.form, s.buffer[start:]}, nil
	case cellType == "s":
		if s.buffer, err = s.appendShared(s.buffer[:start], numberOr(string(data), -1)); err != nil {
			return field{}, err
		}
	}
	switch data = s.buffer[start:]; {
	case format.isText:
		return field{quoted, data}, nil
	case len(data) == 0:
		return field{}, nil
	}
	return field{bare, data}, nil
}

// token is the next one within an element.
func (p *part) token() (xml.Token, error) {
	token, err := p.RawToken()
	if errors.Is(err, io.EOF) {
		err = errDamaged
	}
	return token, err
}

// appendString reads to the end of the named element. It joins the runs of a rich text, without their phonetic guides.
func (p *part) appendString(out []byte, name string) ([]byte, error) {
	start, inText, inGuide := len(out), name == "v", false
	for {
		token, err := p.token()
		switch element := token.(type) {
		case xml.StartElement:
			inText, inGuide = element.Name.Local == "t", inGuide || element.Name.Local == "rPh"
		case xml.CharData:
			if inText && !inGuide {
				out = append(out, element...)
			}
		case xml.EndElement:
			if element.Name.Local == name {
				return append(out[:start], unescapeCodes(out[start:])...), nil
			}
			inText, inGuide = false, inGuide && element.Name.Local != "rPh"
		}
		if err != nil {
			return nil, err
		}
	}
}

// unescapeCodes reads _x000D_, which is how a workbook holds a character that XML cannot.
func unescapeCodes(text []byte) []byte {
	if !bytes.Contains(text, []byte("_x")) {
		return text
	}
	var out []byte
	for len(text) > 0 {
		code, length := export.EscapedCode(text)
		if length == 0 {
			out, text = append(out, text[0]), text[1:]
			continue
		}
		if second, more := export.EscapedCode(text[length:]); utf16.IsSurrogate(code) && more > 0 {
			code, length = utf16.DecodeRune(code, second), length+more
		}
		out, text = utf8.AppendRune(out, code), text[length:]
	}
	return out
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func numberOr(text string, otherwise int) int {
	if text == "" {
		return otherwise
	}
	if n, err := strconv.Atoi(text); err == nil {
		return n
	}
	return otherwise
}

// address reads a cell's name, such as AB12. Both numbers start at 1.
func address(name string) (column, row int) {
	for ; name != "" && name[0]-'A' < 26 && column <= mostColumns; name = name[1:] {
		column = column*26 + int(name[0]-'A') + 1
	}
	return column, numberOr(name, 0)
}
