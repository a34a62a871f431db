package sqlite

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
)

// valuesPerStatement spreads the cost of starting a statement over many rows.
const valuesPerStatement = 512

// loader inserts rows on the writer's goroutine.
type loader struct {
	*handle
	engine.Load
	// one takes a row, and many takes width of them.
	one, many *compiled
	width     int
	inserted  int64
}

// Load implements engine.Loader.
func (c *conn) Load(ctx context.Context, load engine.Load) (int64, error) {
	l := &loader{handle: c.writer, Load: load}
	defer l.watcher.set(nil)
	defer func() { _ = l.do(context.WithoutCancel(ctx), l.release) }()
	if err := l.do(ctx, l.prepare); err != nil {
		return 0, err
	}
	err := load.InStatements(ctx, math.MaxInt, func(rows [][]engine.Cell) error {
		return l.do(ctx, func() error { return l.insertAll(rows) })
	})
	if err == nil {
		err = l.do(ctx, l.checkDeferred)
	}
	if err != nil {
		return 0, err
	}
	return l.inserted, nil
}

func (l *loader) prepare() error {
	if l.hasNoJournal {
		return fault.New(fault.InvalidInput, "the connection string turns the journal off, so a load that failed could "+
			"not be rolled back. Use a connection without that option.")
	}
	if l.rows = (rowWatch{latest: map[int32]rowChange{}}); l.watcher.isSet() {
		lib.Xsqlite3_preupdate_hook(l.tls, l.db, callback(watchRow), 0)
	}
	if l.RefersToItself { // a row may come before its parent
		if _, err := l.query("PRAGMA defer_foreign_keys = on"); err != nil {
			return err
		}
	}
	// A table's own ON CONFLICT would skip or replace rows. Overruling it also overrules the statements of its triggers.
	head := l.Insert(quoteName)
	own, err := l.query("SELECT 1 FROM sqlite_schema WHERE name = ? AND sql LIKE '%ON%CONFLICT%'", l.Name)
	if len(own) > 0 {
		head = strings.Replace(head, "INSERT", "INSERT OR ABORT", 1)
	}
	compile := func(rows int) (*compiled, error) {
		row := ",(?" + strings.Repeat(",?", len(l.Columns)-1) + ")"
		return l.compile(head+" VALUES "+strings.Repeat(row, rows)[1:], make([]any, rows*len(l.Columns)))
	}
	if err == nil {
		l.one, err = compile(1)
	}
	// After a trigger's RAISE, the rows of a statement could not be tried again to find the bad one.
	if l.width = valuesPerStatement / len(l.Columns); err == nil && l.width > 1 && !l.HasTriggers {
		l.many, err = compile(l.width)
	}
	return l.explainRefusedWrite(err)
}

func (l *loader) release() error {
	lib.Xsqlite3_preupdate_hook(l.tls, l.db, 0, 0)
	for _, stmt := range []*compiled{l.one, l.many} {
		if stmt != nil {
			stmt.finalize()
		}
	}
	return nil
}

func (l *loader) insertAll(rows [][]engine.Cell) error {
	size := 1
	for _, row := range rows {
		for _, value := range row {
			size += len(value.Data)
		}
	}
	memory := libc.Xmalloc(l.tls, libc.Tsize_t(size))
	defer libc.Xfree(l.tls, memory)
	done := 0
	for ; l.many != nil && len(rows)-done >= l.width; done += l.width {
		if err := l.insert(l.many, rows[done:][:l.width], memory); hasCode(err, lib.SQLITE_CONSTRAINT) ||
			hasCode(err, lib.SQLITE_MISMATCH) {
			break // one by one, the same rows show which it was
		} else if err != nil {
			return l.reject(err, 0)
		}
	}
	for ; done < len(rows); done++ {
		if err := l.insert(l.one, rows[done:][:1], memory); err != nil {
			return l.reject(err, done+1)
		}
	}
	return nil
}

// insert binds strings in memory of SQLite's own, which saves it a copy of each.
func (l *loader) insert(stmt *compiled, rows [][]engine.Cell, memory uintptr) error {
	const static = 0
	var index int32
	for _, row := range rows {
		for _, value := range row {
			var code int32
			switch index++; value.Kind {
			case engine.Null:
				code = lib.Xsqlite3_bind_null(l.tls, stmt.stmt, index)
			case engine.Number:
				code = stmt.bindNumber(index, value.Data)
			default:
				bind := lib.Xsqlite3_bind_text
				if value.Kind == engine.Binary {
					bind = lib.Xsqlite3_bind_blob
				}
				copy(libc.GoBytes(memory, len(value.Data)), value.Data)
				code = bind(l.tls, stmt.stmt, index, memory, int32(len(value.Data)), static)
				memory += uintptr(len(value.Data))
			}
			if code != lib.SQLITE_OK {
				return l.check(code)
			}
		}
	}
	_, err := stmt.step()
	if lib.Xsqlite3_reset(l.tls, stmt.stmt); err == nil {
		l.inserted += l.changes()
	}
	return err
}

func (c *compiled) bindNumber(index int32, digits []byte) int32 {
	if !slices.Contains(digits, '.') {
		if integer, err := strconv.ParseInt(string(digits), 10, 64); err == nil {
			return lib.Xsqlite3_bind_int64(c.tls, c.stmt, index, integer)
		}
	}
	float, _ := strconv.ParseFloat(string(digits), 64)
	return lib.Xsqlite3_bind_double(c.tls, c.stmt, index, float)
}

// reject returns an error that no longer shows SQLite's own, which would be explained again and so lose its row.
func (l *loader) reject(err error, row int) error {
	e, isOwn := errors.AsType[*sqliteError](err)
	if !isOwn { // one of our functions has failed, in a trigger or a CHECK
		return &engine.Rejection{Err: err, Row: int64(row), Bare: fmt.Sprintf("error %d", lib.SQLITE_ERROR)}
	} else if e.code != lib.SQLITE_CONSTRAINT && e.code != lib.SQLITE_MISMATCH && e.code != lib.SQLITE_ERROR {
		return l.explainRefusedWrite(err)
	}
	if name, isCheck := strings.CutPrefix(e.message, "CHECK constraint failed: "); isCheck {
		e.message += l.conditionOf(name)
	}
	r := &engine.Rejection{Err: explain(err), Row: int64(row), Bare: e.message}
	if e.code == lib.SQLITE_ERROR || e.extended == lib.SQLITE_CONSTRAINT_TRIGGER {
		r.Bare = fmt.Sprintf("error %d", e.extended)
	}
	if e.extended == lib.SQLITE_CONSTRAINT_FOREIGNKEY {
		r.Err = fault.Violating(fault.ForeignKey, r.Err)
	}
	return r
}

// conditionOf returns the SQL of a CHECK that has a name, which is all that SQLite says of it.
func (l *loader) conditionOf(name string) string {
	tables, _ := l.query("SELECT sql FROM sqlite_schema WHERE type = 'table' AND name = ?", l.Name)
	if len(tables) == 0 {
		return ""
	}
	script, err := Dialect().Parse(tables[0][0], nil)
	if err != nil {
		return ""
	}
	code := script[0].Code()
	for i, t := range code {
		if t.Is("constraint") && fold(code.At(i+1).Text) == fold(name) && code.At(i+2).Is("check") {
			condition, _ := code.From(i + 3).Parenthesized()
			return " (" + script[0].SQLOf(condition) + ")"
		}
	}
	return ""
}

// checkDeferred fails now as the commit would.
func (l *loader) checkDeferred() error {
	const size = 2 * 4 // the value, and its highest
	out := l.tls.Alloc(size)
	defer l.tls.Free(size)
	if lib.Xsqlite3_db_status(l.tls, l.db, lib.SQLITE_DBSTATUS_DEFERRED_FKS, out, out+4, 0); *at[int32](out) == 0 {
		return nil
	}
	const message = "FOREIGN KEY constraint failed"
	return l.reject(&sqliteError{lib.SQLITE_CONSTRAINT, lib.SQLITE_CONSTRAINT_FOREIGNKEY, message}, 0)
}

// Constant implements engine.Loader.
func (c *conn) Constant(_ engine.Field, value engine.Cell) string {
	switch value.Kind {
	case engine.Null:
		return "NULL"
	case engine.Number:
		return string(value.Data)
	case engine.Binary:
		return fmt.Sprintf("X'%X'", value.Data)
	}
	return "'" + strings.ReplaceAll(string(value.Data), "'", "''") + "'"
}
