package sqlite

import (
	"fmt"
	"hash/maphash"
	"slices"
	"strconv"
	"strings"
	_ "unsafe" // for go:linkname

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/phrase"
)

// Foreign keys are enforced unless the connection string or the script turns them off. With them on, SQLite's
// DROP TABLE first deletes the table's rows, which cascades: rebuilding a table would empty its children. So a
// parent is dropped with enforcement off, and its children are checked before the commit.

type foreignKeys struct {
	// areChosen means that the string or the script has said whether keys are enforced, and scriptChose the latter.
	areChosen, scriptChose bool
	// removed holds the parents that this transaction dropped or renamed, each with the keys of its earlier orphans.
	removed map[table]keySet
	losses  map[table]*loss
	// toParent keeps the answers of keysTo for as long as only rows change.
	toParent map[table][]foreignKey
}

// keySet holds the hashes of a foreign key's values.
type keySet map[uint64]bool

const enforcement = lib.SQLITE_DBCONFIG_ENABLE_FKEY

func (h *handle) enforceKeys() {
	h.keys = foreignKeys{removed: map[table]keySet{}, losses: map[table]*loss{}, toParent: map[table][]foreignKey{}}
	h.turn(enforcement, true)
	if h.writable {
		lib.Xsqlite3_commit_hook(h.tls, h.db, callback(vetoUncheckedCommit), h.db)
		lib.Xsqlite3_rollback_hook(h.tls, h.db, callback(forgetTransaction), h.db)
	}
}

// vetoUncheckedCommit turns a commit that did not pass checkChildren into a rollback.
func vetoUncheckedCommit(_ *libc.TLS, db uintptr) int32 {
	return libc.Bool32(len(handleOf(db).keys.removed) > 0)
}

func forgetTransaction(_ *libc.TLS, db uintptr) {
	keys := &handleOf(db).keys
	clear(keys.removed)
	clear(keys.losses)
	clear(keys.toParent)
}

// readBoolean is how SQLite reads a pragma's argument.
//
//go:linkname readBoolean modernc.org/sqlite/lib._sqlite3GetBoolean
func readBoolean(tls *libc.TLS, text uintptr, otherwise uint8) uint8

// chooseKeys follows PRAGMA foreign_keys, which SQLite ignores inside a transaction. The transaction that wraps a call
// must not have that effect. The script's own does, with one exception: migrations often turn keys off after BEGIN,
// and work in the shell because it starts with keys off.
func (h *handle) chooseKeys(in *intent) {
	argument := cString(in.argument)
	defer libc.Xfree(h.tls, argument)
	on := readBoolean(h.tls, argument, 0) != 0
	if h.inTransaction() && len(h.opened) > 0 && (on || h.keys.scriptChose) {
		return
	}
	h.keys.areChosen, h.keys.scriptChose = true, !in.isSetting
	h.turn(enforcement, on)
}

func (h *handle) withoutKeys(job func() error) error {
	defer h.turn(enforcement, h.isOn(enforcement))
	h.turn(enforcement, false)
	return job()
}

func (h *handle) dropTable(parent table, step func() error) error {
	if loss := h.keys.losses[parent]; loss != nil {
		return loss.refuse(parent, phrase.New("drops the table"))
	}
	if !h.isOn(enforcement) {
		return step()
	}
	return h.removeParent(parent, step)
}

// removeParent runs a statement that takes a table away from the children that name it.
func (h *handle) removeParent(parent table, step func() error) error {
	keys, err := h.keysTo(parent)
	if err != nil {
		return err
	}
	if len(keys) == 0 {
		return step()
	}
	if _, known := h.keys.removed[parent]; !known {
		missing := keySet{}
		for _, key := range keys {
			if err := h.eachOrphan(parent, key, func(hash uint64) bool { missing[hash] = true; return true }); err != nil {
				return err
			}
		}
		h.keys.removed[parent] = missing
	}
	return h.withoutKeys(step)
}

func (h *handle) renameTable(old table, step func() error) error {
	if loss := h.keys.losses[old]; loss != nil {
		return loss.refuse(old, phrase.New("renames the table"))
	}
	// Under legacy_alter_table the children keep the old name, but only while keys are off, as they are in the shell.
	if h.isOn(lib.SQLITE_DBCONFIG_LEGACY_ALTER_TABLE) && h.isOn(enforcement) && !h.keys.areChosen {
		return h.removeParent(old, step)
	}
	missing, isRebuilt := h.keys.removed[old]
	if !isRebuilt {
		return step()
	}
	// The children follow a rebuilt parent to its new name, and so must the check.
	entries := quoteName(old.schema) + ".sqlite_schema"
	entry, err := h.query("SELECT rowid FROM "+entries+" WHERE type = 'table' AND lower(name) = ?", old.name)
	if err != nil {
		return err
	}
	if err := step(); err != nil {
		return err
	}
	renamed, err := h.query("SELECT lower(name) FROM "+entries+" WHERE rowid = ?", entry[0][0])
	if err == nil {
		h.keys.removed[table{old.schema, renamed[0][0]}] = missing
	}
	return err
}

// checkChildren refuses a transaction that dropped or renamed a parent, and so made new orphans.
func (h *handle) checkChildren() error {
	for parent, missingBefore := range h.keys.removed {
		keys, err := h.keysTo(parent)
		if err != nil {
			return err
		}
		for _, key := range keys {
			isOld := true
			err := h.eachOrphan(parent, key, func(hash uint64) bool { isOld = missingBefore[hash]; return isOld })
			if err != nil {
				return err
			}
			if !isOld {
				return fault.New(fault.ExecutionError, "dropping or renaming %q would leave rows of %q without their "+
					"parent. To rebuild a table, do all of this in one call and in this order: create the new table, "+
					"copy every row, drop the old table, rename the new one. To remove it, delete or drop its children "+
					"first. To leave orphans, start the call with PRAGMA foreign_keys = off.", parent.name, key.child)
			}
		}
	}
	forgetTransaction(h.tls, h.db)
	return nil
}

// foreignKey is a child's reference. A column of the parent is empty if the parent does not have it.
type foreignKey struct {
	child    string
	from, to []string
	// toPositions are the places of the parent's columns in its table.
	toPositions []int32
}

// keysTo lists the foreign keys that name a table, which need not exist.
func (h *handle) keysTo(parent table) ([]foreignKey, error) {
	rows, err := h.query(`
		SELECT t.name, k.seq, k."from", c.name, c.cid
		FROM `+quoteName(parent.schema)+`.sqlite_schema t CROSS JOIN pragma_foreign_key_list(t.name, ?1) k
		LEFT JOIN pragma_table_xinfo(?2, ?1) c ON iif(k."to" IS NULL, c.pk = k.seq + 1, lower(c.name) = lower(k."to"))
		WHERE t.type = 'table' AND instr(lower(t.sql), 'references') AND lower(k."table") = ?2
		ORDER BY t.name, k.id, k.seq`, parent.schema, parent.name)
	var keys []foreignKey
	for _, row := range rows {
		if row[1] == "0" {
			keys = append(keys, foreignKey{child: row[0]})
		}
		key := &keys[len(keys)-1]
		key.from, key.to = append(key.from, row[2]), append(key.to, row[3])
		position, _ := strconv.ParseInt(row[4], 10, 32)
		key.toPositions = append(key.toPositions, int32(position))
	}
	return keys, err
}

// eachOrphan visits a hash of the key of each row that has no parent, until visit returns false. SQLite's own
// foreign_key_check would name the row instead, which a rebuild changes, and fails on a mismatched key.
func (h *handle) eachOrphan(parent table, key foreignKey, visit func(hash uint64) bool) error {
	stmt, err := h.compile(key.orphansSQL(parent), nil)
	if err != nil {
		return err
	}
	defer stmt.finalize()
	for {
		if hasRow, err := stmt.step(); !hasRow {
			return err
		}
		var hash uint64
		for i := range key.from {
			hash = mix(hash, string(stmt.cell(int32(i)).Data))
		}
		if !visit(hash) {
			return nil
		}
	}
}

func (k foreignKey) orphansSQL(parent table) string {
	var columns, conditions, matches []string
	for i, name := range k.from {
		column := "c." + quoteName(name)
		columns, conditions = append(columns, column), append(conditions, column+" IS NOT NULL")
		// The parent's affinity and collation decide, so it comes first and the plus strips the child's.
		matches = append(matches, fmt.Sprintf("p.%s = +%s", quoteName(k.to[i]), column))
	}
	schema := quoteName(parent.schema)
	if !slices.Contains(k.to, "") {
		conditions = append(conditions, fmt.Sprintf("NOT EXISTS (SELECT 1 FROM %s.%s p WHERE %s)",
			schema, quoteName(parent.name), strings.Join(matches, " AND ")))
	}
	return fmt.Sprintf("SELECT %s FROM %s.%s c WHERE %s",
		strings.Join(columns, ", "), schema, quoteName(k.child), strings.Join(conditions, " AND "))
}

var keySeed = maphash.MakeSeed()

// mix adds a part to a hash.
func mix[T comparable](hash uint64, part T) uint64 {
	return maphash.Comparable(keySeed, [2]uint64{hash, maphash.Comparable(keySeed, part)})
}
