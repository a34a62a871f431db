package sqlite

import (
	"fmt"
	"strings"
	"sync"
	"time"
	"unsafe"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"

	"dsh-dbhub-live/internal/crash"
)

// SQLite notices an interrupt only between the steps of a statement. One call of a function such as instr can take
// hours, as its time grows with the product of its arguments' lengths, and the file stays locked all that time.
// So a call on long arguments is made on a scratch database, and the statement only waits for it.

// slowFunctions are the names and numbers of arguments of such functions.
var slowFunctions = []struct {
	name      string
	arguments int32
}{
	{"instr", 2}, {"replace", 3}, {"like", 2}, {"like", 3}, {"glob", 2}, {"trim", 2}, {"ltrim", 2}, {"rtrim", 2},
	{"unhex", 2}, {"json_patch", 2}, {"jsonb_patch", 2},
}

// longCall is the product of lengths that may take a tenth of a second.
const longCall = 1 << 25

// nativeFunction is SQLite's own code for a function.
type nativeFunction = func(tls *libc.TLS, context uintptr, argc int32, argv uintptr)

var (
	wrapOnce sync.Once
	// natives holds that code by the address of each function's definition.
	natives = map[uintptr]nativeFunction{}
)

// findFunction gives a built-in's definition. Overriding it by the public interface would lose the native code,
// and would stop the planner from using an index for LIKE.
//
//go:linkname findFunction modernc.org/sqlite/lib._sqlite3FindFunction
func findFunction(tls *libc.TLS, db, name uintptr, arguments int32, encoding, create uint8) uintptr

// makeSlowFunctionsInterruptible changes definitions that all databases share, so it runs before any statement does.
func makeSlowFunctionsInterruptible(d *database) {
	wrapOnce.Do(func() {
		for _, function := range slowFunctions {
			name := cString(function.name)
			definition := findFunction(d.tls, d.db, name, function.arguments, lib.SQLITE_UTF8, 0)
			libc.Xfree(d.tls, name)
			code := &at[lib.TFuncDef](definition).FxSFunc
			natives[definition] = *(*nativeFunction)(unsafe.Pointer(code))
			*code = callback(callSlowFunction)
		}
	})
}

func callSlowFunction(tls *libc.TLS, context uintptr, argc int32, argv uintptr) {
	c, definition := invocation{tls, context, array[uintptr](argv, argc)}, at[lib.Tsqlite3_context](context).FpFunc
	// A scratch database has no handle.
	if c.arg(0).length()*c.arg(1).length() < longCall || handleOf(c.db()) == nil {
		natives[definition](tls, context, argc, argv)
		return
	}
	stmt, err := compileOnScratch(c, libc.GoString(at[lib.TFuncDef](definition).FzName))
	if err != nil {
		c.setError(err)
		return
	}
	result, released := make(chan error, 1), make(chan struct{})
	defer close(released)
	go crash.Guard(func() {
		_, err := stmt.step()
		result <- err
		<-released
		stmt.finalize()
		stmt.close()
	})()
	for !c.isInterrupted() {
		select {
		case err := <-result:
			if err != nil {
				c.setError(err)
			} else {
				lib.Xsqlite3_result_value(tls, context, lib.Xsqlite3_column_value(tls, stmt.stmt, 0))
			}
			return
		case <-time.After(5 * time.Millisecond):
		}
	}
	c.setError(errInterrupted)
}

// compileOnScratch prepares the same call, with copies of its arguments, on a new database in memory.
func compileOnScratch(c invocation, function string) (*compiled, error) {
	scratch, err := openDatabase(":memory:", lib.SQLITE_OPEN_READWRITE)
	if err != nil {
		return nil, err
	}
	args := make([]any, len(c.args))
	for i := range args {
		args[i] = c.arg(i)
	}
	encodings := [...]string{lib.SQLITE_UTF8: "UTF-8", lib.SQLITE_UTF16LE: "UTF-16le", lib.SQLITE_UTF16BE: "UTF-16be"}
	var stmt *compiled
	encoding := encodings[at[lib.Tsqlite3](c.db()).Fenc]
	if _, err = scratch.query("PRAGMA encoding = '" + encoding + "'"); err == nil {
		stmt, err = scratch.compile(fmt.Sprintf("SELECT %s(?%s)", function, strings.Repeat(", ?", len(args)-1)), args)
	}
	if err != nil {
		scratch.close()
	}
	return stmt, err
}
