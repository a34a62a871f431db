package tabular

import (
	"bytes"
	"regexp"
	"strconv"
	"sync"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/phrase"
)

// clock is a time of day or, as MySQL's TIME can be, a span of hours.
type clock struct {
	isNegative           bool
	hour, minute, second int
	// fraction has no zeros at its end.
	fraction []byte
	// offset is empty, or such as +08 or -03:30.
	offset []byte
}

var clockPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(-?)(\d{1,3}):(\d\d)(?::(\d\d)(?:\.(\d+))?)?(?:[ \x{202F}]?([AP])M)? ?` +
		`(?:(Z|UTC|GMT)|([-+]\d\d)(?::?(\d\d(?::\d\d)?))?)?$`)
})

func readClock(text []byte) (t clock, isTime bool) {
	if !hasShape(text, "00:00:00") {
		return readOtherClock(text)
	}
	t = clock{hour: atoi(text[:2]), minute: atoi(text[3:5]), second: atoi(text[6:8])}
	rest := text[8:]
	if hasShape(rest, ".0") {
		t.fraction, rest = cutDigits(rest[1:])
	}
	switch {
	case string(rest) == "Z":
		t.offset = []byte(utc)
	case len(rest) == len("+00") && (hasShape(rest, "+00") || hasShape(rest, "-00")),
		len(rest) == len(utc) && (hasShape(rest, "+00:00") || hasShape(rest, "-00:00")):
		t.offset = rest
	case len(rest) > 0:
		return readOtherClock(text)
	}
	t.fraction = bytes.TrimRight(t.fraction, "0")
	return t, t.minute < 60 && t.second < 60
}

const utc = "+00:00"

func readOtherClock(text []byte) (t clock, isTime bool) {
	parts := clockPattern().FindSubmatch(text)
	if parts == nil {
		return t, false
	}
	t = clock{
		isNegative: len(parts[1]) > 0, hour: atoi(parts[2]), minute: atoi(parts[3]), second: atoi(parts[4]),
		fraction: bytes.TrimRight(parts[5], "0"), offset: parts[8],
	}
	if half := parts[6]; len(half) > 0 {
		if t.hour > 12 {
			return t, false
		}
		if t.hour %= 12; half[0]|' ' == 'p' {
			t.hour += 12
		}
	}
	if len(parts[7]) > 0 {
		t.offset = []byte(utc)
	} else if len(parts[9]) > 0 {
		t.offset = []byte(string(parts[8]) + ":" + string(parts[9]))
	}
	return t, t.minute < 60 && t.second < 60
}

func (c *converter) time(f field) (engine.Cell, *phrase.Phrase) {
	t, isTime := readClock(f.data)
	if !isTime {
		return engine.Cell{}, because("this is not a time. Write it as 14:30:00.")
	}
	return textCell(c.scratch.keep(c.appendClock(c.scratch.bytes, t))), c.checkClock(t)
}

// checkClock lets a time in UTC into a column without a zone, which then shows the same digits.
func (c *converter) checkClock(t clock) *phrase.Phrase {
	switch {
	case len(t.fraction) > c.Scale:
		return rounded()
	case !c.HasZone && len(bytes.Trim(t.offset, "+-0:")) > 0:
		return because("the column would drop the time's offset from UTC. Convert the time, and leave the offset out.")
	}
	return nil
}

func (c *converter) appendClock(out []byte, t clock) []byte {
	if t.isNegative {
		out = append(out, '-')
	}
	for i, n := range [...]int{t.hour, t.minute, t.second} {
		if i > 0 {
			out = append(out, ':')
		}
		if n < 10 {
			out = append(out, '0')
		}
		out = strconv.AppendInt(out, int64(n), 10)
	}
	if len(t.fraction) > 0 {
		out = append(append(out, '.'), t.fraction...)
	}
	if c.HasZone {
		if out = append(out, t.offset...); len(t.offset) == len("+00") {
			out = append(out, ":00"...)
		}
	}
	return out
}
