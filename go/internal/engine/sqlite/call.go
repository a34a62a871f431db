package sqlite

import (
	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

// call is one call of a SQL function that is written in Go. Its result is NULL until one is given.
type call struct {
	tls     *libc.TLS
	context uintptr
	args    []uintptr
}

func (c call) arg(i int) value { return value{c.tls, c.args[i]} }

func (c call) db() uintptr { return lib.Xsqlite3_context_db_handle(c.tls, c.context) }

func (c call) isInterrupted() bool { return lib.Xsqlite3_is_interrupted(c.tls, c.db()) != 0 }

func (c call) fail(err error) {
	message := cString(err.Error())
	defer libc.Xfree(c.tls, message)
	lib.Xsqlite3_result_error(c.tls, c.context, message, -1)
}

// value is a sqlite3_value.
type value struct {
	tls     *libc.TLS
	pointer uintptr
}

func (v value) kind() int32 { return lib.Xsqlite3_value_type(v.tls, v.pointer) }

// length counts the bytes of a text or a blob, and leaves other values unconverted.
func (v value) length() int64 {
	if kind := v.kind(); kind != lib.SQLITE_TEXT && kind != lib.SQLITE_BLOB {
		return 0
	}
	return int64(lib.Xsqlite3_value_bytes(v.tls, v.pointer))
}
