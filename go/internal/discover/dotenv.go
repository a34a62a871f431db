package discover

import (
	"strings"
)

// assignment is a line of a .env file, with its placeholders still in it.
type assignment struct {
	name, value string
	isLiteral   bool
}

// assignments parses a .env file. The libraries for it drop the rest of a password
// from a $ on, and the whole file for one odd line.
func (p *project) assignments(file string) []assignment {
	return p.dotenvs.get(file, func() []assignment { return p.parseDotenv(file) })
}

func (p *project) parseDotenv(file string) (parsed []assignment) {
	// ThinkPHP reads the file as INI, where HOSTNAME under [DATABASE] is DATABASE_HOSTNAME and no $ is special.
	prefix := ""
	for rest := p.text(file); rest != ""; {
		line, after, _ := strings.Cut(rest, "\n")
		name, value, isAssignment := cutAssignment(line)
		if !isAssignment {
			if section, isHeader := cutSection(line); isHeader {
				prefix = variableName(section) + "_"
			}
			rest = after
			continue
		}
		comments, isINI := "#", prefix != "" && !isDatabaseVariable(name) && isDatabaseVariable(prefix+name)
		if isINI {
			name, comments = prefix+variableName(name), "#;"
		}
		written, quote, tail, closed := cutValue(rest[len(line)-len(value):], comments)
		if !closed {
			if isDatabaseVariable(name) {
				p.report(file, "a quote around a database setting is never closed. Close it.")
			}
			written, quote, tail = unfilled, 0, after
		}
		parsed, rest = append(parsed, assignment{name, written, quote == '\'' || isINI}), tail
	}
	return parsed
}

// fillDotenv returns a file's variables. A placeholder is looked up in stronger, the earlier lines, and then weaker.
func (p *project) fillDotenv(file string, placeholders syntax, weaker, stronger variables) variables {
	own, size := variables{}, 0
	find := func(name string) (string, bool) {
		for _, known := range []variables{stronger, own} {
			if value, defined := known[name]; defined {
				return value, true
			}
		}
		return weaker.lookup(name)
	}
	for _, line := range p.assignments(file) {
		if !line.isLiteral {
			line.value = placeholders.fill(line.value, find)
		}
		if size += len(line.value); size > maxFileBytes {
			p.report(file, "the file's placeholders expand to too much text, so the rest was not read.")
			break
		}
		own[line.name] = line.value
	}
	return own
}

func cutSection(line string) (name string, found bool) {
	inside, opened := strings.CutPrefix(strings.TrimSpace(line), "[")
	name, _, closed := strings.Cut(inside, "]")
	return strings.TrimSpace(name), opened && closed
}

// variableName spells a key as PHP's frameworks look it up. CodeIgniter's main database is the group named default.
func variableName(key string) string {
	return strings.Replace(strings.ToUpper(strings.ReplaceAll(key, ".", "_")), "DATABASE_DEFAULT_", "DATABASE_", 1)
}

// cutAssignment splits NAME=value, and the NAME: value that some readers allow. The value is a suffix of the line.
func cutAssignment(line string) (name, value string, found bool) {
	at := strings.IndexAny(line, "=:")
	if at < 0 {
		return "", "", false
	}
	words := strings.Fields(line[:at])
	if len(words) == 2 && words[0] == "export" {
		words = words[1:]
	}
	if len(words) != 1 {
		return "", "", false
	}
	if name = words[0]; strings.Contains(name, ".") {
		name = variableName(name)
	}
	return name, line[at+1:], leadingName(name) == name
}

// cutValue reads the value that text starts with, and returns the lines after it. Each of comments may start one.
func cutValue(text, comments string) (value string, quote byte, rest string, closed bool) {
	trimmed := strings.TrimLeft(text, " \t")
	if trimmed == "" || trimmed[0] != '"' && trimmed[0] != '\'' {
		value, rest, _ = strings.Cut(text, "\n")
		value, _, _ = strings.Cut(value, " #")
		value, _, _ = strings.Cut(value, "\t#")
		if strings.Contains(comments, ";") {
			value, _, _ = strings.Cut(value, ";")
		}
		return strings.TrimSpace(value), 0, rest, true
	}
	quote, body := trimmed[0], trimmed[1:]
	multiline := false
	for i := 0; i < len(body); i++ {
		switch body[i] {
		case '\n':
			multiline = true
		case '\\':
			if quote == '"' {
				i++
			}
		case quote:
			after := strings.TrimLeft(body[i+1:], " \t")
			if after == "" || strings.ContainsAny(after[:1], "\n"+comments) {
				_, rest, _ = strings.Cut(after, "\n")
				return unescape(body[:i], quote), quote, rest, true
			}
			if multiline {
				// This quote opens a later line's value.
				return "", 0, "", false
			}
		}
	}
	return "", 0, "", false
}

// unescape leaves \n and \t alone: in what we look for they are part of a password or a Windows path.
func unescape(value string, quote byte) string {
	if quote == '"' {
		return strings.NewReplacer(`\"`, `"`, `\\`, `\`).Replace(value)
	}
	return strings.NewReplacer(`'\''`, `'`, `\'`, `'`).Replace(value)
}
