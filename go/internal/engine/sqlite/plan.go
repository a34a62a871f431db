package sqlite

import (
	"slices"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"

	"dsh-dbhub-live/internal/statement"
)

// plan is what a statement is going to do, as SQLite tells the authorizer while it compiles the statement.
type plan struct {
	sql string
	// isSetting means that the statement comes from the connection string.
	isSetting bool
	hasNotes  bool

	// change is the action code of an INSERT, UPDATE or DELETE, and target its table.
	change int32
	target table
	// cascades are the tables that foreign keys may change in turn.
	cascades []table

	dropped, altered  table
	renames, attaches bool
	// pragma is the name of a PRAGMA, and argument what it is given, if anything. Both are folded.
	pragma, argument string
}

// authorize is SQLite's authorizer. What the first and second arguments hold depends on the action.
func authorize(_ *libc.TLS, db uintptr, action int32, first, second, schema, trigger uintptr) int32 {
	h := handleOf(db)
	if h.plan != nil && trigger == 0 {
		h.plan.note(action, first, second, schema)
	}
	allowed := true
	// Changes to tables pass, because virtual tables and EXPLAIN compile them without running them.
	// Transactions pass, because a file that was opened read-only cannot be locked for writing.
	switch action {
	case lib.SQLITE_ATTACH, lib.SQLITE_DETACH:
		allowed = h.writable && (action == lib.SQLITE_DETACH || h.mayAttach(libc.GoString(first)))
	case lib.SQLITE_PRAGMA:
		allowed = h.writable || h.plan != nil && h.plan.isSetting ||
			statement.PragmaReads(libc.GoString(first), second != 0)
	}
	if !allowed {
		return lib.SQLITE_DENY
	}
	return lib.SQLITE_OK
}

func (p *plan) note(action int32, first, second, schema uintptr) {
	switch action {
	case lib.SQLITE_INSERT, lib.SQLITE_UPDATE, lib.SQLITE_DELETE:
		changed := tableAt(schema, first)
		if p.change == 0 {
			p.change, p.target = action, changed
		} else if action != lib.SQLITE_INSERT && !slices.Contains(p.cascades, changed) {
			p.cascades = append(p.cascades, changed)
		}
	case lib.SQLITE_DROP_TABLE, lib.SQLITE_DROP_TEMP_TABLE:
		p.dropped = tableAt(schema, first)
	case lib.SQLITE_ALTER_TABLE:
		p.altered = tableAt(first, second)
	case lib.SQLITE_FUNCTION:
		// All kinds of ALTER TABLE have one action code. SQLite rewrites the schema for this kind with that function.
		p.renames = p.renames || p.altered != table{} && libc.GoString(second) == "sqlite_rename_table"
	case lib.SQLITE_ATTACH:
		p.attaches = true
	case lib.SQLITE_PRAGMA:
		if !p.hasNotes { // or else it is a virtual table's own
			p.pragma, p.argument = fold(libc.GoString(first)), fold(libc.GoString(second))
		}
	}
	p.hasNotes = true
}
