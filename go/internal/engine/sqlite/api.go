package sqlite

import (
	"context"
	"encoding/json"
	"strings"
	"time"
	"unsafe"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/statement"
)

// This file is the thin layer over SQLite's C interface. The database/sql driver
// turns text in DATE columns into times, and cannot be interrupted after the first row.

const (
	transient   = ^uintptr(0) // SQLITE_TRANSIENT
	pointerSize = int(unsafe.Sizeof(uintptr(0)))
)

var errHotJournal = fault.New(fault.SourceUnreachable, "a program that was killed left a write to the file half done.")

func init() { lib.PatchIssue199() } // the driver's own fix for the page size on arm64

// handle is an open database.
type handle struct {
	tls  *libc.TLS
	db   uintptr
	jobs chan func()
	// abandoned means that a statement that would not stop still uses it.
	abandoned bool
}

// openHandle never creates a file, and takes the path as it is, not as a URI.
func openHandle(path string, writable bool) (*handle, error) {
	h := &handle{tls: libc.NewTLS(), jobs: make(chan func(), 1)}
	go h.work()
	flags := int32(lib.SQLITE_OPEN_READONLY)
	if writable {
		flags = lib.SQLITE_OPEN_READWRITE
	}
	name, out := h.cString(path), h.tls.Alloc(pointerSize)
	// One goroutine at a time uses a handle, and locking for every cell took a fifth of an export's time.
	code := lib.Xsqlite3_open_v2(h.tls, name, out, flags|lib.SQLITE_OPEN_NOMUTEX, 0)
	h.db = pointerAt(out)
	h.tls.Free(pointerSize)
	libc.Xfree(h.tls, name)
	if err := h.check(code); err != nil {
		h.close()
		return nil, err
	}
	lib.Xsqlite3_busy_handler(h.tls, h.db, callback(waitForLock), h.db)
	if !writable {
		// The flag leaves temporary tables writable.
		_ = h.exec(context.Background(), "PRAGMA query_only = 1")
		lib.Xsqlite3_set_authorizer(h.tls, h.db, callback(authorizeRead), 0)
	}
	return h, nil
}

func (h *handle) close() {
	close(h.jobs)
	lib.Xsqlite3_close_v2(h.tls, h.db)
	h.tls.Close()
}

// interrupt may be called from any goroutine.
func (h *handle) interrupt() {
	tls := libc.NewTLS()
	defer tls.Close()
	lib.Xsqlite3_interrupt(tls, h.db)
}

func (h *handle) inTransaction() bool { return lib.Xsqlite3_get_autocommit(h.tls, h.db) == 0 }

func (h *handle) changes() int64 { return lib.Xsqlite3_changes64(h.tls, h.db) }

// waitForLock waits, unlike SQLite's own handler, only until it is interrupted.
func waitForLock(tls *libc.TLS, db uintptr, _ int32) int32 {
	time.Sleep(5 * time.Millisecond)
	return 1 - lib.Xsqlite3_is_interrupted(tls, db)
}

// authorizeRead denies what a read-only handle would still do. Changes to tables pass
// here because virtual tables and EXPLAIN compile them without running them. Transactions pass
// because a file that was opened read-only cannot be locked for writing.
func authorizeRead(_ *libc.TLS, _ uintptr, action int32, first, second, _, _ uintptr) int32 {
	switch action {
	case lib.SQLITE_ATTACH, lib.SQLITE_DETACH:
		return lib.SQLITE_DENY
	case lib.SQLITE_PRAGMA:
		if !statement.PragmaReads(libc.GoString(first), second != 0) {
			return lib.SQLITE_DENY
		}
	}
	return lib.SQLITE_OK
}

// compiled is a prepared statement.
type compiled struct {
	*handle
	stmt uintptr
}

// compile prepares exactly one statement and binds its arguments.
func (h *handle) compile(sql string, args []any) (*compiled, error) {
	text, out := h.cString(sql), h.tls.Alloc(2*pointerSize)
	defer libc.Xfree(h.tls, text)
	defer h.tls.Free(2 * pointerSize)
	tail := out + uintptr(pointerSize)
	if err := h.check(lib.Xsqlite3_prepare_v2(h.tls, h.db, text, -1, out, tail)); err != nil {
		return nil, err
	}
	c := &compiled{h, pointerAt(out)}
	var err error
	switch {
	case c.stmt == 0 || int(pointerAt(tail)-text) != len(sql):
		err = engine.Rejected(fault.ExecutionError, "SQLite does not read this as exactly one statement")
	case int(lib.Xsqlite3_bind_parameter_count(h.tls, c.stmt)) != len(args):
		err = fault.New(fault.InvalidInput, "a placeholder has no value. Give it in params.") // it would be NULL
	}
	for i := 0; i < len(args) && err == nil; i++ {
		err = h.check(c.bind(int32(i+1), args[i]))
	}
	if err != nil {
		c.finalize()
		return nil, err
	}
	return c, nil
}

func (c *compiled) bind(index int32, arg any) int32 {
	switch v := arg.(type) {
	case string:
		text := c.cString(v)
		defer libc.Xfree(c.tls, text)
		return lib.Xsqlite3_bind_text(c.tls, c.stmt, index, text, int32(len(v)), transient)
	case bool:
		return lib.Xsqlite3_bind_int(c.tls, c.stmt, index, libc.Bool32(v))
	case json.Number:
		if integer, err := v.Int64(); err == nil {
			return lib.Xsqlite3_bind_int64(c.tls, c.stmt, index, integer)
		}
		float, _ := v.Float64() // as SQLite reads the same literal
		return lib.Xsqlite3_bind_double(c.tls, c.stmt, index, float)
	}
	return lib.Xsqlite3_bind_null(c.tls, c.stmt, index)
}

func (c *compiled) finalize() { lib.Xsqlite3_finalize(c.tls, c.stmt) }

func (c *compiled) step() (hasRow bool, err error) {
	code := lib.Xsqlite3_step(c.tls, c.stmt)
	return code == lib.SQLITE_ROW, c.check(code)
}

func (c *compiled) columns() []string {
	names := make([]string, lib.Xsqlite3_column_count(c.tls, c.stmt))
	for i := range names {
		names[i] = libc.GoString(lib.Xsqlite3_column_name(c.tls, c.stmt, int32(i)))
	}
	return names
}

// cell points into SQLite's memory, and is valid until the next step.
func (c *compiled) cell(column int32) engine.Cell {
	kind, read := engine.Text, lib.Xsqlite3_column_text
	switch lib.Xsqlite3_column_type(c.tls, c.stmt, column) {
	case lib.SQLITE_NULL:
		return engine.Cell{}
	case lib.SQLITE_INTEGER, lib.SQLITE_FLOAT:
		kind = engine.Number
	case lib.SQLITE_BLOB:
		kind, read = engine.Binary, lib.Xsqlite3_column_blob
	}
	data := read(c.tls, c.stmt, column)
	return engine.Cell{Kind: kind, Data: libc.GoBytes(data, int(lib.Xsqlite3_column_bytes(c.tls, c.stmt, column)))}
}

func (h *handle) check(code int32) error {
	switch code {
	case lib.SQLITE_OK, lib.SQLITE_ROW, lib.SQLITE_DONE:
		return nil
	case lib.SQLITE_AUTH:
		return engine.Rejected(fault.ReadOnlyViolation, "SQLite does not allow it in a read")
	case lib.SQLITE_READONLY:
		// The other extended codes are about the state of the file.
		switch lib.Xsqlite3_extended_errcode(h.tls, h.db) {
		case code:
			return engine.Rejected(fault.ReadOnlyViolation, "attempt to write a read-only database")
		case lib.SQLITE_READONLY_ROLLBACK:
			return errHotJournal
		}
	}
	message := libc.GoString(lib.Xsqlite3_errmsg(h.tls, h.db))
	return fault.Lacking(missingKind(message), message, engine.Rejected(fault.ExecutionError, message))
}

// missingKind goes by the message, since SQLite has one code for every mistake in a statement.
func missingKind(message string) fault.NameKind {
	switch {
	case strings.HasPrefix(message, "no such table: "):
		return fault.Table
	case strings.HasPrefix(message, "no such column: "), strings.Contains(message, " has no column named "):
		return fault.Column
	}
	return ""
}

func (h *handle) cString(text string) uintptr {
	pointer, err := libc.CString(text)
	if err != nil {
		panic(err) // out of memory
	}
	return pointer
}

func pointerAt(address uintptr) uintptr {
	return *(*uintptr)(unsafe.Pointer(unsafe.SliceData(libc.GoBytes(address, pointerSize))))
}

// callback returns a top-level function as the transpiled C code expects it: the word of its func value.
func callback[F any](function F) uintptr { return *(*uintptr)(unsafe.Pointer(&function)) }
