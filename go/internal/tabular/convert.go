package tabular

import (
	"bytes"
	byteorder "encoding/binary"
	"encoding/hex"
	"encoding/json"
	"math/bits"
	"strconv"
	"strings"
	"unicode/utf8"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/export"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/render"
)

// converter makes the values of one column. Where a method returns a phrase, that is why a field has no value.
type converter struct {
	engine.Type
	// place is that of the column's field in a record.
	place     int
	takesNull bool
	// keepsEmpty means that the empty string is a value, though the column is not for text.
	keepsEmpty bool
	isFromJSON bool
	// doubtsPoint means that 1.500 may be 1500, however many decimals the column has.
	doubtsPoint bool
	order       dateOrder
	scratch     *scratch
}

// scratch holds those of a row's values that are not as the source has them.
type scratch struct{ bytes []byte }

// keep takes the scratch with a value appended, and returns the value.
func (s *scratch) keep(grown []byte) []byte {
	value := grown[len(s.bytes):]
	s.bytes = grown
	return value
}

func because(format string, fields ...any) *phrase.Phrase { return new(phrase.New(format, fields...)) }

func textCell(data []byte) engine.Cell   { return engine.Cell{Kind: engine.Text, Data: data} }
func numberCell(data []byte) engine.Cell { return engine.Cell{Kind: engine.Number, Data: data} }

func (c *converter) takesText() bool { return c.Class <= engine.TextClass }

func (c *converter) takesDate() bool {
	return c.Class == engine.DateClass || c.Class == engine.TimestampClass
}

func (c *converter) convert(f field) (cell engine.Cell, cause *phrase.Phrase) {
	if f.form == marked {
		if cell, isKept := c.misfit(f.data); isKept {
			return cell, nil
		}
		f.form = quoted
	}
	if c.Class >= engine.BooleanClass && f.form != binary {
		f.data = trim(f.data)
	}
	switch isEmpty := len(f.data) == 0 && !c.takesText() && f.form != binary; {
	case f.form == broken:
		return cell, because("the cell shows an error, or its formula has not been calculated. " +
			"Put it right in a spreadsheet, and save the file.")
	case isEmpty && c.IsLoose && (f.form == printed || f.form == quoted && c.keepsEmpty):
		return textCell(f.data), nil
	case f.form == absent, isEmpty && f.form != printed && (f.form != jsonString || c.Class != engine.JSONClass):
		if !c.takesNull {
			return cell, because("the value is missing, and the column cannot be NULL.")
		}
		return cell, nil
	}
	switch c.Class {
	case engine.AnyClass:
		cell, cause = c.asItIs(f)
	case engine.JSONClass:
		cell, cause = c.json(f)
	case engine.BinaryClass:
		cell, cause = c.binary(f)
	case engine.BitsClass:
		cell, cause = c.bits(f)
	case engine.BooleanClass:
		cell, cause = c.boolean(f)
	case engine.IntegerClass, engine.DecimalClass, engine.FloatClass:
		cell, cause = c.number(f)
	case engine.DateClass, engine.TimestampClass:
		cell, cause = c.timestamp(f)
	case engine.TimeClass:
		cell, cause = c.time(f)
	default:
		if cell, cause = c.text(f); c.Respell != nil {
			cell.Data = c.Respell(cell.Data)
		}
	}
	if cause == nil && c.Keeps != nil && (cell.Kind == engine.Text || !c.IsLoose) && !c.Keeps(cell.Data) {
		if cause = because("the column cannot hold this value as it is."); bytes.IndexByte(cell.Data, 0) >= 0 {
			cause = because("the text has a zero byte, which the column cannot hold.")
		}
	}
	return cell, cause
}

// misfit returns the value that an export has marked, if the column would keep it as it is.
func (c *converter) misfit(text []byte) (cell engine.Cell, isKept bool) {
	cell = export.ReadMisfit(c.Class, text)
	d, isNumber := readDigits(trim(text))
	switch {
	case !c.IsLoose:
		return cell, false
	case cell.Kind == engine.Number:
		_, cause := c.float(text, d.plain(), 64)
		return cell, cause == nil && export.IsMisfit(c.Class, cell)
	}
	return cell, (!isNumber || c.Class < engine.BooleanClass) && (c.Keeps == nil || c.Keeps(text))
}

func (c *converter) text(f field) (cell engine.Cell, cause *phrase.Phrase) {
	switch f.form {
	case binary, printed:
		if !utf8.Valid(f.data) && !c.IsLoose {
			return cell, because("the value is bytes that are not UTF-8 text.")
		} else if f.form == binary && c.IsLoose {
			return engine.Cell{Kind: engine.Binary, Data: f.data}, nil
		}
	case sheetNumber:
		if f.data, cause = c.asShown(f.data); cause != nil {
			return cell, cause
		}
	case bare:
		if isShortened(f.data) {
			return cell, ruined()
		}
	}
	if c.Length > 0 && len(f.data) > c.Length && utf8.RuneCount(f.data) > c.Length {
		return cell, because("the text has %d characters, and the column holds %d.", utf8.RuneCount(f.data), c.Length)
	}
	return textCell(f.data), nil
}

// asItIs is for a column that takes any kind of value.
func (c *converter) asItIs(f field) (engine.Cell, *phrase.Phrase) {
	switch {
	case f.form == number, f.form == sheetNumber, f.form == bare && export.IsNumber(f.data):
		if cell, cause := c.number(f); cause == nil || f.form == sheetNumber {
			return cell, cause
		}
	case f.form == bare && export.IsHex(f.data):
		return c.binary(f)
	}
	return c.text(f)
}

func (c *converter) json(f field) (engine.Cell, *phrase.Phrase) {
	isValid := json.Valid(f.data) && utf8.Valid(f.data)
	// Many programs write a document as a string. Any other string is one in its own right.
	if f.form == jsonString && (!isValid || f.data[0] != '{' && f.data[0] != '[') {
		return textCell(c.scratch.keep(render.AppendJSON(c.scratch.bytes, textCell(f.data)))), nil
	} else if !isValid {
		return engine.Cell{}, because("this is not valid JSON.")
	}
	return textCell(f.data), nil
}

func (c *converter) binary(f field) (cell engine.Cell, cause *phrase.Phrase) {
	data, isBytes := c.bytesOf(f)
	switch {
	case isBytes:
	case c.IsLoose:
		return c.asItIs(f)
	// PostgreSQL has a second way to print bytes, with backslashes.
	case f.form == printed && bytes.IndexByte(f.data, '\\') < 0:
		data = f.data
	default:
		return cell, because(`write bytes in hex, as 0x00FF or \x00ff.`)
	}
	if c.Length > 0 && (len(data) > c.Length || c.IsPadded && len(data) < c.Length) {
		return cell, because("the value has %d bytes, and the column holds %d.", len(data), c.Length)
	}
	return engine.Cell{Kind: engine.Binary, Data: data}, nil
}

func (c *converter) bytesOf(f field) (data []byte, isBytes bool) {
	if f.form == binary {
		return f.data, true
	}
	if !bytes.HasPrefix(f.data, []byte(`\x`)) && (f.form == printed || !bytes.HasPrefix(f.data, []byte("0x"))) {
		return nil, false
	}
	grown, err := hex.AppendDecode(c.scratch.bytes, f.data[2:])
	return c.scratch.keep(grown), err == nil
}

func (c *converter) bits(f field) (cell engine.Cell, cause *phrase.Phrase) {
	const wordBytes = 8
	value, err := strconv.ParseUint(string(f.data), 10, 64)
	if data, isBytes := c.bytesOf(f); isBytes && len(data) <= wordBytes {
		value = byteorder.BigEndian.Uint64(append(make([]byte, wordBytes-len(data), wordBytes), data...))
	} else if digit, isTruth := truth(f.data); isTruth {
		value = uint64(digit[0] - '0')
	} else if err != nil || f.form != number && len(bytes.Trim(f.data, "01")) == 0 { // 10 could be two or ten
		return cell, because(`write bytes in hex, as 0x00FF or \x00ff.`)
	}
	if bits.Len64(value) > c.Length {
		return cell, outOfRange()
	}
	data := c.scratch.keep(byteorder.BigEndian.AppendUint64(c.scratch.bytes, value))
	return engine.Cell{Kind: engine.Binary, Data: data[wordBytes-(c.Length+7)/8:]}, nil
}

func (c *converter) boolean(f field) (engine.Cell, *phrase.Phrase) {
	if digit, isTruth := truth(f.data); isTruth {
		return numberCell(c.scratch.keep(append(c.scratch.bytes, digit...))), nil
	} else if c.Max > 0 {
		return c.number(f)
	}
	return engine.Cell{}, because("this is neither true nor false.")
}

// truth returns 1 or 0 for a word that means it. MySQL's BIT(1) comes as a byte.
func truth(word []byte) (digit string, isTruth bool) {
	switch strings.ToLower(string(word[:min(len(word), len("false")+1)])) {
	case "1", "t", "true", "y", "yes", "on", "是", "\x01", "0x01":
		return "1", true
	case "0", "f", "false", "n", "no", "off", "否", "\x00", "0x00":
		return "0", true
	}
	return "", false
}
