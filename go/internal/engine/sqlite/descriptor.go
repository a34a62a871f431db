package sqlite

import (
	_ "embed"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/statement"
)

//go:embed reserved.txt
var reservedWords string

// Descriptor describes SQLite.
var Descriptor = engine.Descriptor{
	Traits: source.Traits{
		Engine: source.SQLite, Title: "SQLite", Aliases: "sqlite3", IsFile: true,
	},
	Open:                   Open,
	Dialect:                statement.SQLite,
	Quoting:                engine.Quoting{Open: `"`, Close: `"`, Reserved: reservedWords},
	BrokenViewFailsColumns: true,
}
