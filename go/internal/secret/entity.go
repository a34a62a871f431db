package secret

import (
	"bytes"
	"slices"
)

// quoteEntities are what HTML writes for a double quote.
var quoteEntities = []string{"&quot;", "&#34;", "&#034;", "&#x22;"}

// nextEntity returns the place and the length of the first of those, or a length of 0.
func nextEntity(text []byte) (at, length int) {
	for ; ; at++ {
		ampersand := bytes.IndexByte(text[at:], '&')
		if ampersand < 0 {
			return 0, 0
		}
		if at += ampersand; startsWithAny(text[at:], quoteEntities) > 0 {
			return at, startsWithAny(text[at:], quoteEntities)
		}
	}
}

// scanUnescaped scans a text as it was before its quotes were written as entities.
func (d Detector) scanUnescaped(text []byte) []Span {
	at, length := nextEntity(text)
	if length == 0 {
		return d.scan(text)
	}
	entity, plain := string(text[at:at+length]), make([]byte, 0, len(text))
	// quotes has the place in plain of each that was an entity, and lost how many bytes have gone before it.
	quotes, lost := []int{}, []int{0}
	rest := text
	for ; length > 0; at, length = nextEntity(rest) {
		quotes, lost = append(quotes, len(plain)+at), append(lost, lost[len(lost)-1]+length-1)
		plain, rest = append(append(plain, rest[:at]...), '"'), rest[at+length:]
	}
	original := func(place int) int {
		before, _ := slices.BinarySearch(quotes, place)
		return place + lost[before]
	}
	spans := d.scan(append(plain, rest...))
	for i, span := range spans {
		if spans[i].Start, spans[i].End = original(span.Start), original(span.End); span.Quote == `"` {
			spans[i].Quote = entity
		}
	}
	return spans
}
