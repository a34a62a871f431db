package tabular

import (
	"errors"
	"io"
	"math"
	"strconv"
	"strings"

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
		m, err := s.part.next()
		switch {
		case errors.Is(err, io.EOF) && !s.hasEnded:
			err = errDamaged
		case m.opens == "c":
			err = s.readCell(m)
		case m.opens == "row":
			s.row, s.fields, s.buffer = numberOr(m.attribute("r"), s.row+1), s.fields[:0], s.buffer[:0]
			if s.rows, s.part.room = s.rows+1, mostRowBytes; s.rows > export.SheetRows {
				err = errDamaged
			}
		case m.closes == "row" && len(s.fields) > 0:
			return record{s.row, s.fields}, nil
		case m.closes == "sheetData":
			s.hasEnded = true
		case m.opens == "mergeCell":
			cells := m.attribute("ref")
			if _, last := address(cells[strings.IndexByte(cells, ':')+1:]); last > s.pass.mergedTo {
				s.pass.merged, s.pass.mergedTo = cells, last
			}
		}
		if err != nil {
			return record{}, unreadable(err)
		}
	}
}

func (s *sheet) readCell(cell markup) error {
	var format numberFormat
	if style := numberOr(cell.attribute("s"), 0); style < len(s.formats) {
		format = s.formats[style]
	}
	column, cellType := len(s.fields)+1, cell.attribute("t")
	if name := cell.attribute("r"); name != "" {
		column, _ = address(name)
	}
	start, hasValue, hasFormula := len(s.buffer), false, false
	for isOpen := true; isOpen; {
		m, err := s.part.nextWithin()
		switch m.opens {
		case "v":
			s.buffer, err = s.part.appendString(s.buffer, "v")
			hasValue = true
		case "is":
			s.buffer, err = s.part.appendString(s.buffer, "is")
		case "f":
			hasFormula = true
		}
		if isOpen = m.closes != "c"; err != nil {
			return err
		}
	}
	f, err := s.value(cellType, start, format)
	if hasFormula && f.form == absent && (!hasValue || cellType != "str") {
		f = field{broken, []byte("=…")}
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
		if format.isMarked && f.form == sheetNumber && math.Abs(value) < 1e15 {
			f.form = number
		}
		return field{f.form, s.buffer[start:]}, nil
	case cellType == "s":
		if s.buffer, err = s.strings.append(s.buffer[:start], numberOr(string(data), -1)); err != nil {
			return field{}, err
		}
	}
	switch data = s.buffer[start:]; {
	case format.isText && format.isMarked:
		return field{marked, data}, nil
	case format.isText:
		return field{quoted, data}, nil
	case len(data) == 0:
		return field{}, nil
	}
	return field{bare, data}, nil
}

// numberOr reads a number that is not negative.
func numberOr(text string, otherwise int) int {
	if n, err := strconv.ParseUint(text, 10, 31); err == nil {
		return int(n)
	}
	return otherwise
}

// address reads a cell's name, such as AB12. Both numbers start at 1.
func address(name string) (column, row int) {
	for ; len(name) > 0 && name[0]-'A' < 26 && column <= mostColumns; name = name[1:] {
		column = column*26 + int(name[0]-'A') + 1
	}
	return column, numberOr(name, 0)
}
