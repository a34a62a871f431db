package testdb

import (
	"errors"
	"os"
	"sync"
	"testing"

	"dsh-dbhub-live/internal/source"
)

var (
	// Servers are the engines that run as a server here.
	Servers = []source.Engine{source.Postgres, source.MariaDB, source.MySQL}
	// Engines are all the engines that can be started here.
	Engines = append(Servers, source.SQLite)

	sharedMutex sync.Mutex
	shared      = map[source.Engine]*Server{}
)

// New returns a fresh database on the server that the package's tests share.
// A TestMain that leads here must call StopShared.
func New(t testing.TB, engine source.Engine) *Database {
	t.Helper()
	if testing.Short() && engine != source.SQLite {
		t.Skip("it needs a server")
	}
	sharedMutex.Lock()
	defer sharedMutex.Unlock()
	if shared[engine] == nil {
		server, err := Start(engine)
		mustRun(t, err)
		shared[engine] = server
	}
	db, err := shared[engine].NewDatabase()
	mustRun(t, err)
	return db
}

// Each runs test once per engine, each time on a fresh database.
func Each(t *testing.T, engines []source.Engine, test func(*testing.T, *Database)) {
	t.Helper()
	for _, engine := range engines {
		t.Run(string(engine), func(t *testing.T) { test(t, New(t, engine)) })
	}
}

// StopShared stops the servers that New started.
func StopShared() {
	for _, server := range shared {
		server.Stop()
	}
}

// Native runs SQL in the engine's own client and returns its rows, with tabs between cells.
func (db *Database) Native(t testing.TB, sql string) string {
	t.Helper()
	output, err := runClient(db.Client, sql)
	mustRun(t, err)
	return output
}

// Try is Native for SQL that may fail. The rows before the failure are returned too.
func (db *Database) Try(sql string) (string, error) { return runClient(db.Client, sql) }

// Fails reports whether the engine's own client fails to run the SQL.
func (db *Database) Fails(sql string) bool {
	_, err := runClient(db.Client, sql)
	return err != nil
}

func mustRun(t testing.TB, err error) {
	t.Helper()
	if errors.Is(err, ErrNotInstalled) && os.Getenv("CI") == "" {
		t.Skipf("SKIPPED: %v", err)
	}
	if err != nil {
		t.Fatal(err)
	}
}
