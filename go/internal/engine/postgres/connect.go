// Package postgres is the PostgreSQL engine. It speaks the extended protocol
// directly: one statement a message, values as the server's own text, no prepared
// state and only transaction-local settings, so it also works behind PgBouncer.
package postgres

import (
	"context"
	"embed"
	"errors"
	"io/fs"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/statement"
)

//go:embed catalog
var catalog embed.FS

type conn struct{ pg *pgconn.PgConn }

// The driver has no switch to keep it from taking logins and settings from PG* variables.
var dropAmbientSettings = sync.OnceFunc(func() {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "PG") {
			_ = os.Unsetenv(name)
		}
	}
})

// Open implements engine.Open.
func Open(ctx context.Context, target source.Target, login source.Login, _ engine.Dial) (engine.Conn, error) {
	dropAmbientSettings()
	// The dummy values keep the driver away from .pgpass and ~/.postgresql.
	config, err := pgconn.ParseConfig("host=- user=- password=- sslmode=disable sslrootcert='' sslcert='' sslkey=''")
	if err != nil {
		return nil, err
	}
	config.Host, config.Port, config.Database = target.Host, uint16(target.Port), target.Database
	config.User, config.Password = login.User, login.Password
	config.RuntimeParams = map[string]string{"application_name": "dsh-dbhub-live", "client_encoding": "UTF8"}
	if config.TLSConfig, err = target.TLSConfig(); err != nil {
		return nil, err
	}
	if target.TLS.Mode == source.TLSPrefer {
		config.Fallbacks = []*pgconn.FallbackConfig{{Host: config.Host, Port: config.Port}}
	}

	pg, err := pgconn.ConnectConfig(ctx, config)
	if err == nil {
		return &conn{pg}, nil
	}
	switch refusal, fromServer := errors.AsType[*pgconn.PgError](err); {
	case !fromServer:
		return nil, engine.Unreachable(target, lastAttempt(err))
	// PgBouncer reports every refusal as a protocol violation.
	case strings.HasPrefix(refusal.Code, "28"), refusal.Code == "08P01" && strings.Contains(refusal.Message, "authentication failed"):
		return nil, engine.LoginRefused(target)
	case refusal.Code == "3D000", refusal.Code == "42501":
		return nil, engine.NoSuchDatabase(target)
	default:
		return nil, engine.Unreachable(target, refusal)
	}
}

// lastAttempt drops the driver's preamble, which names the account, and the attempts before the last.
func lastAttempt(err error) error {
	if joined, ok := errors.Unwrap(err).(interface{ Unwrap() []error }); ok {
		attempts := joined.Unwrap()
		return attempts[len(attempts)-1]
	}
	if cause := errors.Unwrap(err); cause != nil {
		return cause
	}
	return err
}

func (c *conn) Dialect() *statement.Dialect {
	return statement.Postgres(c.pg.ParameterStatus("standard_conforming_strings") != "off")
}

func (c *conn) Catalog() fs.FS { return catalog }

func (c *conn) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = c.pg.Close(ctx)
}
