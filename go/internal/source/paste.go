package source

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"unicode"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// unwrap frees a connection string from what was copied with it: quotes, comments and the variable's name.
func unwrap(pasted string) (string, error) {
	pasted, _, err := transform.String(encoding.BOMOverride(transform.Nop), pasted)
	var text string
	for line := range strings.FieldsFuncSeq(pasted, func(r rune) bool { return r == '\r' || r == '\n' }) {
		if line = trim(line); line == "" || line[0] == '#' && (text == "" || !strings.Contains(line, "@")) {
			continue
		}
		// Only a list of properties is ever wrapped.
		if text != "" && (!strings.HasSuffix(text, ";") || strings.Contains(line, "://")) {
			return "", invalid("the connection string is not on one line. Paste one string, without line breaks.")
		}
		text += line
	}
	if err != nil || text == "" {
		return "", invalid("the connection string is empty or is not text. " + howToWrite)
	}
	// A member of a JSON object also starts and ends with a quote, so it comes before unquote.
	var member map[string]string
	if json.Unmarshal([]byte("{"+strings.TrimSuffix(text, ",")+"}"), &member) == nil && len(member) == 1 {
		text = slices.Collect(maps.Values(member))[0]
	}
	text, _ = CutAnyPrefix(unquote(text), "export ", "set ", "$env:", "psql ", "- ")
	return withoutTail(assignedValue(unquote(trim(text)))), nil
}

// withoutTail removes a comment or a statement's semicolon after a server's URL, where they would pass for the
// database's name.
func withoutTail(text string) string {
	at := strings.LastIndexByte(text, '@') + 1
	s, rest := cutScheme(text)
	if s.engine == "" || s.engine.IsFile() || !strings.HasPrefix(rest, "//") || hasProperties(rest[2:]) {
		return text
	}
	place, _, _ := strings.Cut(text[at:], " #")
	if !strings.Contains(place, "?") {
		return text[:at] + strings.TrimSuffix(trim(place), ";")
	}
	return text
}

// assignedValue returns the value of a shell, .env or YAML assignment, and other text as it is.
func assignedValue(text string) string {
	separator := strings.IndexAny(text, "=:")
	if separator < 0 {
		return text
	}
	name, written := trim(text[:separator]), text[separator+1:]
	// A colon may also be the one in user:password, so YAML's needs a space and a fitting key.
	endsName := func(end string) bool { return strings.HasSuffix(strings.ToLower(name), end) }
	isYAML := strings.HasPrefix(written, " ") && slices.ContainsFunc(strings.Fields("url uri dsn source string"), endsName)
	if !IsName(name, "_.-") || text[separator] == ':' && !isYAML {
		return text
	}
	value := unquote(trim(written))
	if s, _ := cutScheme(value); s.engine != "" {
		// With an @ or a ; in it, the comment could be the end of a password.
		if url, comment, _ := strings.Cut(value, " #"); value == trim(written) && !strings.ContainsAny(comment, "@;") {
			return trim(url)
		}
		return value
	}
	firstKey, _, _ := strings.Cut(value, "=")
	hasPairs := firstKey != value && meaningOf(firstKey) != unknown
	if meaningOf(name) == unknown && (isGoDSN(value) || hasPairs || strings.Contains(firstKey, "://")) {
		return value
	}
	return text
}

// unquote removes a pair of quotes, and the punctuation or comment that follows it.
func unquote(text string) string {
	for _, quotes := range [][2]string{
		{`"`, `"`}, {"'", "'"}, {"`", "`"}, {"“", "”"}, {"‘", "’"}, {"”", "”"}, {"「", "」"}, {"<", ">"},
	} {
		inner, opened := strings.CutPrefix(text, quotes[0])
		end := strings.LastIndex(inner, quotes[1])
		if !opened || end < 0 {
			continue
		}
		if after := strings.TrimLeft(inner[end+len(quotes[1]):], " \t,;"); after == "" || after[0] == '#' {
			return trim(inner[:end])
		}
	}
	return text
}

// trim also removes the invisible characters that web pages and chats put around text.
func trim(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
}
