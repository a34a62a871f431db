package discover

import (
	"maps"
	"path"
	"strings"
)

type dotenvKey struct {
	file   string
	syntax syntax
}

// dotenvLeads reads a .env file. One named for a profile, such as .env.staging,
// is laid over the .env beside it.
func dotenvLeads(p *project, file string) []lead {
	dir := path.Dir(file)
	own := p.dotenv(file, dotenvSyntax)
	all := own
	profile, hasProfile := strings.CutPrefix(path.Base(file), ".env.")
	if hasProfile && !isSample(profile) {
		all = p.dotenv(path.Join(dir, ".env"), dotenvSyntax).with(own)
	}
	leads := variableLeads(p, file, dir, own, all)
	for i := range leads {
		if path.Base(file) != ".env" {
			leads[i].rank = rankOfProfile(profile)
		}
	}
	return leads
}

// environment looks variables up as a program run in dir would see them: in the
// .env files there, and then in those above.
func (p *project) environment(dir string) lookup {
	return func(name string) (string, bool) {
		for dir := dir; ; dir = path.Dir(dir) {
			for _, file := range []string{".env.local", ".env"} {
				if value, defined := p.dotenv(path.Join(dir, file), dotenvSyntax)[name]; defined {
					return value, true
				}
			}
			if dir == "." {
				value, defined := p.miseVariables()[name]
				return value, defined
			}
		}
	}
}

// dotenv parses a .env file. The libraries for it drop the rest of a password
// from a $ on, and the whole file for one odd line.
func (p *project) dotenv(file string, placeholders syntax) variables {
	key := dotenvKey{file, placeholders}
	if parsed, done := p.dotenvs[key]; done {
		return parsed
	}
	parsed := variables{}
	p.dotenvs[key] = parsed
	known := p.miseVariables()
	if base := path.Join(path.Dir(file), ".env"); base != file {
		known = p.dotenv(base, placeholders).with(known)
	}
	known = maps.Clone(known)

	for rest, size := p.text(file), 0; rest != ""; {
		line, after, _ := strings.Cut(rest, "\n")
		name, value, isAssignment := cutAssignment(line)
		if !isAssignment {
			rest = after
			continue
		}
		written, quote, tail, closed := cutValue(rest[len(line)-len(value):])
		if !closed {
			if isDatabaseVariable(name) {
				p.report(file, "a quote around a database setting is never closed. Close it.")
			}
			written, quote, tail = unfilled, 0, after
		}
		if quote != '\'' {
			written = placeholders.fill(written, known.lookup)
		}
		if size += len(written); size > maxFileBytes {
			p.report(file, "the file's placeholders expand to too much text, so the rest was not read.")
			break
		}
		parsed[name], known[name], rest = written, written, tail
	}
	return parsed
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
	if len(words) != 1 || leadingName(words[0]) != words[0] {
		return "", "", false
	}
	return words[0], line[at+1:], true
}

// cutValue reads the value that text starts with, and returns the lines after it.
func cutValue(text string) (value string, quote byte, rest string, closed bool) {
	trimmed := strings.TrimLeft(text, " \t")
	if trimmed == "" || trimmed[0] != '"' && trimmed[0] != '\'' {
		value, rest, _ = strings.Cut(text, "\n")
		value, _, _ = strings.Cut(value, " #")
		value, _, _ = strings.Cut(value, "\t#")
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
			if after := strings.TrimLeft(body[i+1:], " \t"); after == "" || after[0] == '\n' || after[0] == '#' {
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
