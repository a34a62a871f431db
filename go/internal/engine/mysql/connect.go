// Package mysql is the engine for MySQL, MariaDB and the servers that speak their protocol.
package mysql

import (
	"context"
	"database/sql/driver"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"strings"

	"github.com/go-sql-driver/mysql"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/statement"
)

//go:embed catalog
var catalog embed.FS

// session is the part of the driver that we use. Going below database/sql keeps
// one known session, and nothing is ever retried behind our back.
type session interface {
	driver.Conn
	driver.QueryerContext
	driver.ExecerContext
}

type conn struct {
	session
	socket net.Conn
	target source.Target
	login  source.Login

	id, hostname, sqlMode string
	mariaDB               bool
	// transactionless servers, Doris and StarRocks, refuse a SELECT inside a transaction.
	transactionless bool
	// limits is the SET statement that is in force.
	limits  string
	writing bool
}

// Open implements engine.Open.
func Open(ctx context.Context, target source.Target, login source.Login, _ engine.Dial) (engine.Conn, error) {
	c, err := open(ctx, target, login)
	if err != nil {
		return nil, err
	}
	return c, nil
}

func open(ctx context.Context, target source.Target, login source.Login) (*conn, error) {
	c := &conn{target: target, login: login}
	config, err := c.config()
	if err != nil {
		return nil, err
	}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	opened, err := connector.Connect(ctx)
	if err != nil {
		return nil, connectError(target, err)
	}
	c.session = opened.(session)
	if err := c.identify(ctx); err != nil {
		c.Close()
		return nil, engine.Unreachable(target, errors.New(fault.From(err).Message))
	}
	return c, nil
}

func (c *conn) config() (config *mysql.Config, err error) {
	config = mysql.NewConfig()
	config.Net, config.Addr, config.DBName = "tcp", c.target.Address(), c.target.Database
	config.User, config.Passwd = c.login.User, c.login.Password
	config.Logger = &mysql.NopLogger{}
	config.DialFunc = func(ctx context.Context, network, address string) (_ net.Conn, err error) {
		c.socket, err = new(net.Dialer).DialContext(ctx, network, address)
		return c.socket, err
	}
	config.AllowFallbackToPlaintext = c.target.TLS.Mode == source.TLSPrefer
	if config.TLS, err = c.target.TLSConfig(); err != nil {
		return nil, err
	}
	return config, config.Apply(mysql.TinyInt1IsBool(false))
}

func connectError(target source.Target, err error) error {
	if refusal, ok := errors.AsType[*mysql.MySQLError](err); ok {
		switch refusal.Number {
		case 1045, 1130, 1698, 1862, 3118, 4151: // denied; host not allowed; expired; locked
			return engine.LoginRefused(target)
		case 1044, 1049:
			return engine.NoSuchDatabase(target)
		}
	}
	return engine.Unreachable(target, err)
}

// identify asks what the server is, whatever the URL's scheme said.
func (c *conn) identify(ctx context.Context) error {
	defer context.AfterFunc(ctx, c.abandon)()
	const essentials = "SELECT CONNECTION_ID(), VERSION(), @@version_comment, @@sql_mode, "
	var facts engine.Table
	err := c.query(essentials+"@@hostname LIMIT 1", nil, &facts, nil)
	if fault.Is(err, fault.ExecutionError) {
		err = c.query(essentials+"'' LIMIT 1", nil, &facts, nil)
	}
	if err != nil {
		return err
	}
	if len(facts.Rows) != 1 || len(facts.Rows[0]) != 5 {
		return errors.New("the server did not identify itself")
	}
	row := facts.Rows[0]
	product := strings.ToLower(row[1] + row[2])
	c.id, c.sqlMode, c.hostname = row[0], row[3], row[4]
	c.mariaDB = strings.Contains(product, "mariadb")
	c.transactionless = strings.Contains(product, "doris") || strings.Contains(product, "starrocks")
	return nil
}

// arm returns a brake that sends KILL QUERY from a second session, since
// closing the socket would leave the statement running.
func (c *conn) arm(ctx context.Context) *engine.Brake {
	return engine.Arm(ctx, func(ctx context.Context) {
		killer, err := open(ctx, c.target, c.login)
		if err != nil {
			return
		}
		defer killer.Close()
		// Behind a load balancer, the same id on another server is a stranger's query.
		if killer.hostname == c.hostname {
			_, _ = killer.ExecContext(ctx, "KILL QUERY "+c.id, nil)
		}
	}, c.abandon)
}

func (c *conn) abandon() { _ = c.socket.Close() }

func (c *conn) Dialect() *statement.Dialect { return statement.MySQL(c.mariaDB, c.sqlMode) }

func (c *conn) Catalog() fs.FS { return catalog }

func (c *conn) Close() { _ = c.session.Close() }

// rejection sorts a driver's error into the server's answer and a lost session.
func rejection(err error) error {
	answer, fromServer := errors.AsType[*mysql.MySQLError](err)
	switch {
	case err == nil:
		return nil
	case !fromServer, answer.Number == 1053, answer.Number == 1927: // shutdown; connection killed
		return engine.Lost(err)
	case answer.Number == 1969, answer.Number == 3024:
		return engine.Rejected(fault.Timeout, answer.Message)
	case answer.Number == 1792:
		return engine.Rejected(fault.ReadOnlyViolation, answer.Message)
	}
	return engine.Rejected(fault.ExecutionError, fmt.Sprintf("%s (error %d)", answer.Message, answer.Number))
}
