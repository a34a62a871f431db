package postgres

import (
	_ "embed"
	"strings"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/statement"
)

//go:embed reserved.txt
var reservedWords string

const socketPrefix = ".s.PGSQL."

// Descriptor describes PostgreSQL.
var Descriptor = engine.Descriptor{
	Traits: source.Traits{
		Engine: source.Postgres, Title: "PostgreSQL", Aliases: "postgresql postgre pgsql pg pgx postgis npgsql",
		DefaultPort: 5432, DefaultsToLocalUser: true, HasSocket: true, SocketPrefix: socketPrefix, HasSearchPath: true,
		Strings: source.Strings{
			Drivers: "postgres psql",
			OwnKeys: "dbname searchpath includeerrordetail rootcertificate noresetonclose maxautoprepare",
			// Other drivers accept Npgsql's pair of keys, but nobody writes it for them.
			HasUsualKeys: func(options []source.Option) bool {
				return source.HasKey(options, "host") && source.HasKey(options, "username")
			},
			TakesLibpq: true, DefaultHost: defaultHost, SSLAcceptOnlyChecks: true,
			ReadOptions: readOptions, Settings: parameters,
		},
		Packages:    "psycopg asyncpg pq postgrex",
		IsUsualPort: func(port string) bool { return strings.Contains(port, "543") || port == "6432" },
		Image: source.Image{
			Names: []string{
				"postgres", "postgresql", "postgis", "pgvector", "timescaledb", "timescaledb-ha", "paradedb",
			},
			Admin: "postgres", DatabaseDefaultsToUser: true,
			Port:          []string{"PGPORT", "POSTGRESQL_PORT_NUMBER"},
			Database:      []string{"POSTGRES_DB", "POSTGRESQL_DATABASE"},
			User:          []string{"POSTGRES_USER", "POSTGRESQL_USERNAME", "POSTGRESQL_USER"},
			Password:      []string{"POSTGRES_PASSWORD", "POSTGRESQL_PASSWORD"},
			AdminPassword: []string{"POSTGRES_PASSWORD", "POSTGRESQL_PASSWORD"},
		},
	},
	Open:     Open,
	Dialect:  func() *statement.Dialect { return Dialect(true) },
	Quoting:  engine.Quoting{Open: `"`, Close: `"`, FoldsCase: true, Reserved: reservedWords},
	Sampling: sampling,
	Browsing: browsing,
	Types:    columnTypes,
}
