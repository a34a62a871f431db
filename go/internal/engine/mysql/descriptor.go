package mysql

import (
	_ "embed"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/statement"
)

//go:embed reserved.txt
var reservedWords string

// Descriptor describes MySQL.
var Descriptor = engine.Descriptor{
	Traits: source.Traits{
		Engine: source.MySQL, Title: "MySQL", Aliases: "mysql2 mysqli mysqlconnector trilogy",
		DefaultPort: 3306, HasSocket: true, HasCharset: true,
		Strings: source.Strings{
			Drivers: "mysql",
			OwnKeys: `charset characterset allowpublickeyretrieval allowuservariables allowzerodatetime
				convertzerodatetime treattinyasboolean`,
			TakesGoDSN: true, SwitchOnlyEncrypts: true,
			ReadOptions: readOptions, Settings: variables, SQLKeys: setStatementKeys + " " + setListKeys,
		},
		Packages: "pymysql aiomysql mysqlclient myxql",
		Image: source.Image{
			Names:         []string{"mysql", "mysql-server", "percona", "percona-server"},
			Admin:         "root",
			Port:          []string{"MYSQL_TCP_PORT", "MYSQL_PORT_NUMBER"},
			Database:      []string{"MYSQL_DATABASE"},
			User:          []string{"MYSQL_USER"},
			Password:      []string{"MYSQL_PASSWORD"},
			AdminPassword: []string{"MYSQL_ROOT_PASSWORD"},
		},
	},
	Open:     Open,
	Dialect:  func() *statement.Dialect { return Dialect(FlavorMySQL8, "", "") },
	Quoting:  engine.Quoting{Open: "`", Close: "`", Reserved: reservedWords},
	Sampling: sampling,
	Browsing: browsing,
	Types:    columnTypes,
}

// MariaDBDescriptor describes MariaDB.
var MariaDBDescriptor = engine.Descriptor{
	Traits: source.Traits{
		Engine: source.MariaDB, Title: "MariaDB", VariantOf: source.MySQL,
		DefaultPort: 3306, HasSocket: true, HasCharset: true,
		Strings: source.Strings{Drivers: "mariadb", TakesGoDSN: true, ReadOptions: readOptions},
		Image: source.Image{
			Names:         []string{"mariadb"},
			Admin:         "root",
			Port:          []string{"MYSQL_TCP_PORT", "MARIADB_PORT_NUMBER"},
			Database:      []string{"MARIADB_DATABASE", "MYSQL_DATABASE"},
			User:          []string{"MARIADB_USER", "MYSQL_USER"},
			Password:      []string{"MARIADB_PASSWORD", "MYSQL_PASSWORD"},
			AdminPassword: []string{"MARIADB_ROOT_PASSWORD", "MYSQL_ROOT_PASSWORD"},
		},
	},
	Open:             Open,
	Dialect:          func() *statement.Dialect { return Dialect(FlavorMariaDB, "", "") },
	Quoting:          Descriptor.Quoting,
	Sampling:         sampling,
	Browsing:         browsing,
	Types:            columnTypes,
	CatalogFoldsCase: true,
}
