package source

import (
	"strings"

	"dsh-dbhub-live/internal/fault"
)

// engines has each engine's default port, and its names as a type or a URL scheme.
var engines = []struct {
	engine Engine
	port   int
	names  string
}{
	{Postgres, 5432, "postgres postgresql pgsql pg postgis"},
	{MySQL, 3306, "mysql mysql2 trilogy"},
	{MariaDB, 3306, "mariadb"},
	{SQLServer, 1433, "sqlserver mssql sqlsrv"},
	{SQLite, 0, "sqlite sqlite3"},
}

// engineNamed returns no engine for a name that it does not know.
func engineNamed(name string) (engine Engine, defaultPort int) {
	for _, row := range engines {
		if listed(row.names, strings.ToLower(strings.TrimSpace(name))) {
			return row.engine, row.port
		}
	}
	return "", 0
}

// listed reports whether word is one of the words of list.
func listed(list, word string) bool {
	for entry := range strings.FieldsSeq(list) {
		if entry == word {
			return true
		}
	}
	return false
}

func errUnknownEngine() error {
	return invalid("the database type is missing or unknown. Use postgres, mysql, mariadb, sqlite or sqlserver.")
}

func invalid(message string) error {
	return fault.New(fault.InvalidInput, "%s", message)
}
