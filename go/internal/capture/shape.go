package capture

import (
	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/journal"
	"dsh-dbhub-live/internal/relation"
)

// Describe returns a table as a record holds it. Its Key is empty if nothing tells its rows apart.
func Describe(t *relation.Table) journal.Table {
	described := journal.Table{Schema: t.Schema, Name: t.Name.Name, File: t.File, Identity: t.Identity}
	if t.File != "" {
		described.Identity = journal.FileIdentity(t.File)
	}
	for _, column := range t.Columns {
		if !column.IsGenerated || !column.IsVirtual && t.IsInKey(column.Name) {
			described.Columns = append(described.Columns, column.Field())
		}
	}
	described.Key = t.Places(described.Columns, t.Key)
	if name := rowIDName(t); name != "" {
		if len(described.Key) == 0 {
			described.Key = []int{len(described.Columns)}
		}
		described.Columns = append(described.Columns, engine.Field{Name: name, Type: "INTEGER"})
	}
	return described
}

// rowIDName returns a name for the row's number, unless there is none or a column holds it.
func rowIDName(t *relation.Table) string {
	if t.HasRowID && t.IdentityColumn() == nil {
		for _, name := range []string{"rowid", "_rowid_", "oid"} {
			if t.Column(name) == nil {
				return name
			}
		}
	}
	return ""
}
