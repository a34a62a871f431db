package statement

import (
	"slices"
	"strings"

	"dsh-dbhub-live/internal/display"
)

// String shows the statement on one line and without comments, which could
// mislead where lines are folded. Invisible characters are spelled out.
func (s *Statement) String() string { return s.tokens.show(s.script, false) }

// secretWords mark SQL whose strings may be passwords or keys.
var secretWords = []string{"pass", "pwd", "login", "identified", "secret", "token", "crypt", "credential", "connection", "dblink", "://", "pragma key", "pragma rekey"}

// Summary shows a script for the audit log, with the strings masked where one could be a secret.
func (d *Dialect) Summary(sql string, scrub func(string) string, maxBytes int) string {
	ts, err := d.lex(sql)
	if err != nil {
		return "(SQL with an unclosed quote or comment)"
	}
	lower := lowerASCII(sql)
	masked := slices.ContainsFunc(secretWords, func(word string) bool { return strings.Contains(lower, word) })
	return display.Shorten(scrub(ts[:min(len(ts), maxBytes)].show(sql, masked)), maxBytes)
}

func (ts tokens) show(sql string, masked bool) string {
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
		out.WriteString(display.Visible(text))
	}
	return out.String()
}
