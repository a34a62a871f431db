package sqlite

import (
	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

// A process loses its POSIX locks on a file when it closes any descriptor of that file, as a scan of the workspace
// does after reading a header. Locks that belong to the open file description survive that.
func init() {
	tls := libc.NewTLS()
	defer tls.Close()
	lib.Xmodernc_ofd_locking(tls, 1)
}
