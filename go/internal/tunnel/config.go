package tunnel

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
)

// maxIncludeDepth is OpenSSH's.
const maxIncludeDepth = 16

// settings are the ssh config's arguments for one host, by lower-case keyword.
type settings map[string][]string

// add keeps the first value of a keyword, as ssh does, except for those that add up.
func (s settings) add(keyword string, args ...string) {
	switch {
	case len(args) == 0 || args[0] == "":
	case keyword == "identityfile", keyword == "certificatefile":
		s[keyword] = append(s[keyword], args[0])
	case keyword == "proxyjump" && s["proxycommand"] != nil, keyword == "proxycommand" && s["proxyjump"] != nil:
	case s[keyword] == nil:
		s[keyword] = args
	}
}

func (s settings) get(keyword string) string {
	if args := s[keyword]; len(args) > 0 {
		return args[0]
	}
	return ""
}

func (s settings) is(keyword string, values ...string) bool {
	return slices.Contains(values, strings.ToLower(s.get(keyword)))
}

// hostName is what the settings so far make of an alias.
func (s settings) hostName(alias string) string {
	return strings.NewReplacer("%%", "%", "%h", alias).Replace(cmp.Or(s.get("hostname"), "%h"))
}

// lookup evaluates the config files for one host, line by line as ssh does: whether
// a Match block applies depends on the lines above it. The parsing libraries give
// up on a whole file at the first Match criterion that they do not know.
type lookup struct {
	alias string
	settings
	// final is the second pass, which "Match final" asks for.
	final, wantsFinal bool
}

// configure adds what the config files say about the alias to what is already set.
func configure(alias string, given settings) error {
	l := lookup{alias: alias, settings: given}
	for {
		for _, file := range []string{expandHome("~/.ssh/config"), filepath.Join(systemFolder(), "ssh_config")} {
			if err := l.read(file, filepath.Dir(file), 0); err != nil {
				return err
			}
		}
		if l.final || !l.wantsFinal {
			return nil
		}
		l.final = true
	}
}

// read applies one file. Relative paths in its Include lines start from base.
func (l *lookup) read(file, base string, depth int) error {
	text, err := readText(file)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		// Going on without the file could skip a jump host.
		return failed(fault.LayerNetwork, "the ssh config %s cannot be read (%v). Repair or remove it.",
			abbreviate(file), err)
	case depth > maxIncludeDepth:
		return failed(fault.LayerNetwork, "the ssh config %s includes itself. Remove that Include line.",
			abbreviate(file))
	}
	applies := true
	for line := range strings.Lines(text) {
		switch keyword, args := splitDirective(line); {
		case keyword == "host":
			applies = matchesPatterns(l.alias, args) || l.final && matchesPatterns(l.hostName(l.alias), args)
		case keyword == "match":
			applies = l.matches(args)
		case applies && keyword == "include":
			if err := l.include(args, base, depth+1); err != nil {
				return err
			}
		case applies:
			l.add(keyword, args...)
		}
	}
	return nil
}

func (l *lookup) include(patterns []string, base string, depth int) error {
	for _, pattern := range patterns {
		if pattern = expandHome(pattern); !filepath.IsAbs(pattern) {
			pattern = filepath.Join(base, pattern)
		}
		files, _ := filepath.Glob(pattern) // A malformed pattern matches nothing.
		for _, file := range files {
			if isFolder(file) {
				continue
			}
			if err := l.read(file, base, depth); err != nil {
				return err
			}
		}
	}
	return nil
}

// matches evaluates a Match line. One with a criterion that we cannot decide, such as exec, never applies.
func (l *lookup) matches(criteria []string) bool {
	all := true
	for len(criteria) > 0 {
		criterion, negated := strings.CutPrefix(strings.ToLower(criteria[0]), "!")
		criterion, patterns, joined := strings.Cut(criterion, "=")
		criteria = criteria[1:]
		holds := true
		switch criterion {
		case "all":
		case "final", "canonical":
			holds, l.wantsFinal = l.final, l.wantsFinal || criterion == "final"
		default:
			subject, decidable := l.subject(criterion)
			if !joined && len(criteria) > 0 {
				patterns, criteria = criteria[0], criteria[1:]
			}
			if !decidable {
				return false
			}
			holds = matchesPatterns(subject, strings.Split(patterns, ","))
		}
		all = all && holds != negated
	}
	return all
}

// subject is what a Match criterion compares with its patterns.
func (l *lookup) subject(criterion string) (subject string, decidable bool) {
	switch criterion {
	case "host":
		return l.hostName(l.alias), true
	case "originalhost":
		return l.alias, true
	case "user":
		return cmp.Or(l.get("user"), source.LocalUser()), true
	case "localuser":
		return source.LocalUser(), true
	case "tagged":
		return l.get("tag"), true
	}
	return "", false
}

// matchesPatterns reports whether a pattern matches the name and no negated one does. Only * and ? are special.
func matchesPatterns(name string, patterns []string) bool {
	found := false
	for _, pattern := range patterns {
		pattern, negated := strings.CutPrefix(strings.ToLower(pattern), "!")
		pattern = strings.ReplaceAll(strings.ReplaceAll(pattern, `\`, `\\`), "[", `\[`)
		if matched, _ := path.Match(pattern, strings.ToLower(name)); matched {
			if negated {
				return false
			}
			found = true
		}
	}
	return found
}

// splitDirective reads "Keyword arguments" or "Keyword=arguments".
func splitDirective(line string) (keyword string, args []string) {
	line = strings.TrimSpace(line)
	end := strings.IndexFunc(line, func(r rune) bool { return r == '=' || unicode.IsSpace(r) })
	if end < 0 || line[0] == '#' {
		return "", nil
	}
	return strings.ToLower(line[:end]), splitWords(strings.TrimPrefix(strings.TrimSpace(line[end:]), "="))
}

// splitWords splits at white space outside quotes, up to a comment. Unlike in a
// shell, a backslash escapes only a quote or a space, so Windows paths survive.
func splitWords(text string) (words []string) {
	var word strings.Builder
	var quote rune
	endWord := func() {
		if word.Len() > 0 {
			words = append(words, word.String())
			word.Reset()
		}
	}
	for runes := []rune(text); len(runes) > 0; runes = runes[1:] {
		switch r := runes[0]; {
		case r == '\\' && len(runes) > 1 && strings.ContainsRune(`"' `, runes[1]):
			runes = runes[1:]
			word.WriteRune(runes[0])
		case quote != 0 && r == quote:
			quote = 0
		case quote != 0:
			word.WriteRune(r)
		case r == '"' || r == '\'':
			quote = r
		case r == '#' && word.Len() == 0:
			return words
		case unicode.IsSpace(r):
			endWord()
		default:
			word.WriteRune(r)
		}
	}
	endWord()
	return words
}
