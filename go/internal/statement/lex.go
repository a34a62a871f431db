package statement

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"dsh-dbhub-live/internal/fault"
)

// lexer cuts SQL where the dialect's server would.
type lexer struct {
	*Dialect
	sql    string
	pos    int
	tokens tokens

	delimiter  string   // set by DELIMITER; empty for the usual semicolon
	conditions []string // the version tests of the conditional comments so far
	condition  uint8    // that of the comment we are in, or 0
	refusal    string   // why lexing stopped, with %d for the line
}

func (d *Dialect) lex(sql string) (tokens, error) {
	l := lexer{Dialect: d, sql: sql, tokens: make(tokens, 0, len(sql)/8+4)}
	start := 0
	for l.pos < len(sql) && l.refusal == "" {
		start = l.pos
		l.next()
	}
	if l.condition != 0 {
		l.unclosed("comment")
	}
	if l.refusal != "" {
		return nil, fault.New(fault.InvalidInput, l.refusal, 1+strings.Count(sql[:start], "\n"))
	}
	return l.tokens, nil
}

func (l *lexer) unclosed(what string) {
	l.refusal = "the " + what + " on line %d is never closed. Close it, or pass text with quotes and backslashes in params."
}

func (l *lexer) next() {
	rest := l.sql[l.pos:]
	switch c := rest[0]; {
	case c == '\n' && l.endsUse():
		l.emit(boundary, 1)
	case isSpace(c):
		l.pos++
	case l.delimiter != "" && strings.HasPrefix(rest, l.delimiter):
		l.emit(boundary, len(l.delimiter))
	case l.comment(rest), l.quoted(rest), l.parameter(rest):
	case isDigit(c), c == '.' && isDigit(byteAt(rest, 1)) && !l.afterName():
		l.number(rest)
	case c == ';' && l.condition != 0:
		l.doubt(1, "it has a semicolon inside a conditional comment")
	case c == '\\' && l.closingCommand(rest) > 0:
		l.emit(boundary, l.closingCommand(rest))
	case c == '\\' && (l.mysqlWords || l.batches):
		// MySQL's \N needs no space after it, and SQL Server joins the lines of a binary literal.
		l.doubt(1, "it has a backslash outside a string")
	case c != '$' && l.wordLength(rest) > 0, c == '$' && l.mysqlWords:
		l.word(rest)
	default:
		_, size := utf8.DecodeRuneInString(rest)
		l.emit(punct, size)
	}
}

// endsUse reports whether a line holds a whole USE, which MySQL's client takes without a semicolon.
func (l *lexer) endsUse() bool {
	last := len(l.tokens) - 1
	before := l.tokens.at(last - 2)
	return l.mysqlWords && l.condition == 0 && l.tokens.at(last-1).is("use") && l.tokens[last].isName() &&
		(before.kind == none || before.kind == boundary || before.is(";"))
}

// closingCommand measures the \g or \G with which a native client ends a statement, or psql's \gx.
func (l *lexer) closingCommand(rest string) int {
	length := 1 + l.wordLength(rest[1:])
	if command := rest[:length]; l.mysqlWords && lowerASCII(command) == `\g` || l.dollarQuotes && (command == `\g` || command == `\gx`) {
		return length
	}
	return 0
}

// emit takes the next length bytes as a token, and returns it for its text to be changed.
func (l *lexer) emit(kind kind, length int) *token {
	start := l.pos
	l.pos += length
	if count := len(l.tokens); count == cap(l.tokens) {
		// Room for the rest at the rate so far, since append would copy a long script's tokens many times.
		l.tokens = slices.Grow(l.tokens, 1+count*(len(l.sql)-start)/l.pos)
	}
	l.tokens = append(l.tokens, token{kind: kind, text: l.sql[start:l.pos], start: int32(start), end: int32(l.pos), condition: l.condition})
	return &l.tokens[len(l.tokens)-1]
}

func (l *lexer) doubt(length int, why string) { l.emit(doubt, length).text = why }

// touching returns the previous token if nothing stands between it and the current position.
func (l *lexer) touching() token {
	if previous := l.tokens.at(len(l.tokens) - 1); int(previous.end) == l.pos {
		return previous
	}
	return token{}
}

func (l *lexer) afterName() bool { return l.mysqlWords && l.touching().isName() }

func (l *lexer) afterDot() bool { return !l.batches && l.touching().is(".") }

func (l *lexer) word(rest string) {
	length := l.wordLength(rest)
	text := lowerASCII(rest[:length])
	switch {
	case l.singleByte && strings.Contains(text, "\xa0"):
		l.doubt(length, "it has a name outside quotes that this character set reads as two words")
	case l.afterDot():
		l.emit(name, length).text = text
	case !l.directive(text, rest):
		l.emit(word, length).text = text
	}
}

func (l *lexer) wordLength(text string) int {
	for i, r := range text {
		switch {
		case i > 0 && l.delimiter != "" && strings.HasPrefix(text[i:], l.delimiter):
			return i
		case r == '_', r == '$', unicode.IsLetter(r), unicode.IsDigit(r):
		case l.batches:
			// SQL Server takes many other characters beyond ASCII for white space.
			if r != '#' && r != '@' {
				return i
			}
		case r < utf8.RuneSelf:
			return i
		}
	}
	return len(text)
}

func (l *lexer) number(rest string) {
	digits := skipDigits(rest, 0)
	length := digits
	if byteAt(rest, length) == '.' {
		length = skipDigits(rest, length+1)
	}
	if byteAt(rest, length)|0x20 == 'e' {
		exponent := length + 1
		if sign := byteAt(rest, exponent); sign == '+' || sign == '-' {
			exponent++
		}
		if end := skipDigits(rest, exponent); end > exponent {
			length = end
		}
	}
	switch tail := l.wordLength(rest[length:]); {
	case l.mysqlWords && (l.afterDot() || length == digits && tail > 0):
		l.word(rest) // a name may start with digits
	case l.batches && tail > 0 && isHexNumber(rest[:length+tail]):
		l.emit(number, length+tail)
	case l.batches && tail > 0:
		l.doubt(length, "it has a word right after a number") // 1e and 0x are whole numbers there
	default:
		l.emit(number, length)
	}
}

// parameter takes a placeholder or a variable.
func (l *lexer) parameter(rest string) bool {
	sigil := rest[0]
	if !strings.ContainsRune("?:$@", rune(sigil)) {
		return false
	}
	if sigil == '?' {
		l.emit(placeholder, skipDigits(rest, 1))
		return true
	}
	length := 1 + l.wordLength(rest[1:])
	switch previous := l.touching(); {
	case sigil == '@' && l.variables:
		for l.mysqlWords && (byteAt(rest, length) == '.' || length == 1 && byteAt(rest, 1) == '@') {
			length += 1 + l.wordLength(rest[length+1:])
		}
		l.emit(variable, length)
	case length == 1:
		return false
	case sigil == '$' && l.dollarParameters && isDigit(rest[1]):
		l.emit(placeholder, skipDigits(rest, 1))
	case sigil == '$' && l.dollarParameters && !l.dollarQuotes:
		l.emit(placeholder, length)
	case l.dollarQuotes && (byteAt(rest, length) == '\'' || strings.HasPrefix(rest[length:], `&"`)):
		return false // the word is a string's prefix, as in a[:E'1']
	case sigil == ':' && slices.Contains([]kind{literal, name, placeholder}, l.tokens.at(len(l.tokens)-1).kind):
		return false // it follows a key, as in JSON_OBJECT('id':id)
	case sigil == ':' && !isDigit(rest[1]) && !previous.isName() && previous.kind != number && !previous.is(":", ")", "]"):
		l.emit(placeholder, length) // not a cast, a label or a slice
	default:
		return false
	}
	return true
}

// directive takes a line meant for the native client: GO or DELIMITER.
func (l *lexer) directive(text, rest string) bool {
	isGo, isDelimiter := l.batches && text == "go", l.mysqlWords && text == "delimiter"
	if !isGo && !isDelimiter {
		return false
	}
	previous := l.tokens.at(len(l.tokens) - 1)
	firstOnLine := previous.kind == none || strings.Contains(l.sql[previous.end:l.pos], "\n")
	if !firstOnLine {
		return false
	}
	line, _, _ := strings.Cut(rest, "\n")
	switch code, _, _ := strings.Cut(line, "--"); {
	case isGo && len(strings.TrimSpace(code)) == len(text):
	case isGo && strings.Trim(code[len(text):], " \t\r0123456789") == "":
		l.refusal = "GO with a count on line %d would repeat its batch. Use a WHILE loop."
	case isDelimiter && len(strings.Fields(line)) > 1 &&
		(previous.kind == none || previous.kind == boundary || previous.is(";") && l.delimiter == ""):
		if l.delimiter = strings.Fields(line)[1]; l.delimiter == ";" {
			l.delimiter = ""
		}
	default:
		return false
	}
	l.emit(boundary, len(line))
	return true
}

func isHexNumber(text string) bool {
	digits, found := strings.CutPrefix(lowerASCII(text), "0x")
	return found && strings.Trim(digits, "0123456789abcdef") == ""
}

// lowerASCII folds as the servers fold keywords. strings.ToLower would turn the Kelvin sign into a k.
func lowerASCII(text string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, text)
}

func byteAt(text string, i int) byte {
	if i < len(text) {
		return text[i]
	}
	return 0
}

func skipDigits(text string, i int) int {
	for isDigit(byteAt(text, i)) {
		i++
	}
	return i
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool {
	return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || c == '$' || c >= utf8.RuneSelf
}

func isSpace(c byte) bool { return slices.Contains([]byte(" \t\n\r\f\v"), c) }
