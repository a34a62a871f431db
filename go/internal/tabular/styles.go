package tabular

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

type stylesPart struct {
	Formats []struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	} `xml:"numFmts>numFmt"`
	Styles []struct {
		Format   int  `xml:"numFmtId,attr"`
		IsMarked bool `xml:"quotePrefix,attr"`
	} `xml:"cellXfs>xf"`
}

// numberFormat is what the way in which a cell is shown says of its value. Only this tells a date from a number.
type numberFormat struct {
	isMarked, isText, hasDate, hasTime, isDuration bool
	// width and scale count the zeros of a format such as 00000 or 0.00, before its point and after it.
	width, scale int
}

func (s stylesPart) formats() []numberFormat {
	// These show no part of the value: text, padding, a colour, a condition or a locale.
	decoration := regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]]*\]|general|e[-+]`)
	duration, zeros := regexp.MustCompile(`\[(h+|m+|s+)\]`), regexp.MustCompile(`^(0+)(?:\.(0+))?$`)
	codes := map[int]string{}
	for _, format := range s.Formats {
		codes[format.ID] = strings.ToLower(format.Code)
	}
	formats := make([]numberFormat, len(s.Styles))
	for i, style := range s.Styles {
		code, isCustom := codes[style.Format]
		if !isCustom {
			code = builtInFormat(style.Format)
		}
		shown := decoration.ReplaceAllString(code, "")
		f := numberFormat{isMarked: style.IsMarked, isText: code == "@", hasTime: strings.ContainsAny(shown, "hs")}
		f.hasDate = strings.ContainsAny(shown, "yd") || !f.hasTime && strings.Contains(shown, "m")
		f.isDuration = duration.MatchString(code)
		if parts := zeros.FindStringSubmatch(code); parts != nil {
			f.width, f.scale = len(parts[1]), len(parts[2])
		}
		formats[i] = f
	}
	return formats
}

// builtInFormat stands in for the formats of ECMA-376, 18.8.30. Those from 27 to 36 and from 50 on are East Asian.
func builtInFormat(id int) string {
	switch {
	case id == 2:
		return "0.00"
	case id == 22:
		return "d h"
	case id == 46:
		return "[h]"
	case id == 49:
		return "@"
	case id >= 18 && id <= 21, id >= 32 && id <= 35, id == 45, id == 47, id == 55, id == 56:
		return "h"
	case id >= 14 && id <= 17, id >= 27 && id <= 36, id >= 50 && id <= 58:
		return "d"
	}
	return ""
}

// append writes a cell's number as a date, a time or digits.
func (f numberFormat) append(out []byte, value float64, startsIn1904 bool) ([]byte, form) {
	const day, lastDay, fraction = 24 * time.Hour, 2_958_465, ".999"
	if !f.hasDate && !f.hasTime && !f.isDuration {
		return f.appendDigits(out, value), sheetNumber
	}
	// A day's fraction is good for milliseconds.
	whole := math.Floor(value)
	days, clock := int(whole), time.Duration((value-whole)*float64(day)).Round(time.Millisecond)
	// Excel counts a 29 February 1900, and other programs do not, so they disagree on the days before.
	epoch, firstDay := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC), 61
	if startsIn1904 {
		epoch, firstDay = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC), 0
	}
	moment := epoch.AddDate(0, 0, days).Add(clock)
	switch {
	case !(value >= 0 && value <= lastDay+1):
	case f.isDuration, !f.hasDate && days <= 1:
		return moment.AppendFormat(fmt.Appendf(out, "%02d", days*24+int(clock.Hours())), ":04:05"+fraction), quoted
	case days < firstDay:
	case clock == 0 && !f.hasTime:
		return moment.AppendFormat(out, time.DateOnly), quoted
	default:
		return moment.AppendFormat(out, time.DateTime+fraction), quoted
	}
	return append(out, "####"...), broken
}

// appendDigits adds the zeros that the format shows, as in a postcode or a price, and takes no digit away.
func (f numberFormat) appendDigits(out []byte, value float64) []byte {
	if f.width > 1 || f.scale > 0 {
		width := f.width + f.scale + min(f.scale, 1)
		shown := fmt.Appendf(out, "%0*.*f", width, f.scale, value)
		if again, _ := strconv.ParseFloat(string(shown[len(out):]), 64); again == value {
			return shown
		}
	}
	if size := math.Abs(value); size >= 1e21 || size < 1e-21 {
		return strconv.AppendFloat(out, value, 'g', -1, 64)
	}
	return strconv.AppendFloat(out, value, 'f', -1, 64)
}
