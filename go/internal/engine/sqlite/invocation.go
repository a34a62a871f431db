package sqlite

import (
	"errors"
	"slices"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"

	"dsh-dbhub-live/internal/fault"
)

var errInterrupted = errors.New("interrupted")

// invocation is one call of a SQL function that is written in Go. Its result is NULL until one is given.
type invocation struct {
	tls     *libc.TLS
	context uintptr
	args    []uintptr
}

func (c invocation) arg(i int) value { return value{c.tls, c.args[i]} }

func (c invocation) hasNull() bool {
	return slices.ContainsFunc(c.args, func(arg uintptr) bool { return value{c.tls, arg}.isNull() })
}

func (c invocation) db() uintptr { return lib.Xsqlite3_context_db_handle(c.tls, c.context) }

func (c invocation) isInterrupted() bool { return lib.Xsqlite3_is_interrupted(c.tls, c.db()) != 0 }

// setResult sets the result to an error, or to nil, an int64, a float64, a bool, a string or a []byte.
func (c invocation) setResult(result any, err error) {
	if err != nil {
		c.setError(err)
		return
	}
	switch v := result.(type) {
	case int64:
		lib.Xsqlite3_result_int64(c.tls, c.context, v)
	case float64:
		lib.Xsqlite3_result_double(c.tls, c.context, v)
	case bool:
		lib.Xsqlite3_result_int(c.tls, c.context, libc.Bool32(v))
	case string:
		text := cString(v)
		defer libc.Xfree(c.tls, text)
		lib.Xsqlite3_result_text64(c.tls, c.context, text, uint64(len(v)), transient, lib.SQLITE_UTF8)
	case []byte:
		data := cString(string(v))
		defer libc.Xfree(c.tls, data)
		lib.Xsqlite3_result_blob64(c.tls, c.context, data, uint64(len(v)), transient)
	}
}

func (c invocation) setError(err error) {
	if errors.Is(err, errInterrupted) {
		lib.Xsqlite3_result_error_code(c.tls, c.context, lib.SQLITE_INTERRUPT)
		return
	}
	if _, isCoded := errors.AsType[*fault.Error](err); isCoded {
		handleOf(c.db()).functionErr = err
	}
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

func (v value) isNull() bool { return v.kind() == lib.SQLITE_NULL }

func (v value) isNumber() bool { return v.kind() == lib.SQLITE_INTEGER || v.kind() == lib.SQLITE_FLOAT }

func (v value) integer() int64 { return lib.Xsqlite3_value_int64(v.tls, v.pointer) }

func (v value) float() float64 { return lib.Xsqlite3_value_double(v.tls, v.pointer) }

// bytes gives a blob as it is, and any other value as UTF-8 text. They are valid only during the call.
func (v value) bytes() []byte {
	read := lib.Xsqlite3_value_text
	if v.kind() == lib.SQLITE_BLOB {
		read = lib.Xsqlite3_value_blob
	}
	data := read(v.tls, v.pointer)
	return libc.GoBytes(data, int(lib.Xsqlite3_value_bytes(v.tls, v.pointer)))
}

// text ends at the first zero byte, as a C string does.
func (v value) text() string { return libc.GoString(lib.Xsqlite3_value_text(v.tls, v.pointer)) }
