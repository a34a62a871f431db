package statement

import (
	"slices"
	"strings"

	"dsh-dbhub-live/internal/display"
)

const mask = "'***'"

// secretWords mark SQL whose strings may be passwords or keys.
const secretWords Names = `pass pwd login identified secret token crypt credential connection conninfo dblink ://
	authentication apikey api_key access_key private_key 密码 口令`

const (
	// setsAccount and setsKey start statements that may hold a secret without any of the secretWords.
	setsAccount = Sequences("create user, alter user, create role, alter role")
	setsKey     = Sequences("pragma, attach")
	keyNames    = Names("key rekey hexkey hexrekey textkey textrekey")

	// passwordIsAColumn starts the statements in which a word after "password" is SQL, and no unquoted password.
	passwordIsAColumn = Sequences(`select, with, insert, replace, update, delete, merge, explain, show, comment
		create table, create * table, alter table, create index, create * index, create view, create * * view`)
	passwordFor = Sequences("password for")
)

var (
	passwordWords   = []string{"password", "passwd", "pwd", "pw", "secret"}
	passwordOptions = []string{"null", "expire", "history", "reuse", "require", "for", "random", "password"}
)

// UnknownEngine returns a dialect for the Summary of a call that found no connection. It knows the common quotes and
// comments, and no keywords.
func UnknownEngine() *Dialect {
	return &Dialect{Grammar: &Grammar{}, Syntax: Syntax{
		BackslashEscapes: true, DoubleQuotedStrings: true, Backticks: true, Variables: true,
		LineEnds: "\n", HashComments: true, ConditionalComments: true,
	}}
}

// Summary shows a script for the audit log, with all that could be a secret masked.
// The script may be meant for another engine than d's, or be quoted wrongly.
func (d *Dialect) Summary(sql string, scrub func(string) string, maxBytes int) string {
	sql = strings.TrimPrefix(sql, "\ufeff")
	ts, err := d.lexScript(sql)
	if err != nil {
		return "(SQL with an unclosed quote or comment)"
	}
	ts, code, isCut := ts.withoutRows(sql)
	s := summary{sql: sql, Tokens: ts[:min(len(ts), maxBytes)]}
	end, isHidden := len(s.Tokens), func(int) bool { return false }
	if ts.mayHoldSecret(code) || s.startsLogin(0) {
		end, isHidden = s.trustedLength(), s.isValue
	}
	text := s.Tokens[:end].show(s.sql, isHidden)
	if end < len(s.Tokens) || isCut {
		text = strings.TrimPrefix(text+" "+mask+"…", " ")
	}
	return display.Shorten(scrub(text), maxBytes)
}

func (ts Tokens) mayHoldSecret(sql string) bool {
	lower := LowerASCII(sql)
	return secretWords.occursIn(lower) || abbreviatesPassword(lower) || setsAccount.anywhere(ts) ||
		setsKey.anywhere(ts) && slices.ContainsFunc(ts, func(t Token) bool { return keyNames.has(t.Text) })
}

// abbreviatesPassword finds pw at either end of a word, as in user_pw, newpw and pwhash, but not in upward.
func abbreviatesPassword(text string) bool {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r < 'a' || r > 'z' }) {
		if strings.HasPrefix(word, "pw") || strings.HasSuffix(word, "pw") {
			return true
		}
	}
	return false
}

// summary is the start of a script that may hold a secret.
type summary struct {
	sql string
	Tokens
}

func (s summary) source(i int) string { return s.sql[s.At(i).Start:s.At(i).End] }

// isValue reports whether the token could be the secret itself.
func (s summary) isValue(i int) bool {
	switch t, text := s.At(i), s.source(i); {
	case t.Kind == Literal, isHexNumber(text): // SQL Server takes a password in hex
		return true
	case t.Kind == marker:
		return strings.ContainsAny(text, `'"`)
	case strings.HasPrefix(text, `"`): // a string in some modes, and on SQLite wherever no column has that name
		namesObject := s.At(i-1).Is("from", "join", "into", "update", "table", ".") || s.At(i+1).Is(".", "=")
		return !namesObject
	default:
		return (t.Kind == Number || strings.ContainsAny(text, "`[")) && s.At(i-1).Is("=") && s.followsPasswordWord(i)
	}
}

// trustedLength counts the tokens before a secret could start that is not one token here. Its end cannot be known.
func (s summary) trustedLength() int {
	statementStart := 0
	for i, t := range s.Tokens {
		if t.Is(";") || t.Kind == boundary {
			statementStart = i + 1
		}
		if i == statementStart && s.startsLogin(i) || s.isBareURL(i) || s.isQuotedOtherwise(i) ||
			s.isBarePassword(i) && !passwordIsAColumn.starts(s.From(statementStart)) {
			return i
		}
	}
	return len(s.Tokens)
}

// isBareURL finds the :// of a connection string that was pasted without a string's quotes.
func (s summary) isBareURL(i int) bool {
	return strings.HasPrefix(s.sql[s.At(i).Start:], "://") || strings.Contains(s.source(i), "://") && !s.isValue(i)
}

// startsLogin finds a connection string without a scheme, such as user:password@tcp(host)/database.
func (s summary) startsLogin(i int) bool {
	const longestLogin = 1024
	text := s.sql[s.At(i).Start:]
	text = text[:min(len(text), longestLogin)]
	_, afterUser, _ := strings.Cut(text[:lengthBefore(text, " \t\r\n(")], ":")
	return !strings.HasPrefix(afterUser, "//") && strings.Contains(afterUser, "@")
}

// isQuotedOtherwise finds another engine's quotes, a word processor's, and a string that a stray quote has cut short.
func (s summary) isQuotedOtherwise(i int) bool {
	t, next := s.At(i), s.At(i+1)
	if t.Kind == Literal {
		text := s.source(i)
		runsOn := next.Start == t.End && !slices.Contains([]Kind{NoToken, Variable, boundary, marker}, next.Kind) &&
			!next.Is(",", ";", ")", "]", ":", "|", "+", "=", "@")
		return runsOn || strings.HasSuffix(text, `\'`)
	}
	opensDollarQuote := strings.HasPrefix(s.source(i), "$") && !isDigit(byteAt(t.Text, 1))
	return opensDollarQuote || t.Kind != Name && strings.ContainsAny(t.Text, "‘’“”＇＂「«")
}

// isBarePassword reports whether the token stands where a password goes, and is not one string.
func (s summary) isBarePassword(i int) bool {
	t, next := s.At(i), s.At(i+1)
	isPrefix := t.Kind == Word && len(t.Text) == 1 && next.Kind == Literal && next.Start == t.End // N'…'
	return s.followsPasswordWord(i) && t.Kind != Literal && t.Kind != Placeholder && !isPrefix &&
		!t.Is("=", "(", ";", ",", ")") && !t.Is(passwordOptions...)
}

func (s summary) followsPasswordWord(i int) bool {
	for i--; s.At(i).Is("=", "(") && !s.At(i-1).Is("=", "("); {
		i--
	}
	before := s.At(i)
	if before.Is("by", "as", "using") {
		return slices.ContainsFunc(s.Tokens[max(i-3, 0):i], func(t Token) bool { return t.Is("identified") })
	}
	setsOthersPassword := s.At(i+1).Is("=") && passwordFor.anywhere(s.Tokens[max(i-5, 0):i+1])
	isKey := keyNames.has(before.Text) && setsKey.anywhere(s.Tokens[:i])
	return setsOthersPassword || isKey || before.Kind != Literal && slices.ContainsFunc(passwordWords,
		func(word string) bool { return strings.HasSuffix(LowerASCII(before.Text), word) })
}
