package statement

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// String shows the statement on one line and without comments, which could
// mislead where lines are folded. Invisible characters are spelled out.
func (s *Statement) String() string { return s.tokens.display(s.script, false) }

// secretWords mark SQL whose strings may be passwords or keys.
var secretWords = []string{"passw", "pwd", "login", "identified", "secret", "token", "crypt", "credential", "connection", "dblink", "://", "pragma key", "pragma rekey"}

// Summary shows a script for the audit log, with the strings masked where one could be a secret.
func (d *Dialect) Summary(sql string, scrub func(string) string, maxBytes int) string {
	ts, err := d.lex(sql)
	if err != nil {
		return "(SQL with an unclosed quote or comment)"
	}
	lower := lowerASCII(sql)
	masked := slices.ContainsFunc(secretWords, func(word string) bool { return strings.Contains(lower, word) })
	return Shorten(scrub(ts[:min(len(ts), maxBytes)].display(sql, masked)), maxBytes)
}

func (ts tokens) display(sql string, masked bool) string {
	var out strings.Builder
	for i, t := range ts {
		if i > 0 && ts[i-1].end < t.start {
			out.WriteByte(' ')
		}
		// Double quotes make a string in some modes, and SQL Server takes a password in hex.
		text := sql[t.start:t.end]
		if masked && (t.kind == literal || strings.HasPrefix(text, `"`) || isHexNumber(text)) {
			text = "'***'"
		}
		out.WriteString(Visible(text))
	}
	return out.String()
}

// Visible spells out line breaks and characters that print as nothing or reorder text.
func Visible(text string) string {
	if !strings.ContainsFunc(text, isInvisible) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if isInvisible(r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func isInvisible(r rune) bool { return !unicode.IsGraphic(r) }

// Shorten cuts text to about maxBytes, on a character boundary, and marks the cut.
func Shorten(text string, maxBytes int) string {
	if len(text) <= maxBytes {
		return text
	}
	return strings.ToValidUTF8(text[:maxBytes], "") + "…"
}
