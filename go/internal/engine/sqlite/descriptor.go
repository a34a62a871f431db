package sqlite

import (
	_ "embed"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/source"
)

//go:embed reserved.txt
var reservedWords string

// Descriptor describes SQLite.
var Descriptor = engine.Descriptor{
	Traits: source.Traits{
		Engine: source.SQLite, Title: "SQLite", Aliases: "sqlite3", IsFile: true,
		Strings: source.Strings{
			Drivers: "sqlite", OwnKeys: "filename foreignkeys journalmode", Extensions: ".db .db3 .sqlite .sqlite3",
			ReadOptions: readOptions,
		},
	},
	Open:                   Open,
	Dialect:                Dialect,
	Quoting:                engine.Quoting{Open: `"`, Close: `"`, Reserved: reservedWords},
	Sampling:               sampling,
	Browsing:               browsing,
	Types:                  columnTypes,
	BrokenViewFailsColumns: true,
}
