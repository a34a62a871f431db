package sqlite

import (
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/phrase"
)

// The shell's REGEXP has a small syntax of its own. A pattern is translated to Go's, and refused where the shell
// refuses it. A pattern that the shell accepts but reads as nobody means it is refused too: [a-] or a*?.

type pattern struct {
	source      string
	ignoresCase bool
}

// matchPattern is regexp(pattern, text), which the operator calls.
func matchPattern(c invocation, ignoresCase bool) (any, error) {
	compiled, err := handleOf(c.db()).patterns.compile(pattern{c.arg(0).text(), ignoresCase})
	if err != nil {
		return nil, err
	}
	text := c.arg(1).text()
	if ignoresCase {
		text = fold(text)
	}
	const long = 4096
	if len(text) < long {
		return compiled.MatchString(text), nil
	}
	matches := compiled.MatchReader(&interruptibleText{strings.NewReader(text), c})
	if c.isInterrupted() {
		return nil, errInterrupted
	}
	return matches, nil
}

// interruptibleText ends early when its statement is interrupted.
type interruptibleText struct {
	text       *strings.Reader
	invocation invocation
}

func (t *interruptibleText) ReadRune() (r rune, size int, err error) {
	if t.invocation.isInterrupted() {
		return 0, 0, io.EOF
	}
	return t.text.ReadRune()
}

// patternCache saves compiling a pattern for each row.
type patternCache map[pattern]*regexp.Regexp

func (cache patternCache) compile(p pattern) (*regexp.Regexp, error) {
	if compiled := cache[p]; compiled != nil {
		return compiled, nil
	}
	t := translator{pattern: p, rest: p.source}
	compiled, err := regexp.Compile(t.translate())
	if err != nil {
		t.fail("an unmatched parenthesis, a range that runs backwards, or more than 1000 repetitions")
	}
	if t.err != nil {
		return nil, t.err
	}
	const most = 64
	if len(cache) == most {
		clear(cache)
	}
	cache[p] = compiled
	return compiled, nil
}

type translator struct {
	pattern
	rest string
	err  error
}

func (t *translator) translate() string {
	// A leading ^ holds for every alternative.
	anchor := ""
	if t.skip("^") {
		anchor = "^"
	}
	var out strings.Builder
	depth, canRepeat := 0, false
	for t.rest != "" && t.err == nil {
		piece, isOperand := "", true
		switch c := t.next(); c {
		case '(':
			piece, isOperand, depth = "(?:", false, depth+1
		case ')':
			if piece, depth = ")", depth-1; depth < 0 {
				t.fail("an unmatched ')'")
			}
		case '|', '^', '$':
			piece, isOperand = string(c), false
			if after := strings.TrimLeft(t.rest, ")"); c == '$' && after != "" && after[0] != '|' {
				t.fail(`a '$' before its end. Write \$ for a dollar sign`)
			}
		case '*', '+', '?', '{':
			if !canRepeat {
				t.fail("a '%c' with nothing to repeat. Write a+ for the lazy a+?, which "+
					"matches the same rows, and regexpi(pattern, text) for (?i)", c)
			}
			piece, isOperand = t.repetition(c), false
		case '.':
			piece = "."
			if t.skip("*") { // which the shell takes as one operand
				piece = "(?:.*)"
			}
		case '[':
			piece = t.set()
		case '\\':
			piece = t.escape()
		default:
			piece = literal(c)
		}
		out.WriteString(piece)
		canRepeat = isOperand
	}
	return "(?s)" + anchor + "(?:" + out.String() + ")"
}

func (t *translator) repetition(operator rune) string {
	if operator != '{' {
		return string(operator)
	}
	counts, rest, isClosed := strings.Cut(t.rest, "}")
	from, to, isRange := strings.Cut(counts, ",")
	least, errLeast := strconv.ParseUint("0"+from, 10, 16)
	most, errMost := strconv.ParseUint("0"+to, 10, 16)
	switch t.rest = rest; {
	case !isClosed || errLeast != nil || errMost != nil:
		t.fail("an unmatched '{'")
	case least == 0 && most == 0:
		t.fail("a '{m,n}' in which both are zero")
	case !isRange:
		return fmt.Sprintf("{%d}", least)
	case to == "":
		return fmt.Sprintf("{%d,}", least)
	}
	return fmt.Sprintf("{%d,%d}", least, most)
}

func (t *translator) set() string {
	set := "["
	if t.skip("^") {
		set += "^"
	}
	for isFirst := true; t.err == nil && (isFirst || !t.skip("]")); isFirst = false {
		if strings.HasPrefix(t.rest, "[:") {
			t.fail("a POSIX character class, which is not supported")
		}
		if set += t.member(); t.skip("-") {
			if strings.HasPrefix(t.rest, "]") {
				t.fail("a '-' at the end of a '[', where it begins a range. Put it first")
			}
			set += "-" + t.member()
		}
	}
	return set + "]"
}

func (t *translator) member() string {
	if t.rest == "" {
		t.fail("an unclosed '['")
	}
	if t.skip(`\`) {
		return t.escapedCharacter()
	}
	return literal(t.next())
}

func (t *translator) escape() string {
	for _, class := range []string{"b", "d", "D", "w", "W"} {
		if t.skip(class) {
			return `\` + class
		}
	}
	switch { // Go's \s lacks the vertical tab
	case t.skip("s"):
		return `[\s\v]`
	case t.skip("S"):
		return `[^\s\v]`
	}
	return t.escapedCharacter()
}

func (t *translator) escapedCharacter() string {
	const controls, punctuation = "afnrtv", `\()*.+?[$^{|}]-`
	c, size := utf8.DecodeRuneInString(t.rest)
	t.rest = t.rest[size:]
	if digits := map[rune]int{'x': 2, 'u': 4}[c]; digits > 0 && digits <= len(t.rest) {
		if code, err := strconv.ParseUint(t.rest[:digits], 16, 16); err == nil {
			t.rest = t.rest[digits:]
			return literal(rune(code))
		}
	}
	if strings.ContainsRune(controls, c) {
		return `\` + string(c)
	}
	if !strings.ContainsRune(punctuation, c) {
		t.fail(`an unknown \ escape. Inside '[', write 0-9 for \d`)
	}
	return literal(c)
}

func (t *translator) next() rune {
	c, size := utf8.DecodeRuneInString(t.rest)
	t.rest = t.rest[size:]
	if t.ignoresCase && 'A' <= c && c <= 'Z' {
		c += 'a' - 'A'
	}
	return c
}

func (t *translator) skip(prefix string) (found bool) {
	t.rest, found = strings.CutPrefix(t.rest, prefix)
	return found
}

func (t *translator) fail(format string, fields ...any) {
	if t.err == nil {
		t.err = fault.New(fault.ExecutionError, "the REGEXP pattern has %s.", phrase.New(format, fields...))
	}
}

func literal(c rune) string { return fmt.Sprintf(`\x{%x}`, c) }
