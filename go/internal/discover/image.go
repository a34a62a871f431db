package discover

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"dsh-dbhub-live/internal/source"
)

// databaseImage is how an engine's container images are set up. The lists of
// variables have the official image's spelling first, and then Bitnami's.
type databaseImage struct {
	engine      source.Engine
	names       []string
	port, admin string

	portVariables, database, user, password, adminPassword []string
}

func images() []databaseImage {
	return []databaseImage{{
		engine: source.Postgres, port: "5432", admin: "postgres",
		names:         []string{"postgres", "postgresql", "postgis", "pgvector", "timescaledb", "timescaledb-ha", "paradedb"},
		portVariables: []string{"PGPORT", "POSTGRESQL_PORT_NUMBER"},
		database:      []string{"POSTGRES_DB", "POSTGRESQL_DATABASE"},
		user:          []string{"POSTGRES_USER", "POSTGRESQL_USERNAME", "POSTGRESQL_USER"},
		password:      []string{"POSTGRES_PASSWORD", "POSTGRESQL_PASSWORD"},
		adminPassword: []string{"POSTGRES_PASSWORD", "POSTGRESQL_PASSWORD"},
	}, {
		engine: source.MySQL, port: "3306", admin: "root",
		names:         []string{"mysql", "mysql-server", "percona", "percona-server"},
		portVariables: []string{"MYSQL_TCP_PORT", "MYSQL_PORT_NUMBER"},
		database:      []string{"MYSQL_DATABASE"},
		user:          []string{"MYSQL_USER"},
		password:      []string{"MYSQL_PASSWORD"},
		adminPassword: []string{"MYSQL_ROOT_PASSWORD"},
	}, {
		engine: source.MariaDB, port: "3306", admin: "root",
		names:         []string{"mariadb"},
		portVariables: []string{"MYSQL_TCP_PORT", "MARIADB_PORT_NUMBER"},
		database:      []string{"MARIADB_DATABASE", "MYSQL_DATABASE"},
		user:          []string{"MARIADB_USER", "MYSQL_USER"},
		password:      []string{"MARIADB_PASSWORD", "MYSQL_PASSWORD"},
		adminPassword: []string{"MARIADB_ROOT_PASSWORD", "MYSQL_ROOT_PASSWORD"},
	}, {
		engine: source.SQLServer, port: "1433", admin: "sa",
		names:         []string{"mssql", "mssql-server-linux", "azure-sql-edge"},
		portVariables: []string{"MSSQL_TCP_PORT"},
		adminPassword: []string{"MSSQL_SA_PASSWORD", "SA_PASSWORD"},
	}}
}

// imageFor goes by the whole name, since postgres-exporter and postgrest are no databases.
func imageFor(reference string) (databaseImage, bool) {
	reference, _, _ = strings.Cut(reference, "@")
	name, _, _ := strings.Cut(path.Base(reference), ":")
	if name == "server" {
		name = path.Base(path.Dir(reference))
	}
	for _, image := range images() {
		if slices.Contains(image.names, name) {
			return image, true
		}
	}
	return databaseImage{}, false
}

// lead prefers the application's account to the administrator's.
func (image databaseImage) lead(environment variables) lead {
	found := lead{user: environment.first("", image.user...), password: environment.first("", image.password...)}
	if found.user == "" || found.user == image.admin {
		found.user, found.password = image.admin, environment.first("", image.adminPassword...)
	}
	found.fields = source.Fields{Engine: string(image.engine), Database: environment.first("", image.database...)}
	if image.engine == source.Postgres {
		found.fields.Database = cmp.Or(found.fields.Database, found.user)
	}
	return found
}
