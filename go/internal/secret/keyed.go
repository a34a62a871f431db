package secret

import (
	"bytes"
	"strconv"
)

// This file finds a value by the name before it: in JSON, YAML, XML, a query string, SQL, PHP's serialised form, a file
// of settings or a sentence. None of them is parsed, so a text may be cut short or hold one inside another.

const mostEscapes = 15

// key is a name that stands before a separator.
type key struct {
	text []byte
	// start is where it starts, and quote is what closes it, with the backslashes of JSON inside JSON.
	start int
	quote []byte
}

func (s *scanner) keyBefore(separator int) key {
	end := s.back(separator, 0, " \t")
	quote := s.at(end - 1)
	if quote != '"' && quote != '\'' && quote != '`' {
		start := s.back(end, word|wide, ".[]")
		return key{text: s.text[start:end], start: start}
	}
	closing := s.back(end-1, 0, `\`)
	near := s.behind(closing, maxNameBytes)
	text := near[bytes.LastIndexByte(near, quote)+1:]
	return key{text: text, start: closing - len(text), quote: s.text[closing:end]}
}

// assignment judges what follows the : or = at i.
func (s *scanner) assignment(i int) {
	k := s.keyBefore(i)
	if len(k.text) < 2 || s.at(i+1) == s.text[i] {
		return
	}
	start := i + 1
	if s.at(start) == '>' {
		start++
	}
	if k.quote != nil {
		start = skip(s.text, start, blank)
	} else if s.at(i-1) == ' ' || s.text[i] == ':' {
		start = s.forward(start, 0, " \t")
	}
	quote := s.quoteAt(start)
	t := termOfKey(k.text)
	if quote != nil && !s.wants(t) {
		t = s.termOfPair(k, start+len(quote), quote)
	}
	switch {
	case !s.wants(t):
	case quote != nil:
		start += len(quote)
		s.takeValue(t, start, s.closingQuote(start, quote))
	case k.quote != nil && isIn(s.at(start), 0, "[{"):
		s.container(t, start)
	case k.quote != nil && s.text[i] == ':':
		s.jsonNumber(t, start, k.quote)
	default:
		s.bareValue(t, k, i, start)
	}
}

// termOfPair follows an object such as {"name": "DB_PASSWORD", "value": "…"}, or such a tag of XML.
func (s *scanner) termOfPair(k key, value int, quote []byte) term {
	switch last := k.text[len(k.text)-2:]; string(last) {
	case "me", "ey":
		s.pairName, _, _ = bytes.Cut(s.ahead(value, maxNameBytes), quote)
	case "ue":
		if hasSuffix(k.text, "alue") && s.pairName == nil {
			return termOfKey(s.laterName(value, quote))
		} else if hasSuffix(k.text, "alue") {
			return termOfKey(s.pairName)
		}
	}
	return term{}
}

// laterName returns the name that follows a value in the same object or tag, if one does.
func (s *scanner) laterName(value int, quote []byte) []byte {
	const mostBetween = 256
	i := s.closingQuote(value, quote) + len(quote)
	for limit := min(i+mostBetween, len(s.text)); i < limit && !isIn(s.text[i], 0, "{}[]<>"); i++ {
		if opening := s.quoteAt(i); opening != nil {
			i = s.closingQuote(i+len(opening), opening) + len(opening) - 1
		} else if start := skip(s.text, i+1, blank); isIn(s.text[i], 0, ":=") && s.quoteAt(start) != nil {
			if k := s.keyBefore(i).text; bytes.EqualFold(k, []byte("name")) || bytes.EqualFold(k, []byte("key")) {
				name, _, _ := bytes.Cut(s.ahead(start+len(quote), maxNameBytes), quote)
				return name
			}
		}
	}
	return nil
}

func (s *scanner) takeValue(t term, start, end int) {
	if t.admits(s.text[start:end]) {
		s.take(start, end)
	}
}

// quoteAt returns the quote that opens a string at i, with its backslashes, or nil.
func (s *scanner) quoteAt(i int) []byte {
	end := i
	for s.at(end) == '\\' && end-i < mostEscapes {
		end++
	}
	if s.at(end) != '"' && s.at(end) != '\'' {
		return nil
	}
	return s.text[i : end+1]
}

// closingQuote returns where a string ends. Each level of nesting doubles the backslashes, and adds one to a quote.
func (s *scanner) closingQuote(start int, quote []byte) int {
	escapes, mark := len(quote)-1, quote[len(quote)-1]
	backslashes := 0
	for i := start; i < len(s.text); i++ {
		switch c := s.text[i]; {
		case c == '\\':
			backslashes++
			continue
		case c != mark:
		case mark == '\'' && s.at(i+1) == mark:
			i++
		case backslashes%(2*len(quote)) == escapes:
			return i - escapes
		}
		backslashes = 0
	}
	return len(s.text)
}

func (s *scanner) jsonNumber(t term, start int, quote []byte) {
	end := s.forward(start, digit, ".")
	if t.is(numeric|chosen) && end-start > 2 && start >= s.done {
		s.found, s.done = append(s.found, Span{Start: start, End: end, Quote: string(quote)}), end
	}
}

// container takes the strings of the array or object that a secret's name holds, but for those that describe it.
func (s *scanner) container(t term, start int) {
	depth, isDescription := 0, false
	if t.text == "credentials" {
		t.traits &^= alone // their parts may be any word
	}
	i := start
	for ; i < len(s.text) && (depth > 0 || i == start); i++ {
		switch quote := s.quoteAt(i); {
		case quote != nil:
			from := i + len(quote)
			end := s.closingQuote(from, quote)
			if i = end + len(quote) - 1; s.at(skip(s.text, i+1, blank)) == ':' {
				isDescription = isAttribute(string(s.text[from:end]))
			} else if !isDescription && t.admits(s.text[from:end]) && !isSentence(s.text[from:end]) {
				s.take(from, end)
			} else {
				s.takeWithin(from, end)
			}
		case s.text[i] == '[' || s.text[i] == '{':
			depth++
		case s.text[i] == ']' || s.text[i] == '}':
			depth, isDescription = depth-1, false
		}
	}
	s.done = max(s.done, min(i, len(s.text)))
}

// isSentence knows a message about a field, which forms list under the field's name.
func isSentence(value []byte) bool {
	return hasSuffix(value, ".") && bytes.Count(value, []byte(" ")) > 2
}

// takeWithin scans a string by itself.
func (s *scanner) takeWithin(start, end int) {
	for _, span := range s.Find(s.text[start:end]) {
		s.take(start+span.Start, start+span.End)
	}
}

// serialized reads PHP's s:8:"password";s:6:"secret"; from the colon before the value's length.
func (s *scanner) serialized(colon int) {
	t := termOfKey(s.keyBefore(colon - len(";s")).text)
	digits := skip(s.text, colon+1, digit)
	if !s.wants(t) || s.at(digits) != ':' {
		return
	}
	length, _ := strconv.Atoi(string(s.text[colon+1 : digits]))
	start := digits + 1 + len(s.quoteAt(digits+1))
	s.takeValue(t, start, start+min(length, len(s.text)-start))
}

// element reads <password>…</password> from the end of its first tag.
func (s *scanner) element(end int) {
	start := s.back(end, word|wide, ":.")
	if s.at(start-1) != '<' {
		return
	}
	t := termOf(s.text[start:end])
	if !s.wants(t) {
		return
	}
	rest, _ := bytes.CutPrefix(s.text[end+1:], []byte("<![CDATA["))
	if value, after, _ := bytes.Cut(rest, []byte("<")); hasPrefix(after, "/") {
		start = len(s.text) - len(rest)
		s.takeValue(t, start, start+len(bytes.TrimSuffix(value, []byte("]]>"))))
	}
}

// sqlPassword reads PASSWORD '…' and IDENTIFIED BY '…' from the quote at i.
func (s *scanner) sqlPassword(i int) {
	if s.at(i-1) != ' ' && s.at(i-1) != '(' {
		return
	}
	before := s.text[s.back(i-1, word, "") : i-1]
	is := func(keyword string) bool { return bytes.EqualFold(before, []byte(keyword)) }
	if is("password") || (is("by") || is("as") || is("using")) && s.lastMention(i, "identified ") > 0 {
		s.take(i+1, s.closingQuote(i+1, s.text[i:i+1]))
	}
}
