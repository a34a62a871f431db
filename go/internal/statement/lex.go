package statement

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/phrase"
)

// lexer cuts SQL where the dialect's server would.
type lexer struct {
	*Dialect
	sql    string
	pos    int
	start  int // where the last token or comment began
	tokens Tokens

	delimiter  string   // set by DELIMITER; empty for the usual semicolon
	conditions []string // the version tests of the conditional comments so far
	condition  uint8    // that of the comment we are in, or 0
	err        error    // why lexing stopped
}

func (d *Dialect) lex(sql string) (Tokens, error) {
	l := lexer{Dialect: d, sql: sql, tokens: make(Tokens, 0, len(sql)/8+4)}
	for l.pos < len(sql) && l.err == nil {
		l.start = l.pos
		l.next()
	}
	return l.finish()
}

func (l *lexer) finish() (Tokens, error) {
	if l.condition != 0 {
		l.unclosed(phrase.New("comment"))
	}
	if l.err != nil {
		return nil, l.err
	}
	return l.tokens, nil
}

func (l *lexer) line() int { return lineAt(l.sql, l.start) }

func lineAt[N int | int32](sql string, position N) int {
	return 1 + strings.Count(sql[:position], "\n")
}

func (l *lexer) unclosed(what phrase.Phrase) {
	l.err = fault.New(fault.InvalidInput, "the %s on line %d is never closed. "+
		"Close it, or pass text with quotes and backslashes in params.", what, l.line())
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
		l.emitAmbiguous(1, phrase.New("it has a semicolon inside a conditional comment"))
	case c == '\\' && l.ClosingCommands.has(rest[:1+l.wordLength(rest[1:])]):
		l.emit(boundary, 1+l.wordLength(rest[1:]))
	case c == '\\' && l.BareBackslashes:
		l.emitAmbiguous(1, phrase.New("it has a backslash outside a string"))
	case c != '$' && l.wordLength(rest) > 0, c == '$' && l.LooseNames:
		l.word(rest)
	default:
		_, size := utf8.DecodeRuneInString(rest)
		l.emit(Punct, size)
	}
}

// endsUse reports whether a line holds a whole USE and nothing else.
func (l *lexer) endsUse() bool {
	last := len(l.tokens) - 1
	return l.UseEndsAtLine && l.condition == 0 && l.tokens.At(last-1).Is("use") && l.tokens[last].IsName() &&
		l.tokens.At(last-2).endsStatement()
}

// emit takes the next length bytes as a token, and returns it for its text to be changed.
func (l *lexer) emit(kind Kind, length int) *Token {
	start := l.pos
	l.pos += length
	if count := len(l.tokens); count == cap(l.tokens) {
		// Room for the rest at the rate so far, since append would copy a long script's tokens many times.
		l.tokens = slices.Grow(l.tokens, 1+count*min(len(l.sql)-start, maxCodeBytes/2)/l.pos+count/4)
	}
	l.tokens = append(l.tokens, Token{
		Kind: kind, Text: l.sql[start:l.pos], Start: int32(start), End: int32(l.pos), condition: l.condition,
	})
	return &l.tokens[len(l.tokens)-1]
}

func (l *lexer) emitAmbiguous(length int, why phrase.Phrase) { l.emit(Ambiguous, length).reason = &why }

// touching returns the previous token if nothing stands between it and the current position.
func (l *lexer) touching() Token {
	if previous := l.tokens.At(len(l.tokens) - 1); int(previous.End) == l.pos {
		return previous
	}
	return Token{}
}

func (l *lexer) afterName() bool { return l.LooseNames && l.touching().IsName() }

func (l *lexer) afterDot() bool { return !l.KeywordsAfterDot && l.touching().Is(".") }

func (l *lexer) word(rest string) {
	length := l.wordLength(rest)
	text := LowerASCII(rest[:length])
	switch {
	case l.SingleByte && strings.Contains(text, "\xa0"):
		l.emitAmbiguous(length, phrase.New("it has a name outside quotes that this character set reads as two words"))
	case l.afterDot():
		l.emit(Name, length).Text = text
	case !l.directive(text, rest):
		l.emit(Word, length).Text = text
	}
}

func (l *lexer) wordLength(text string) int {
	for i, r := range text {
		switch {
		case i > 0 && l.delimiter != "" && strings.HasPrefix(text[i:], l.delimiter):
			return i
		case r == '_', r == '$', unicode.IsLetter(r), unicode.IsDigit(r):
		case l.SigilsInNames && (r == '#' || r == '@'):
		case l.UnicodeSpaces, r < utf8.RuneSelf:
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
	case l.LooseNames && (l.afterDot() || length == digits && tail > 0):
		l.word(rest) // a name may start with digits
	case l.LooseNumbers && tail > 0 && isHexNumber(rest[:length+tail]):
		l.emit(Number, length+tail)
	case l.LooseNumbers && tail > 0:
		l.emitAmbiguous(length, phrase.New("it has a word right after a number"))
	default:
		l.emit(Number, length)
	}
}

// parameter takes a placeholder or a variable.
func (l *lexer) parameter(rest string) bool {
	sigil := rest[0]
	if !strings.ContainsRune("?:$@", rune(sigil)) {
		return false
	}
	if sigil == '?' {
		l.emit(Placeholder, skipDigits(rest, 1))
		return true
	}
	length := 1 + l.wordLength(rest[1:])
	switch previous := l.touching(); {
	case sigil == '@' && l.Variables:
		for l.DottedVariables && (byteAt(rest, length) == '.' || length == 1 && byteAt(rest, 1) == '@') {
			length += 1 + l.wordLength(rest[length+1:])
		}
		l.emit(Variable, length)
	case length == 1:
		return false
	case sigil == '$' && l.DollarNumbers && isDigit(rest[1]):
		l.emit(Placeholder, skipDigits(rest, 1))
	case sigil == '$' && l.DollarNames:
		l.emit(Placeholder, length)
	case l.PrefixedQuotes && (byteAt(rest, length) == '\'' || strings.HasPrefix(rest[length:], `&"`)):
		return false // the word is a string's prefix, as in a[:E'1']
	case sigil == ':' && slices.Contains([]Kind{Literal, Name, Placeholder}, l.tokens.At(len(l.tokens)-1).Kind):
		return false // it follows a key, as in JSON_OBJECT('id':id)
	case sigil == ':' && !isDigit(rest[1]) && !previous.IsName() && previous.Kind != Number &&
		!previous.Is(":", ")", "]"):
		l.emit(Placeholder, length) // not a cast, a label or a slice
	default:
		return false
	}
	return true
}

// directive takes a line meant for the native client: GO or DELIMITER.
func (l *lexer) directive(text, rest string) bool {
	isGo, isDelimiter := l.Batches && text == "go", l.DelimiterCommand && text == "delimiter"
	if !isGo && !isDelimiter {
		return false
	}
	previous := l.tokens.At(len(l.tokens) - 1)
	firstOnLine := previous.Kind == NoToken || strings.Contains(l.sql[previous.End:l.pos], "\n")
	if !firstOnLine {
		return false
	}
	line, _, _ := strings.Cut(rest, "\n")
	switch code, _, _ := strings.Cut(line, "--"); {
	case isGo && len(strings.TrimSpace(code)) == len(text):
	case isGo && strings.Trim(code[len(text):], " \t\r0123456789") == "":
		l.err = fault.New(fault.InvalidInput, "GO with a count on line %d would repeat its batch. Use a WHILE loop.",
			l.line())
	case isDelimiter && len(strings.Fields(line)) > 1 &&
		(previous.Kind == NoToken || previous.Kind == boundary || previous.Is(";") && l.delimiter == ""):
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
	digits, found := strings.CutPrefix(LowerASCII(text), "0x")
	return found && strings.Trim(digits, "0123456789abcdef") == ""
}

// LowerASCII folds as the servers fold keywords. strings.ToLower would turn the Kelvin sign into a k.
func LowerASCII(text string) string {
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
