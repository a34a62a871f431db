package schema

import (
	"strings"
	"unicode"

	"dsh-dbhub-live/internal/engine"
)

// quoting quotes names as an engine needs.
type quoting struct {
	engine.Quoting
	reserved map[string]bool
}

func newQuoting(rules engine.Quoting) quoting {
	q := quoting{rules, map[string]bool{}}
	for word := range strings.FieldsSeq(rules.Reserved) {
		q.reserved[word] = true
	}
	return q
}

// quote writes a name as SQL must spell it.
func (q quoting) quote(name string) string {
	lower := strings.ToLower(name)
	plain := name != "" && !strings.ContainsFunc(name, endsWord) && (name[0] < '0' || name[0] > '9')
	if plain && !q.reserved[lower] && (!q.FoldsCase || name == lower) {
		return name
	}
	return q.Open + strings.ReplaceAll(name, q.Close, q.Close+q.Close) + q.Close
}

// endsWord reports whether a character cannot be in a bare name on every engine.
func endsWord(r rune) bool {
	const lastOfBasicPlane = 0xFFFF
	return r > lastOfBasicPlane || !unicode.IsLetter(r) && r != '_' && (r < '0' || r > '9')
}

// split reads a name as a result shows it: perhaps quoted, and perhaps after its schema.
func (q quoting) split(text string) path {
	var p path
	quoted := false
	for i := 0; i < len(text); i++ {
		switch char := text[i : i+1]; {
		case quoted && strings.HasPrefix(text[i:], q.Close+q.Close):
			p.name += q.Close
			i++
		case quoted && char == q.Close, !quoted && char == q.Open:
			quoted = !quoted
		case !quoted && char == ".":
			p = path{schema: p.name}
		default:
			p.name += char
		}
	}
	return p
}

// likePattern turns the caller's pattern, in which a backslash escapes, into one for ESCAPE '!',
// which reads the same under every sql_mode. Without a %, it finds whatever contains it.
func likePattern(pattern string) string {
	var like strings.Builder
	wild := false
	for i := 0; i < len(pattern); i++ {
		switch char := pattern[i]; {
		case char == '\\' && i+1 < len(pattern) && strings.IndexByte(`%_\`, pattern[i+1]) >= 0:
			i++
			like.WriteByte('!')
		case char == '!', char == '[', char == '\\': // a bracket opens a character class on SQL Server
			like.WriteByte('!')
		case char == '%':
			wild = true
		}
		like.WriteByte(pattern[i])
	}
	if wild || pattern == "" {
		return like.String()
	}
	return "%" + like.String() + "%"
}
