// Package all registers every engine, when it is imported. A new engine is a folder beside this one, and a line here.
package all

import (
	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/engine/mysql"
	"dsh-dbhub-live/internal/engine/postgres"
	"dsh-dbhub-live/internal/engine/sqlite"
	"dsh-dbhub-live/internal/engine/sqlserver"
)

// Messages name the engines in this order, and of two on one port the first is assumed.
func init() {
	engine.Register(postgres.Descriptor)
	engine.Register(mysql.Descriptor)
	engine.Register(mysql.MariaDBDescriptor)
	engine.Register(sqlite.Descriptor)
	engine.Register(sqlserver.Descriptor)
}
