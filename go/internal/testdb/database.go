package testdb

import (
	"embed"
	"net/url"
	"path/filepath"

	"dsh-dbhub-live/internal/source"
)

//go:embed fixture
var fixtures embed.FS

// Database is a fresh copy of the fixture on a server.
type Database struct {
	Server *Server
	Target source.Target
	Login  source.Login
	// Client is the native client's command line. It reads SQL on stdin.
	Client []string
}

// NewDatabase creates a database and loads the fixture.
func (s *Server) NewDatabase() (*Database, error) {
	name := "db" + randomName()
	db := &Database{Server: s, Login: s.Login,
		Target: source.Target{Engine: s.Engine, Host: "127.0.0.1", Port: s.Port, Database: name}}
	family := s.Engine
	if family == source.MariaDB {
		family = source.MySQL
	}
	if s.Engine == source.SQLite {
		db.Target, db.Login = source.Target{Engine: s.Engine, Database: filepath.Join(s.Dir, name+".db")}, source.Login{}
	} else if _, err := runClient(s.client(string(family)), "CREATE DATABASE "+name); err != nil {
		return nil, err
	}
	db.Client = s.client(db.Target.Database)

	fixture, err := fixtures.ReadFile("fixture/" + string(family) + ".sql")
	if err == nil {
		_, err = runClient(db.Client, string(fixture))
	}
	return db, err
}

// URL is the connection string of the privileged account.
func (db *Database) URL() string {
	if db.Target.Engine == source.SQLite {
		return db.Target.String()
	}
	address := url.URL{
		Scheme: string(db.Target.Engine),
		User:   url.UserPassword(db.Login.User, db.Login.Password),
		Host:   db.Target.Address(),
		Path:   db.Target.Database,
	}
	return address.String()
}
