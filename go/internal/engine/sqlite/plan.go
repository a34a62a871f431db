package sqlite

import (
	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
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
	// deletesFrom also has the tables that triggers and foreign keys may delete from.
	deletesFrom []table

	dropped, altered  table
	renames, attaches bool
	// pragma is the name of a PRAGMA, and argument what it is given. Both are folded.
	pragma, argument string
	hasArgument      bool
	// control is BEGIN, COMMIT, RELEASE or ROLLBACK, and savepoint the folded name that it applies to, if any.
	control, savepoint string
}

// changesRows is false for a change of the schema, which SQLite makes by changing the rows of its own table.
func (p *plan) changesRows() bool {
	return p.change != 0 && p.target.name != "sqlite_master" && p.target.name != "sqlite_temp_master"
}

// authorize is SQLite's authorizer. What the first and second arguments hold depends on the action.
func authorize(_ *libc.TLS, db uintptr, action int32, first, second, schema, trigger uintptr) int32 {
	h := handleOf(db)
	if h.plan != nil && (trigger == 0 || action == lib.SQLITE_DELETE) {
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
			grammar.Pragmas.Reads(libc.GoString(first), second != 0)
	}
	if !allowed {
		return lib.SQLITE_DENY
	}
	return lib.SQLITE_OK
}

func (p *plan) note(action int32, first, second, schema uintptr) {
	switch action {
	case lib.SQLITE_INSERT, lib.SQLITE_UPDATE, lib.SQLITE_DELETE:
		if p.change == 0 {
			p.change, p.target = action, tableAt(schema, first)
		}
		if action == lib.SQLITE_DELETE {
			p.deletesFrom = append(p.deletesFrom, tableAt(schema, first))
		}
	case lib.SQLITE_TRANSACTION, lib.SQLITE_SAVEPOINT:
		p.control, p.savepoint = libc.GoString(first), fold(libc.GoString(second))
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
			p.pragma, p.argument, p.hasArgument = fold(libc.GoString(first)), fold(libc.GoString(second)), second != 0
		}
	}
	p.hasNotes = true
}
