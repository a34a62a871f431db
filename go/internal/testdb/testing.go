package testdb

import (
	"errors"
	"os"
	"regexp"
	"strconv"
	"sync"
	"testing"

	"dsh-dbhub-live/internal/source"
)

var (
	// Servers are the engines that run as a server here.
	Servers = []source.Engine{source.Postgres, source.MariaDB, source.MySQL}
	// Engines are all the engines that can be started here.
	Engines = append(Servers, source.SQLite)

	// shared holds, for each engine that has been asked for, the function that starts its server once.
	shared sync.Map
)

// New returns a fresh database on the server that the package's tests share.
// A test that changes that server's global state must not be parallel. A TestMain that leads here must call StopShared.
func New(t testing.TB, engine source.Engine) *Database {
	t.Helper()
	if onlyEngine != "" && engine != onlyEngine {
		t.Skipf("only %s is tested", onlyEngine)
	}
	if engine != source.SQLite {
		skipIfShort(t)
	}
	start, _ := shared.LoadOrStore(engine, sync.OnceValues(func() (*Server, error) { return Start(engine) }))
	server, err := start.(func() (*Server, error))()
	mustRun(t, err)
	db, err := server.NewDatabase()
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
	for _, start := range shared.Range {
		if server, err := start.(func() (*Server, error))(); err == nil {
			server.Stop()
		}
	}
}

// Native runs SQL in the engine's own client and returns its rows, with tabs between cells.
func (db *Database) Native(t testing.TB, sql string) string {
	t.Helper()
	output, err := runClient(db.Client, sql)
	mustRun(t, err)
	return output
}

// SkipBefore skips a test whose SQL needs that major version of that engine, or a later one.
func (db *Database) SkipBefore(t testing.TB, engine source.Engine, major int) {
	t.Helper()
	if db.Target.Engine != engine {
		return
	}
	running, err := strconv.Atoi(regexp.MustCompile(`\d+`).FindString(db.Native(t, "SELECT version()")))
	if mustRun(t, err); running < major {
		t.Skipf("it needs %s %d", engine, major)
	}
}

// Try is Native for SQL that may fail. The rows before the failure are returned too.
func (db *Database) Try(sql string) (string, error) { return runClient(db.Client, sql) }

// Fails reports whether the engine's own client fails to run the SQL.
func (db *Database) Fails(sql string) bool {
	_, err := runClient(db.Client, sql)
	return err != nil
}

func skipIfShort(t testing.TB) {
	t.Helper()
	if testing.Testing() && testing.Short() {
		t.Skip("it needs a server")
	}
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
