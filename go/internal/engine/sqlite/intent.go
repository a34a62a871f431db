package sqlite

import (
	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

// intent is what a statement is going to do, as SQLite tells the authorizer while it compiles the statement.
type intent struct {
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
func (in *intent) changesRows() bool {
	return in.change != 0 && in.target.name != "sqlite_master" && in.target.name != "sqlite_temp_master"
}

// authorize is SQLite's authorizer. What the first and second arguments hold depends on the action.
func authorize(_ *libc.TLS, db uintptr, action int32, first, second, schema, trigger uintptr) int32 {
	h := handleOf(db)
	if h.intent != nil && (trigger == 0 || action == lib.SQLITE_DELETE) {
		h.intent.note(action, first, second, schema)
	}
	allowed := true
	// Changes to tables pass, because virtual tables and EXPLAIN compile them without running them.
	// Transactions pass, because a file that was opened read-only cannot be locked for writing.
	switch action {
	case lib.SQLITE_ATTACH, lib.SQLITE_DETACH:
		isOurs := h.intent == nil && h.attachments.inProgress
		allowed = isOurs || h.writable && (action == lib.SQLITE_DETACH || h.mayAttach(libc.GoString(first)))
	case lib.SQLITE_PRAGMA:
		allowed = h.writable || h.intent != nil && h.intent.isSetting ||
			grammar.Pragmas.Reads(libc.GoString(first), second != 0)
	}
	if !allowed {
		return lib.SQLITE_DENY
	}
	return lib.SQLITE_OK
}

func (in *intent) note(action int32, first, second, schema uintptr) {
	switch action {
	case lib.SQLITE_INSERT, lib.SQLITE_UPDATE, lib.SQLITE_DELETE:
		if in.change == 0 {
			in.change, in.target = action, tableAt(schema, first)
		}
		if action == lib.SQLITE_DELETE {
			in.deletesFrom = append(in.deletesFrom, tableAt(schema, first))
		}
	case lib.SQLITE_TRANSACTION, lib.SQLITE_SAVEPOINT:
		in.control, in.savepoint = libc.GoString(first), fold(libc.GoString(second))
	case lib.SQLITE_DROP_TABLE, lib.SQLITE_DROP_TEMP_TABLE:
		in.dropped = tableAt(schema, first)
	case lib.SQLITE_ALTER_TABLE:
		in.altered = tableAt(first, second)
	case lib.SQLITE_FUNCTION:
		// All kinds of ALTER TABLE have one action code. SQLite rewrites the schema for this kind with that function.
		in.renames = in.renames || in.altered != table{} && libc.GoString(second) == "sqlite_rename_table"
	case lib.SQLITE_ATTACH:
		in.attaches = true
	case lib.SQLITE_PRAGMA:
		if !in.hasNotes { // or else it is a virtual table's own
			in.pragma, in.argument, in.hasArgument = fold(libc.GoString(first)), fold(libc.GoString(second)), second != 0
		}
	}
	in.hasNotes = true
}
