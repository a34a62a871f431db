package sqlite

import (
	"slices"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"

	"dsh-dbhub-live/internal/fault"
)

// rowWatch follows an INSERT or an UPDATE row by row.
type rowWatch struct {
	plan *plan
	// insertedID is the last rowid that the statement itself inserted. A table without rowids gives 0.
	insertedID int64
	// isReplacing holds from when REPLACE deletes a row until it writes the new one.
	isReplacing bool
	// wiped is a table that foreign keys changed in that time.
	wiped table
}

// changeRows runs a statement that writes, and returns the rowid of the last row that it inserted, or 0.
func (h *handle) changeRows(p *plan, step func() error) (insertedID int64, err error) {
	if p.change != lib.SQLITE_INSERT && p.change != lib.SQLITE_UPDATE {
		return 0, step()
	}
	before := h.lastRowID()
	h.rows = rowWatch{plan: p}
	lib.Xsqlite3_preupdate_hook(h.tls, h.db, callback(watchRow), 0)
	err = step()
	lib.Xsqlite3_preupdate_hook(h.tls, h.db, 0, 0)

	// Whoever did not ask for foreign keys means REPLACE as an update, and does not expect it to cascade.
	if err == nil && h.rows.wiped != (table{}) && !h.keys.areChosen {
		return 0, fault.New(fault.ExecutionError, "REPLACE first deletes the old row of %q, so foreign keys would "+
			"delete or change the rows of %q that reference it. Use UPDATE, or INSERT … ON CONFLICT DO UPDATE, which "+
			"keep them. If the cascade is meant, start the call with PRAGMA foreign_keys = on.",
			p.target.name, h.rows.wiped.name)
	}
	// The hook misses virtual tables, and comparing misses a row that has the id of the last one in another table.
	if after := h.lastRowID(); after != before || after == h.rows.insertedID {
		insertedID = after
	}
	return insertedID, err
}

// watchRow is a pre-update hook.
func watchRow(tls *libc.TLS, _, db uintptr, action int32, schema, name uintptr, _, newID int64) {
	w := &handleOf(db).rows
	if lib.Xsqlite3_preupdate_depth(tls, db) > 0 { // a trigger or a foreign key's action
		if w.isReplacing && slices.Contains(w.plan.cascades, tableAt(schema, name)) {
			w.wiped = tableAt(schema, name)
		}
		return
	}
	w.isReplacing = action == lib.SQLITE_DELETE
	if action == lib.SQLITE_INSERT && fold(libc.GoString(name)) == w.plan.target.name {
		w.insertedID = newID
	}
}
