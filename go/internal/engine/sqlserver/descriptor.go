package sqlserver

import (
	_ "embed"
	"strings"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/source"
)

//go:embed reserved.txt
var reservedWords string

// Descriptor describes SQL Server.
var Descriptor = engine.Descriptor{
	Traits: source.Traits{
		Engine: source.SQLServer, Title: "SQL Server", Aliases: "mssql sqlsrv sqlclient",
		DefaultPort: 1433, HasInstances: true,
		Strings: source.Strings{
			Drivers: "sqlserver sqlncli sqloledb msoledbsql",
			OwnKeys: `initialcatalog trustedconnection integratedsecurity multipleactiveresultsets multisubnetfailover
				applicationintent attachdbfilename encrypt`,
			// SqlClient rejects Port and SSL Mode, and MySQL's drivers have no Trust Server Certificate.
			HasUsualKeys: func(options []source.Option) bool {
				return source.HasKey(options, "trustservercertificate") && !source.HasKey(options, "host port sslmode")
			},
			IsOwnAddress: isOwnAddress, CleanAddress: cleanAddress, TakesPropertyURL: true,
		},
		Packages:    "tedious pymssql mssqldb tds",
		IsUsualPort: func(port string) bool { return strings.Contains(port, "1433") },
		Image: source.Image{
			Names:         []string{"mssql", "mssql-server-linux", "azure-sql-edge"},
			Admin:         "sa",
			Port:          []string{"MSSQL_TCP_PORT"},
			AdminPassword: []string{"MSSQL_SA_PASSWORD", "SA_PASSWORD"},
		},
	},
	Open:     Open,
	Dialect:  Dialect,
	Quoting:  engine.Quoting{Open: "[", Close: "]", Reserved: reservedWords},
	Sampling: sampling,
	Browsing: browsing,
	Types:    columnTypes,
}

func isOwnAddress(host, port, whole string) bool {
	_, hasProtocol := source.CutAnyPrefix(whole, "tcp:", "np:", "lpc:", "(local")
	return hasProtocol || host == "." || strings.Contains(host, `\`) || port != "" && strings.Contains(whole, ",") ||
		strings.HasSuffix(host, ".database.windows.net")
}

// cleanAddress drops the protocol before an address, and spells out SqlClient's names for this machine.
func cleanAddress(address string) (string, error) {
	if _, isLocal := source.CutAnyPrefix(address, "np:", "lpc:", `\\`, "(localdb)"); isLocal {
		return "", source.ErrLocalOnly
	}
	address, _ = source.CutAnyPrefix(address, "tcp:")
	end := strings.IndexAny(address+",", `,:\`)
	if source.Listed(". (local)", strings.ToLower(strings.TrimSpace(address[:end]))) {
		return "localhost" + address[end:], nil
	}
	return address, nil
}
