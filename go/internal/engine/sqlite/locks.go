package sqlite

import (
	"time"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

// lockWait is a wait for another program's lock. It lasts until the statement is interrupted, which
// SQLite's own busy handler would not notice, or for as long as the script's busy_timeout says.
type lockWait struct {
	began     time.Time
	isLimited bool
	limit     time.Duration
}

func (h *handle) waitForLocks() { lib.Xsqlite3_busy_handler(h.tls, h.db, callback(waitForLock), h.db) }

// limitLockWait follows PRAGMA busy_timeout, which has just put SQLite's handler in place of ours.
func (h *handle) limitLockWait() {
	milliseconds := &at[lib.Tsqlite3](h.db).FbusyTimeout
	chosen := *milliseconds
	h.lockWait = lockWait{isLimited: true, limit: time.Duration(chosen) * time.Millisecond}
	h.waitForLocks()
	*milliseconds = chosen // setting a handler clears what the pragma reports
}

// waitForLock is a busy handler: it returns 1 to try again.
func waitForLock(tls *libc.TLS, db uintptr, triesSoFar int32) int32 {
	wait := &handleOf(db).lockWait
	if triesSoFar == 0 {
		wait.began = time.Now()
	}
	if wait.isLimited && time.Since(wait.began) >= wait.limit {
		return 0
	}
	time.Sleep(5 * time.Millisecond)
	return 1 - lib.Xsqlite3_is_interrupted(tls, db)
}
