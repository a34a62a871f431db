// Package app wires the use cases together for one data folder. Every door starts from here.
package app

import (
	"dsh-dbhub-live/internal/audit"
	"dsh-dbhub-live/internal/console"
	"dsh-dbhub-live/internal/inspect"
	"dsh-dbhub-live/internal/query"
	"dsh-dbhub-live/internal/registry"
	"dsh-dbhub-live/internal/session"
	"dsh-dbhub-live/internal/setup"
	"dsh-dbhub-live/internal/store"
	"dsh-dbhub-live/internal/upgrade"
)

// App holds the use cases. All that it keeps between calls is idle sessions, until Close.
type App struct {
	Dir, Version string

	Registry  *registry.Registry
	Queries   query.Runner
	Inspector inspect.Inspector
	Setup     setup.Manager
	Console   console.Console
	Log       audit.Log

	sessions *session.Pool
}

// New reads nothing yet.
func New(dir, version string) *App {
	data, log := store.Store{Dir: dir}, audit.Log{Dir: dir}
	importer, sessions := &upgrade.Importer{Store: data}, &session.Pool{Store: data}
	connections := &registry.Registry{Store: data, Upgrade: importer.Run}
	a := &App{
		Dir: dir, Version: version, Registry: connections, Log: log, sessions: sessions,
		Queries:   query.Runner{Registry: connections, Sessions: sessions, Log: log},
		Inspector: inspect.Inspector{Registry: connections, Sessions: sessions, Log: log},
		Setup:     setup.Manager{Registry: connections, Sessions: sessions, Log: log, Importer: importer},
	}
	a.Console = console.Console{Registry: connections, Queries: a.Queries, Inspector: a.Inspector}
	a.Setup.ForgetHistory = a.Console.ForgetHistory
	return a
}

// Close ends the idle sessions.
func (a *App) Close() { a.sessions.Close() }
