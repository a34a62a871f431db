package source

import (
	"slices"
	"strings"
	"unicode"
)

// These functions read the words of a connection string. The engines' folders use them to read their own options.

// Option is a key and its value, whichever form of string they came from.
type Option struct{ Key, Value string }

// Is reports whether the option has one of the keys, which are spelled as Normalize gives them.
func (o Option) Is(keys string) bool { return Listed(keys, Normalize(o.Key)) }

// HasKey reports whether any of the options has one of the keys.
func HasKey(options []Option, keys string) bool {
	return slices.ContainsFunc(options, func(o Option) bool { return o.Is(keys) })
}

// Listed reports whether word is one of the words of list.
func Listed(list, word string) bool {
	for entry := range strings.FieldsSeq(list) {
		if entry == word {
			return true
		}
	}
	return false
}

// Normalize makes one word of "SSL Mode", "ssl-mode" and "sslMode".
func Normalize(word string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(" _-.[]", r) {
			return -1
		}
		return r
	}, strings.ToLower(word))
}

// IsOn reports whether value is some driver's yes.
func IsOn(value string) bool { return Listed("true t yes on 1 mandatory", Normalize(value)) }

// IsOff reports whether value is some driver's no.
func IsOff(value string) bool { return Listed("false f no off 0", Normalize(value)) }

// IsName reports whether text is made of letters, digits and the given punctuation.
func IsName(text, punctuation string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(punctuation, r)
	})
}

// IsIdentifier reports whether name is a server's name in lower case, which needs no quotes.
func IsIdentifier(name string) bool {
	return name != "" && name[0] > '9' && len(name) <= maxKeyBytes &&
		strings.Trim(name, "abcdefghijklmnopqrstuvwxyz_0123456789") == ""
}

// SoundsSecret reports whether a key's value may be a secret.
func SoundsSecret(key string) bool {
	return containsAny(Normalize(key), "pass pwd psw secret token key jwt salt auth cred session")
}

// containsAny reports whether one of the words of list is anywhere in text.
func containsAny(text, list string) bool {
	return slices.ContainsFunc(strings.Fields(list), func(word string) bool { return strings.Contains(text, word) })
}

// CutAnyPrefix removes the first of the prefixes that text has, in either case.
func CutAnyPrefix(text string, prefixes ...string) (rest string, found bool) {
	for _, prefix := range prefixes {
		if len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix) {
			return text[len(prefix):], true
		}
	}
	return text, false
}

// Unquoted removes a pair of SQL's quotes.
func Unquoted(value string) (inner string, quoted bool) {
	if n := len(value); n >= 2 && value[0] == value[n-1] && (value[0] == '\'' || value[0] == '"') {
		return value[1 : n-1], true
	}
	return value, false
}

// PlusAsSpace decodes a + as a form does, except before a digit, as in GMT+8.
func PlusAsSpace(text string) string {
	out := []byte(text)
	for i, c := range out {
		if c == '+' && (i+1 == len(out) || out[i+1] < '0' || out[i+1] > '9') {
			out[i] = ' '
		}
	}
	return string(out)
}
