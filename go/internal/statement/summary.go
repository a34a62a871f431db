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
	ts, err := d.lex(sql)
	if err != nil {
		return "(SQL with an unclosed quote or comment)"
	}
	s := summary{sql: sql, tokens: ts[:min(len(ts), maxBytes)]}
	if !ts.mayHoldSecret(sql) && !s.startsLogin(0) {
		return display.Shorten(scrub(s.show(s.sql, nil)), maxBytes)
	}
	end := s.trustedLength()
	text := s.tokens[:end].show(s.sql, s.isValue)
	if end < len(s.tokens) {
		text = strings.TrimPrefix(text+" "+mask+"…", " ")
	}
	return display.Shorten(scrub(text), maxBytes)
}

func (ts tokens) mayHoldSecret(sql string) bool {
	lower := LowerASCII(sql)
	return secretWords.occursIn(lower) || abbreviatesPassword(lower) || setsAccount.anywhere(ts) ||
		setsKey.anywhere(ts) && slices.ContainsFunc(ts, func(t token) bool { return keyNames.has(t.text) })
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
	tokens
}

func (s summary) source(i int) string { return s.sql[s.at(i).start:s.at(i).end] }

// isValue reports whether the token could be the secret itself.
func (s summary) isValue(i int) bool {
	switch t, text := s.at(i), s.source(i); {
	case t.kind == literal, isHexNumber(text): // SQL Server takes a password in hex
		return true
	case t.kind == marker:
		return strings.ContainsAny(text, `'"`)
	case strings.HasPrefix(text, `"`): // a string in some modes, and on SQLite wherever no column has that name
		namesObject := s.at(i-1).is("from", "join", "into", "update", "table", ".") || s.at(i+1).is(".", "=")
		return !namesObject
	default:
		return (t.kind == number || strings.ContainsAny(text, "`[")) && s.at(i-1).is("=") && s.followsPasswordWord(i)
	}
}

// trustedLength counts the tokens before a secret could start that is not one token here. Its end cannot be known.
func (s summary) trustedLength() int {
	statementStart := 0
	for i, t := range s.tokens {
		if t.is(";") || t.kind == boundary {
			statementStart = i + 1
		}
		if i == statementStart && s.startsLogin(i) || s.isBareURL(i) || s.isQuotedOtherwise(i) ||
			s.isBarePassword(i) && !passwordIsAColumn.starts(s.from(statementStart)) {
			return i
		}
	}
	return len(s.tokens)
}

// isBareURL finds the :// of a connection string that was pasted without a string's quotes.
func (s summary) isBareURL(i int) bool {
	return strings.HasPrefix(s.sql[s.at(i).start:], "://") || strings.Contains(s.source(i), "://") && !s.isValue(i)
}

// startsLogin finds a connection string without a scheme, such as user:password@tcp(host)/database.
func (s summary) startsLogin(i int) bool {
	const longestLogin = 1024
	text := s.sql[s.at(i).start:]
	text = text[:min(len(text), longestLogin)]
	_, afterUser, _ := strings.Cut(text[:lengthBefore(text, " \t\r\n(")], ":")
	return !strings.HasPrefix(afterUser, "//") && strings.Contains(afterUser, "@")
}

// isQuotedOtherwise finds another engine's quotes, a word processor's, and a string that a stray quote has cut short.
func (s summary) isQuotedOtherwise(i int) bool {
	t, next := s.at(i), s.at(i+1)
	if t.kind == literal {
		text := s.source(i)
		runsOn := next.start == t.end && !slices.Contains([]kind{none, variable, boundary, marker}, next.kind) &&
			!next.is(",", ";", ")", "]", ":", "|", "+", "=", "@")
		return runsOn || strings.HasSuffix(text, `\'`)
	}
	opensDollarQuote := strings.HasPrefix(s.source(i), "$") && !isDigit(byteAt(t.text, 1))
	return opensDollarQuote || t.kind != name && strings.ContainsAny(t.text, "‘’“”＇＂「«")
}

// isBarePassword reports whether the token stands where a password goes, and is not one string.
func (s summary) isBarePassword(i int) bool {
	t, next := s.at(i), s.at(i+1)
	isPrefix := t.kind == word && len(t.text) == 1 && next.kind == literal && next.start == t.end // N'…'
	return s.followsPasswordWord(i) && t.kind != literal && t.kind != placeholder && !isPrefix &&
		!t.is("=", "(", ";", ",", ")") && !t.is(passwordOptions...)
}

func (s summary) followsPasswordWord(i int) bool {
	for i--; s.at(i).is("=", "(") && !s.at(i-1).is("=", "("); {
		i--
	}
	before := s.at(i)
	if before.is("by", "as", "using") {
		return slices.ContainsFunc(s.tokens[max(i-3, 0):i], func(t token) bool { return t.is("identified") })
	}
	setsOthersPassword := s.at(i+1).is("=") && passwordFor.anywhere(s.tokens[max(i-5, 0):i+1])
	isKey := keyNames.has(before.text) && setsKey.anywhere(s.tokens[:i])
	return setsOthersPassword || isKey || before.kind != literal && slices.ContainsFunc(passwordWords,
		func(word string) bool { return strings.HasSuffix(LowerASCII(before.text), word) })
}
