package tabular

import (
	"bytes"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/text/width"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/export"
	"dsh-dbhub-live/internal/phrase"
)

// digits is a number as it is written.
type digits struct {
	isNegative, hasExponent bool
	whole, fraction         []byte
	exponent                int
}

func cutDigits(text []byte) (run, rest []byte) {
	n := 0
	for n < len(text) && text[n]-'0' <= 9 {
		n++
	}
	return text[:n], text[n:]
}

func readDigits(text []byte) (d digits, isNumber bool) {
	const mostExponent = 1000
	if len(text) > 0 && (text[0] == '-' || text[0] == '+') {
		d.isNegative, text = text[0] == '-', text[1:]
	}
	if d.whole, text = cutDigits(text); len(text) > 0 && text[0] == '.' {
		d.fraction, text = cutDigits(text[1:])
	}
	if len(text) > 0 && text[0]|' ' == 'e' {
		exponent, err := strconv.Atoi(string(text[1:]))
		if err != nil || exponent > mostExponent || exponent < -mostExponent {
			return d, false
		}
		d.hasExponent, d.exponent, text = true, exponent, nil
	}
	return d, len(text) == 0 && len(d.whole)+len(d.fraction) > 0
}

// plain returns the number without an exponent or leading zeros.
func (d digits) plain() digits {
	if d.exponent != 0 {
		point := len(d.whole) + d.exponent
		before, after := max(-point, 0), max(d.exponent-len(d.fraction), 0)
		all := []byte(strings.Repeat("0", before) + string(d.whole) + string(d.fraction) + strings.Repeat("0", after))
		d.whole, d.fraction = all[:point+before], all[point+before:]
	}
	for len(d.whole) > 0 && d.whole[0] == '0' {
		d.whole = d.whole[1:]
	}
	return d
}

// scale counts the digits that matter after the point of a plain number.
func (d digits) scale() int { return len(bytes.TrimRight(d.fraction, "0")) }

// mayBeGrouped is true of a number such as 1.500, as it is written.
func (d digits) mayBeGrouped() bool {
	const group = 3
	return len(d.fraction) == group && len(d.whole) > 0 && len(d.whole) <= group && d.whole[0] != '0' && !d.hasExponent
}

// significant returns all the digits that matter.
func (d digits) significant() []byte {
	return bytes.Trim(append(d.whole[:len(d.whole):len(d.whole)], d.fraction...), "0")
}

func (d digits) append(out []byte, scale int) []byte {
	if d.isNegative {
		out = append(out, '-')
	}
	if out = append(out, d.whole...); len(d.whole) == 0 {
		out = append(out, '0')
	}
	if scale = min(scale, len(d.fraction)); scale > 0 {
		out = append(append(out, '.'), d.fraction[:scale]...)
	}
	return out
}

func (c *converter) number(f field) (cell engine.Cell, cause *phrase.Phrase) {
	if f.form == sheetNumber && c.Class != engine.FloatClass {
		if f.data, cause = c.asShown(f.data); cause != nil {
			return cell, cause
		}
	}
	written, isNumber := readDigits(f.data)
	if !isNumber {
		return c.otherNumber(f)
	}
	d, isText := written.plain(), f.form < printed
	if c.isFromJSON && f.form == number && (len(d.fraction) > c.Scale || c.Class == engine.FloatClass || c.IsLoose) {
		if shortest := c.shortestFloat(f.data, d); shortest != nil {
			written, _ = readDigits(shortest)
			f.data, d = shortest, written.plain()
		}
	}
	switch {
	case isText && c.Class != engine.FloatClass && isShortened(f.data):
		return cell, ruined()
	case isText && (c.Scale < 3 || c.doubtsPoint) && written.mayBeGrouped() && d.scale() <= c.Scale:
		return cell, because("the point could be a decimal point, or separate thousands. Write 1500 or 1.5.")
	case d.scale() > max(c.Scale, 0), c.Scale < 0 && len(bytes.TrimRight(d.whole, "0")) > max(len(d.whole)+c.Scale, 0):
		return cell, rounded()
	case c.Class == engine.IntegerClass, c.Class == engine.BooleanClass:
		return c.integer(d)
	case c.Class == engine.FloatClass:
		return c.float(f.data, d, c.Length)
	case c.IsLoose:
		if len(d.fraction) > 0 || d.hasExponent {
			return c.float(f.data, d, 64)
		} else if _, err := strconv.ParseInt(string(f.data), 10, 64); err != nil {
			return c.float(f.data, d, 64)
		}
	case c.Digits > 0 && len(d.whole) > max(c.Digits-c.Scale, 0):
		return cell, outOfRange()
	}
	return numberCell(c.scratch.keep(d.append(c.scratch.bytes, c.Scale))), nil
}

// shortestFloat returns 0.99 for 0.98999999999999999111, which is how sqlite3 spells out that double in JSON.
// It returns nil for any other number, and for one that a decimal column should have with all of its digits.
func (c *converter) shortestFloat(text []byte, d digits) []byte {
	// Past 18 digits, what such a program prints may be wrong.
	const trusted, mostGiven = 18, 20
	if len(d.whole)+len(d.fraction) <= export.SheetDigits || len(d.whole) > export.SheetDigits {
		return nil
	}
	value, _ := strconv.ParseFloat(string(text), 64)
	inFull, _ := readDigits(strconv.AppendFloat(nil, value, 'e', mostGiven, 64))
	given, exact := d.significant(), inFull.significant()
	if len(given) <= export.SheetDigits || len(given) > mostGiven {
		return nil
	}
	start := func(digits []byte) int {
		return atoi(slices.Concat(digits, bytes.Repeat([]byte("0"), trusted))[:trusted])
	}
	shortest := strconv.AppendFloat(nil, value, 'g', -1, 64)
	short, _ := readDigits(shortest)
	if gap := start(exact) - start(given); gap < -1 || gap > 1 ||
		c.Class != engine.FloatClass && !c.IsLoose && len(short.significant()) > export.SheetDigits {
		return nil
	}
	return shortest
}

func (c *converter) integer(d digits) (engine.Cell, *phrase.Phrase) {
	var size uint64
	for _, digit := range d.whole {
		if size > (math.MaxUint64-uint64(digit-'0'))/10 {
			return engine.Cell{}, outOfRange()
		}
		size = size*10 + uint64(digit-'0')
	}
	if d.isNegative = d.isNegative && size > 0; d.isNegative && size > -uint64(c.Min) || !d.isNegative && size > c.Max {
		return engine.Cell{}, outOfRange()
	}
	return numberCell(c.scratch.keep(d.append(c.scratch.bytes, 0))), nil
}

// float takes a number if the nearest float, printed with as many digits, is that number again.
func (c *converter) float(text []byte, d digits, bits int) (engine.Cell, *phrase.Phrase) {
	alwaysKept := export.SheetDigits
	if bits == 32 {
		alwaysKept = 6
	}
	if len(d.whole)+len(d.fraction) > alwaysKept {
		value, err := strconv.ParseFloat(string(text), bits)
		if err != nil {
			return engine.Cell{}, outOfRange()
		}
		given := d.significant()
		isPrintedWith := func(precision int) bool {
			var buffer [32]byte
			again, _ := readDigits(strconv.AppendFloat(buffer[:0], value, 'e', precision, bits))
			return bytes.Equal(again.significant(), given)
		}
		if !isPrintedWith(-1) && !isPrintedWith(len(given)-1) {
			return engine.Cell{}, rounded()
		}
	}
	return numberCell(bytes.TrimPrefix(text, []byte("+"))), nil
}

// groupedNumber has separators between its thousands that can be nothing else: 1,234.5, 1,234,567 or 1 234.
var groupedNumber = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[-+]?[1-9]\d{0,2}` +
		`(?:(?:,\d{3})+\.\d+|(?:,\d{3}){2,}|(?:[\x{A0}\x{202F}]\d{3})+(?:\.\d+)?)$`)
})

// otherNumber reads what is more than a sign, digits and a point.
func (c *converter) otherNumber(f field) (cell engine.Cell, cause *phrase.Phrase) {
	word := strings.ToLower(string(f.data))
	switch digit, isTruth := truth(f.data); {
	case narrow(word) != word:
		return c.number(field{f.form, []byte(narrow(word))})
	case groupedNumber().Match(f.data):
		return c.number(field{number, []byte(strings.NewReplacer(",", "", "\u00a0", "", "\u202f", "").Replace(word))})
	case isTruth && c.Class == engine.IntegerClass && (word[0] == 't' || word[0] == 'f' || f.form == binary):
		return numberCell([]byte(digit)), nil
	case c.HasNaN && word == "nan":
		return numberCell([]byte("NaN")), nil
	case c.HasInfinity && (word == "inf" || word == "+inf" || word == "infinity"):
		return numberCell([]byte("Infinity")), nil
	case c.HasInfinity && (word == "-inf" || word == "-infinity"):
		return numberCell([]byte("-Infinity")), nil
	case strings.Contains(word, ",") && strings.Trim(word, "0123456789,.+- \u00a0\u202f") == "":
		return cell, because("the comma could be a decimal comma, or separate thousands. Write numbers as 1234.5.")
	}
	return cell, because("this is not a number.")
}

// narrow gives ASCII for the digits and signs that an East Asian keyboard or a typesetter writes.
func narrow(text string) string { return strings.ReplaceAll(width.Fold.String(text), "−", "-") }

// asShown gives the 15 digits that a spreadsheet shows and keeps. Any further ones come of its arithmetic.
func (c *converter) asShown(text []byte) ([]byte, *phrase.Phrase) {
	d, _ := readDigits(text)
	if d = d.plain(); len(d.whole) > export.SheetDigits {
		return nil, ruined()
	} else if len(d.whole)+d.scale() <= export.SheetDigits {
		return text, nil
	}
	value, _ := strconv.ParseFloat(string(text), 64)
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', export.SheetDigits, 64), 64)
	return c.scratch.keep(strconv.AppendFloat(c.scratch.bytes, value, 'f', -1, 64)), nil
}

// isShortened reports whether text is what a spreadsheet saves of a long number, such as 1.23457E+17.
func isShortened(text []byte) bool {
	const shortenedFrom = 11
	if n := len(text); n < len("1E+11") || text[n-4] != 'E' || text[n-3] != '+' {
		return false
	}
	d, isNumber := readDigits(text)
	return isNumber && len(d.whole) == 1 && d.exponent >= shortenedFrom && d.exponent > len(d.fraction)
}

func ruined() *phrase.Phrase {
	return because("a spreadsheet has dropped the last digits of this long number. " +
		"Get it again from its source, into a column that is formatted as text.")
}

func rounded() *phrase.Phrase {
	return because("the column would round this value. Round it first, or widen the column.")
}

func outOfRange() *phrase.Phrase { return because("the number is out of the column's range.") }
