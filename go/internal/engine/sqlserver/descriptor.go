package sqlserver

import (
	_ "embed"
	"strings"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/statement"
)

//go:embed reserved.txt
var reservedWords string

// Descriptor describes SQL Server.
var Descriptor = engine.Descriptor{
	Traits: source.Traits{
		Engine: source.SQLServer, Title: "SQL Server", Aliases: "mssql sqlsrv sqlclient",
		DefaultPort: 1433, HasInstances: true,
		Packages:    "tedious pymssql mssqldb tds",
		IsUsualPort: func(port string) bool { return strings.Contains(port, "1433") },
		Image: source.Image{
			Names:         []string{"mssql", "mssql-server-linux", "azure-sql-edge"},
			Admin:         "sa",
			Port:          []string{"MSSQL_TCP_PORT"},
			AdminPassword: []string{"MSSQL_SA_PASSWORD", "SA_PASSWORD"},
		},
	},
	Open:    Open,
	Dialect: statement.SQLServer,
	Quoting: engine.Quoting{Open: "[", Close: "]", Reserved: reservedWords},
}
