package sqlite

import (
	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

// extend gives a database what the sqlite3 shell adds to the library.
func (d *database) extend() error {
	// This module writes raw pages, past every check. The library has it only by the choice of its build.
	return d.addModule("sqlite_dbpage", 0)
}

// addModule removes the module if it is given none.
func (d *database) addModule(name string, module uintptr) error {
	text := cString(name)
	defer libc.Xfree(d.tls, text)
	return d.check(lib.Xsqlite3_create_module(d.tls, d.db, text, module, 0))
}
