package source

import (
	"strings"
	"unicode"
)

// readPairs reads key=value pairs, which libpq separates by spaces and ADO.NET and ODBC by semicolons.
func readPairs(text string) (options []Option, libpq bool, err error) {
	key, value, _ := strings.Cut(text, "=")
	key, value = strings.TrimSpace(key), strings.TrimSpace(value)
	// What ends the first value tells them apart.
	if strings.HasPrefix(value, "'") {
		_, value, _ = cutEscaped(value)
		value = "'" + value
	}
	first, after, _ := strings.Cut(value, " ")
	libpq = key == strings.ToLower(key) && !strings.Contains(key, " ") &&
		!strings.Contains(first, ";") && !strings.HasPrefix(first, "{") && !strings.HasPrefix(after, ";")
	if libpq {
		options, err = readKeywords(text)
	} else {
		options, err = readProperties(text)
	}
	return options, libpq, err
}

// readKeywords reads libpq's key=value key='a value'.
func readKeywords(text string) (options []Option, err error) {
	for text != "" {
		key, rest, found := strings.Cut(text, "=")
		if key = strings.TrimSpace(key); !found || !IsName(key, "_-.") {
			return nil, invalid("a word of the connection string is not key=value. " +
				"Put a value that holds spaces in single quotes.")
		}
		value, rest, closed := cutEscaped(strings.TrimSpace(rest))
		if !closed {
			return nil, errOpenQuote()
		}
		options, text = append(options, Option{key, value}), strings.TrimSpace(rest)
	}
	return options, nil
}

// cutEscaped reads one libpq value, in which a backslash escapes the next character.
func cutEscaped(text string) (value, rest string, closed bool) {
	text, quoted := strings.CutPrefix(text, "'")
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && i+1 < len(text):
			i++
		case quoted && c == '\'', !quoted && (c == ' ' || c == '\t'):
			return out.String(), text[i+1:], true
		}
		out.WriteByte(text[i])
	}
	return out.String(), "", !quoted
}

// readProperties reads Key=value;Key="a;value";Key={a;value}.
func readProperties(text string) (options []Option, err error) {
	for {
		if text = strings.TrimLeft(text, "; \t"); text == "" {
			return options, nil
		}
		key, rest, found := strings.Cut(text, "=")
		if !found || !IsName(key, " _-.") {
			return nil, invalid("a part of the connection string is not key=value. " +
				"Put a value that holds a semicolon in double quotes or braces.")
		}
		var value string
		if value, text, err = cutProperty(strings.TrimLeftFunc(rest, unicode.IsSpace)); err != nil {
			return nil, err
		}
		options = append(options, Option{key, value})
	}
}

// cutProperty reads one value. Inside quotes or braces, a doubled closing mark stands for itself.
func cutProperty(text string) (value, rest string, err error) {
	kind := strings.IndexAny(`"'{`, text[:min(1, len(text))])
	if kind < 0 {
		value, rest, _ = strings.Cut(text, ";")
		return strings.TrimSpace(value), rest, nil
	}
	closer := `"'}`[kind : kind+1]
	var out strings.Builder
	for rest = text[1:]; ; rest = rest[1:] {
		var closed bool
		if value, rest, closed = strings.Cut(rest, closer); !closed {
			return "", "", errOpenQuote()
		}
		out.WriteString(value)
		if !strings.HasPrefix(rest, closer) {
			break
		}
		out.WriteString(closer)
	}
	if rest = strings.TrimSpace(rest); rest != "" && rest[0] != ';' {
		return "", "", errOpenQuote()
	}
	return out.String(), rest, nil
}

func errOpenQuote() error {
	return invalid("a quote or a brace in the connection string does not close at the end of its value. " +
		"Put the whole value in quotes.")
}
