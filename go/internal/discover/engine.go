package discover

import (
	"slices"
	"strings"
	"unicode"

	"dsh-dbhub-live/internal/source"
)

// engineIn returns the engine that a driver, an adapter or a key is named for, or "".
func engineIn(name string) source.Engine {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
	for _, word := range words {
		switch word {
		case "postgres", "postgresql", "postgre", "pg", "pgsql", "pgx", "postgis", "npgsql":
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
	// These only wrap another driver.
	for _, wrapper := range []string{"r2dbc:", "pool:", "p6spy:", "log4jdbc:", "jtds:"} {
		text = strings.TrimPrefix(text, wrapper)
	}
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

// isADO tells a database's keyword string from those of Redis, queues and storage accounts.
func isADO(text string) bool {
	return hasKeyword(text, "server", "datasource", "filename") || hasKeyword(text, "host") && hasKeyword(text, "database")
}

func hasKeyword(text string, keywords ...string) bool {
	text = ";" + strings.ToLower(strings.ReplaceAll(text, " ", ""))
	return slices.ContainsFunc(keywords, func(keyword string) bool { return strings.Contains(text, ";"+keyword+"=") })
}

func isInMemory(text string) bool { return strings.Contains(text, ":memory:") }
