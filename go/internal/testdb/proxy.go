package testdb

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
)

// Behind returns the database as reached through another loopback port.
func (db *Database) Behind(port int) *Database {
	moved := *db
	moved.Target.Port = port
	return &moved
}

// Proxy puts a relay in front of the database.
func (db *Database) Proxy(t testing.TB, tamper Tamper) *Database {
	t.Helper()
	return db.Behind(NewRelay(t, db.Target.Address(), tamper).Port)
}

// PgBouncer puts a transaction pooler with one server connection in front of the
// database. The result's native client goes through it too, as the next application would.
func (db *Database) PgBouncer(t testing.TB) *Database {
	t.Helper()
	program, err := find("pgbouncer", "/usr/sbin")
	mustRun(t, err)
	pooler, err := newServer("pgbouncer")
	mustRun(t, err)
	t.Cleanup(pooler.Stop)

	pooled := db.Behind(pooler.Port)
	pooled.Client = slices.Concat(db.Client[:len(db.Client)-1], []string{pooled.URL()})
	pooler.client = func(string) []string { return pooled.Client }
	users, config := filepath.Join(pooler.Dir, "users"), filepath.Join(pooler.Dir, "pgbouncer.ini")
	mustRun(t, os.WriteFile(users, fmt.Appendf(nil, "%q %q\n", db.Login.User, db.Login.Password), 0o644))
	mustRun(t, os.WriteFile(config, []byte(`[databases]
* = host=127.0.0.1 port=`+strconv.Itoa(db.Target.Port)+`
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = `+strconv.Itoa(pooler.Port)+`
unix_socket_dir =
auth_type = scram-sha-256
auth_file = `+users+`
pool_mode = transaction
default_pool_size = 1
query_wait_timeout = 20
`), 0o644))
	mustRun(t, pooler.launch("", program, config))
	return pooled
}
