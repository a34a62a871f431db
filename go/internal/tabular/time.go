package tabular

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/phrase"
)

// dateOrder says how a column writes a date whose year comes last.
type dateOrder uint8

const (
	unknownOrder dateOrder = iota
	dayFirst
	monthFirst
)

const months = 12

type datePatterns struct{ yearFirst, yearLast, named *regexp.Regexp }

var dates = sync.OnceValue(func() datePatterns {
	const rest = `(?:(?:T|,? +)(.+))?$`
	return datePatterns{
		yearFirst: regexp.MustCompile(`^(?:(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?)日?|(\d{4})(\d\d)(\d\d))` + rest),
		yearLast:  regexp.MustCompile(`^(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d)` + rest),
		named:     regexp.MustCompile(`^((?:\d\d?[- ][A-Za-z]{3,9}|[A-Za-z]{3,9} \d\d?),?[- ]\d{4})` + rest),
	}
})

// orderOf returns the order that a date must have, if only one will do.
func orderOf(text []byte) dateOrder {
	if text = trim(text); len(text) < len("1/1/24") || text[0]-'0' > 9 || hasShape(text, "000") {
		return unknownOrder
	}
	switch parts := dates().yearLast.FindSubmatch(text); {
	case parts == nil:
	case atoi(parts[1]) > months && atoi(parts[2]) <= months:
		return dayFirst
	case atoi(parts[2]) > months && atoi(parts[1]) <= months:
		return monthFirst
	}
	return unknownOrder
}

// atoi reads a few digits.
func atoi(digits []byte) (n int) {
	for _, digit := range digits {
		n = n*10 + int(digit-'0')
	}
	return n
}

// hasShape reports whether text starts like the shape, in which 0 is any digit.
func hasShape(text []byte, shape string) bool {
	if len(text) < len(shape) {
		return false
	}
	for i := range len(shape) {
		if text[i] != shape[i] && (shape[i] != '0' || text[i]-'0' > 9) {
			return false
		}
	}
	return true
}

func isISODate(text []byte) bool {
	const end = len(time.DateOnly)
	return hasShape(text, "0000-00-00") && (len(text) == end || text[end] == ' ' || text[end] == 'T')
}

func notADate() *phrase.Phrase {
	return because("this is not a date. Write it as 2024-01-31, or as 2024-01-31 14:30:00.")
}

// cutDate returns the date that text starts with, as 2024-01-31, and the time after it.
func (c *converter) cutDate(text []byte) (date, rest []byte, cause *phrase.Phrase) {
	const end = len(time.DateOnly)
	if isISODate(text) {
		return text[:end], trim(text[min(end+1, len(text)):]), nil
	}
	var year, month, day int
	if parts := dates().yearFirst.FindSubmatch(text); parts != nil {
		either := func(i int) int { return atoi(parts[i]) + atoi(parts[i+3]) }
		year, month, day, rest = either(1), either(2), either(3), parts[7]
	} else if parts := dates().yearLast.FindSubmatch(text); parts != nil {
		year, month, day, rest = atoi(parts[3]), atoi(parts[1]), atoi(parts[2]), parts[4]
		switch own := orderOf(text); {
		case len(parts[3]) == 2:
			return nil, nil, because("the year has no century. Write the date as 2024-01-31.")
		case c.order == unknownOrder && month != day, own != unknownOrder && own != c.order:
			return nil, nil, because("the day and the month could be either way round. Write the date as 2024-01-31.")
		case c.order == dayFirst:
			month, day = day, month
		}
	} else if parts := dates().named.FindSubmatch(text); parts != nil {
		words := strings.NewReplacer("-", " ", ",", "").Replace(string(parts[1]))
		for _, layout := range []string{"2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006"} {
			if parsed, err := time.Parse(layout, words); err == nil {
				year, month, day, rest = parsed.Year(), int(parsed.Month()), parsed.Day(), parts[2]
			}
		}
	}
	if month == 0 || day == 0 {
		return nil, nil, notADate()
	}
	return fmt.Appendf(nil, "%04d-%02d-%02d", year, month, day), rest, nil
}

// isInCalendar leaves a day or a month of 0, which MySQL can hold, to the server.
func isInCalendar(date []byte) bool {
	const shortestMonth = 28
	year, month, day := atoi(date[:4]), atoi(date[5:7]), atoi(date[8:])
	return month <= months &&
		(day <= shortestMonth || time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC).Day() == day)
}

func (c *converter) timestamp(f field) (cell engine.Cell, cause *phrase.Phrase) {
	// A loose column often counts seconds or days.
	if d, isNumber := readDigits(f.data); c.IsLoose && isNumber && (f.form == number || !isSheetDay(d)) {
		return c.asItIs(f)
	}
	if c.HasInfinity && isBeyondCalendar(f.data) {
		return textCell(f.data), nil
	}
	date, rest, cause := c.cutDate(f.data)
	if cause != nil {
		return cell, cause
	}
	t, isTime := clock{}, true
	if len(rest) > 0 {
		t, isTime = readClock(rest)
	}
	switch {
	case !isTime || !isInCalendar(date) || t.hour > 23 || t.isNegative:
		return cell, notADate()
	case c.IsLoose && isISODate(f.data):
		return textCell(f.data), nil
	case c.Class == engine.DateClass && (t.hour+t.minute+t.second > 0 || len(t.fraction) > 0):
		return cell, because("the column holds only the date, and would drop the time.")
	}
	if cause := c.checkClock(t); cause != nil {
		return cell, cause
	}
	out := c.scratch.bytes
	out = append(out, date...)
	if c.Class == engine.TimestampClass && (len(rest) > 0 || !c.IsLoose) {
		out = c.appendClock(append(out, ' '), t)
	}
	return textCell(c.scratch.keep(out)), nil
}

// isSheetDay reports whether a number is how a spreadsheet counts a day of our times, from 1982 to 2064.
func isSheetDay(d digits) bool { return len(d.whole) == 5 && d.whole[0] >= '3' && d.whole[0] <= '5' }

// isBeyondCalendar is true of what PostgreSQL prints outside the years 1 to 9999.
func isBeyondCalendar(text []byte) bool {
	return string(text) == "infinity" || string(text) == "-infinity" || hasShape(text, "00000-00-00") ||
		hasShape(text, "000000-00-00") || bytes.HasSuffix(text, []byte(" BC")) && isISODate(text)
}
