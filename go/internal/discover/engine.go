package discover

import (
	"slices"
	"strings"
	"unicode"

	"dsh-dbhub-live/internal/source"
)

// engineIn returns the engine that a driver, an adapter or a key is named for, or "".
func engineIn(name string) source.Engine {
	for _, word := range wordsOf(name) {
		if engine := source.EngineNamed(word); engine != "" {
			return engine
		}
	}
	return ""
}

func wordsOf(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
}

// isListed reports whether a list, whose words are separated by spaces, has the word.
func isListed(list, word string) bool {
	return strings.Contains(list, word) && slices.Contains(strings.Fields(list), word)
}

// scheme returns what a URL says it leads to, such as redis or h2, and "" for any other text.
func scheme(text string) string {
	text, isJDBC := strings.CutPrefix(strings.TrimSpace(text), "jdbc:")
	// These only wrap another driver.
	for _, wrapper := range []string{"r2dbc:", "pool:", "p6spy:", "log4jdbc:", "jtds:"} {
		text = strings.TrimPrefix(text, wrapper)
	}
	name, rest, found := strings.Cut(text, ":")
	if !found || strings.ContainsAny(name, " =;@/") {
		return ""
	}
	if isJDBC || strings.HasPrefix(rest, "//") || name == "file" || engineIn(name).IsFile() {
		return name
	}
	return ""
}

// isDatabaseURL tells our URLs from the many others in a project's settings.
func isDatabaseURL(text string) bool {
	return engineIn(scheme(text)) != "" && !isInMemory(text)
}

// isForeign reports whether a setting that names a database names one that we
// cannot reach, which is no fault of the file.
func isForeign(text string) bool {
	name := scheme(text)
	return name != "" && name != "file" && engineIn(name) == "" && !isUnfilled(name) || isInMemory(text)
}

// isADO tells a database's keyword string from those of Redis, queues and storage accounts.
func isADO(text string) bool {
	return hasKeyword(text, "server", "datasource", "filename") ||
		hasKeyword(text, "host") && hasKeyword(text, "database")
}

func hasKeyword(text string, keywords ...string) bool {
	text = ";" + strings.ToLower(strings.ReplaceAll(text, " ", ""))
	return slices.ContainsFunc(keywords, func(keyword string) bool { return strings.Contains(text, ";"+keyword+"=") })
}

func isInMemory(text string) bool { return strings.Contains(text, ":memory:") }
