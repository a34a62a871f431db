package discover

import (
	"strings"
	"unicode"

	"dsh-dbhub-live/internal/source"
)

// engineIn returns the engine that a driver, an adapter or a key is named for, or "".
func engineIn(name string) source.Engine {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
	for _, word := range words {
		switch word {
		case "postgres", "postgresql", "pg", "pgsql", "pgx", "postgis", "npgsql":
			return source.Postgres
		case "mysql", "mysqli", "mysqlconnector", "trilogy":
			return source.MySQL
		case "mariadb":
			return source.MariaDB
		case "sqlite":
			return source.SQLite
		case "sqlserver", "mssql", "sqlsrv", "sqlclient":
			return source.SQLServer
		}
	}
	return ""
}

// scheme returns what a URL says it leads to, such as redis or h2, and "" for any other text.
func scheme(text string) string {
	text, isJDBC := strings.CutPrefix(strings.TrimSpace(text), "jdbc:")
	name, rest, found := strings.Cut(text, ":")
	if !found || strings.ContainsAny(name, " =;@/") {
		return ""
	}
	if isJDBC || strings.HasPrefix(rest, "//") || name == "file" || engineIn(name) == source.SQLite {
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

func isInMemory(text string) bool { return strings.Contains(text, ":memory:") }
