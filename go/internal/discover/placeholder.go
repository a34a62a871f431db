package discover

import (
	"strings"
)

// unfilled stands for a placeholder with no value. It is a valid host, name and
// password, so the connection-string parser can say which part it fell in.
const unfilled = "x0unfilled0placeholder0x"

// Values that refer to each other can double at each step, or never end.
const (
	maxFilledBytes = 4 << 10
	maxNesting     = 8
)

func isUnfilled(text string) bool { return strings.Contains(text, unfilled) }

// filled returns text, or nothing if part of it is missing.
func filled(text string) string {
	if isUnfilled(text) {
		return ""
	}
	return text
}

// lookup gives a variable of the project.
type lookup func(name string) (value string, defined bool)

// syntax is how a kind of file writes its placeholders, besides ${NAME}.
type syntax struct {
	// escape is how a literal $ is written.
	escape string
	// shell has $NAME and ${NAME:-default} with its kin. Otherwise it is ${name:default}.
	shell bool
	// lenient keeps an undefined $name as text, since few .env readers know that form and many passwords do.
	lenient bool
}

var (
	dotenvSyntax     = syntax{escape: `\$`, shell: true, lenient: true}
	composeSyntax    = syntax{escape: "$$", shell: true}
	composeEnvSyntax = syntax{escape: "$$", shell: true, lenient: true}
	springSyntax     = syntax{}
)

func (s syntax) fill(text string, find lookup) string { return s.fillNested(text, find, 0) }

func (s syntax) fillNested(text string, find lookup, depth int) string {
	if depth > maxNesting || len(text) > maxFilledBytes {
		return unfilled
	}
	var out strings.Builder
	for i := 0; i < len(text); {
		value, width := text[i:i+1], 1
		switch rest := text[i:]; {
		case s.escape != "" && strings.HasPrefix(rest, s.escape):
			value, width = "$", len(s.escape)
		case strings.HasPrefix(rest, "${"):
			end := closingBrace(rest)
			if end < 0 {
				return out.String() + rest
			}
			value, width = s.braced(rest[2:end], find, depth), end+1
		case s.shell && rest[0] == '$':
			value, width = s.bare(text[:i], rest, find)
		}
		if out.WriteString(value); out.Len() > maxFilledBytes {
			return unfilled
		}
		i += width
	}
	return out.String()
}

// braced evaluates what stands between ${ and }.
func (s syntax) braced(inner string, find lookup, depth int) string {
	name, operand, hasDefault := strings.Cut(inner, ":")
	if s.shell {
		name = leadingName(inner)
	}
	value, defined := find(name)
	if s.shell {
		operator, emptyIsUnset := strings.CutPrefix(inner[len(name):], ":")
		defined = defined && (value != "" || !emptyIsUnset)
		if alternative, ok := strings.CutPrefix(operator, "+"); ok {
			if !defined {
				return ""
			}
			return s.fillNested(alternative, find, depth+1)
		}
		operand, hasDefault = strings.CutPrefix(operator, "-")
	}
	switch {
	case defined:
		return value
	case hasDefault:
		return s.fillNested(operand, find, depth+1)
	}
	return unfilled
}

// bare evaluates the $NAME that text starts with.
func (s syntax) bare(before, text string, find lookup) (value string, width int) {
	name := leadingName(text[1:])
	if name == "" {
		return "$", 1
	}
	width = 1 + len(name)
	if value, defined := find(name); defined {
		return value, width
	}
	// A name in capitals that is a whole value, or a whole part of a URL, is meant as a variable.
	neighbours := before[max(0, len(before)-1):] + text[width:min(width+1, len(text))]
	if s.lenient && (name != strings.ToUpper(name) || strings.Trim(neighbours, ":@/?") != "") {
		return text[:width], width
	}
	return unfilled, width
}

func leadingName(text string) string {
	for i, r := range text {
		if r != '_' && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9' || i == 0) {
			return text[:i]
		}
	}
	return text
}

func closingBrace(text string) int {
	depth := 0
	for i, r := range text {
		switch r {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}
