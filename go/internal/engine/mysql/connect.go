// Package mysql is the engine for MySQL, MariaDB and the servers that speak their protocol.
package mysql

import (
	"context"
	"database/sql/driver"
	"embed"
	"errors"
	"fmt"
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
	dial   engine.Dial

	id, hostname, sqlMode string
	flavor                statement.Flavor
	// transactionless servers, Doris and StarRocks, refuse a SELECT inside a transaction.
	transactionless bool
	// hasSuspects means that any read from now on may run a stored function, which can leave state behind.
	hasSuspects bool
	// settings is the SET statement that is in force, and readOnly whether it made the session read-only.
	settings          string
	readOnly, writing bool
}

// Open implements engine.Open.
func Open(ctx context.Context, target source.Target, login source.Login, dial engine.Dial) (engine.Conn, error) {
	c, err := open(ctx, target, login, dial)
	if err != nil {
		return nil, err
	}
	return c, nil
}

func open(ctx context.Context, target source.Target, login source.Login, dial engine.Dial) (*conn, error) {
	c := &conn{target: target, login: login, dial: dial}
	var err error
	c.session, err = engine.Connect(target, dial, func(attempt *engine.Attempt) (session, error) { return c.logIn(ctx, attempt) })
	if err != nil {
		return nil, err
	}
	if err := c.identify(ctx); err != nil {
		c.Close()
		cause := errors.New(fault.From(err).Message)
		if fault.Is(err, fault.SourceUnreachable) {
			return nil, engine.Unreachable(target, cause)
		}
		return nil, engine.TurnedAway(target, cause)
	}
	return c, nil
}

func (c *conn) logIn(ctx context.Context, attempt *engine.Attempt) (session, error) {
	config := mysql.NewConfig()
	config.Net, config.Addr, config.DBName = "tcp", c.target.Address(), c.target.Database
	if c.target.IsSocket() {
		config.Net, config.Addr = "unix", c.target.Host
	}
	config.User, config.Passwd = c.login.User, c.login.Password
	config.Logger = &mysql.NopLogger{}
	config.DialFunc = func(ctx context.Context, network, address string) (_ net.Conn, err error) {
		c.socket, err = attempt.Dial(ctx, network, address)
		return c.socket, err
	}
	// The greeting says whether the server has TLS, so doing without needs no second attempt.
	config.TLS, config.AllowFallbackToPlaintext = attempt.TLS, c.target.TLS.Mode == source.TLSPrefer
	if err := config.Apply(mysql.TinyInt1IsBool(false)); err != nil {
		return nil, err
	}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	opened, err := connector.Connect(ctx)
	if err != nil {
		return nil, connectError(ctx, c.target, attempt, err)
	}
	return opened.(session), nil
}

func connectError(ctx context.Context, target source.Target, attempt *engine.Attempt, err error) error {
	if errors.Is(err, mysql.ErrUnknownPlugin) || errors.Is(err, mysql.ErrCleartextPassword) || errors.Is(err, mysql.ErrOldPassword) {
		return fault.At(fault.LayerDatabaseLogin, fault.New(fault.AuthFailed,
			"%s wants a way of logging in that is not supported. Use an account with caching_sha2_password, mysql_native_password or ed25519.", target))
	}
	refusal, fromServer := errors.AsType[*mysql.MySQLError](err)
	if !fromServer {
		return attempt.BrokeOff(ctx, err)
	}
	switch refusal.Number {
	case 1045, 1130, 1698, 1862, 3118, 4151: // denied; host not allowed; expired; locked
		return engine.LoginRefused(target)
	case 1524: // MySQL also gives this for an unknown account, whose plugin it picks at random
		return fault.At(fault.LayerDatabaseLogin, fault.New(fault.AuthFailed,
			"%s refused the login: the account does not exist, or its login plugin is off, as mysql_native_password is from MySQL 8.4 on.", target))
	case 1044, 1049:
		return engine.NoSuchDatabase(target)
	case 3159: // require_secure_transport
		return attempt.PlainTextRefused()
	}
	return engine.TurnedAway(target, refusal)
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
	switch {
	case strings.Contains(product, "mariadb"):
		c.flavor = statement.MariaDB
	case strings.HasPrefix(row[1], "5."):
		c.flavor = statement.MySQL5
	default:
		c.flavor = statement.MySQL8
	}
	c.transactionless = strings.Contains(product, "doris") || strings.Contains(product, "starrocks")
	return nil
}

// arm returns a brake that sends KILL QUERY from a second session, since
// closing the socket would leave the statement running.
func (c *conn) arm(ctx context.Context) *engine.Brake {
	return engine.Arm(ctx, func(ctx context.Context) {
		killer, err := open(ctx, c.target, c.login, c.dial)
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

func (c *conn) Dialect() *statement.Dialect { return statement.MySQL(c.flavor, c.sqlMode) }

func (c *conn) Catalog(query string) ([]byte, error) {
	// From MySQL 8 on, the catalog is in indexed tables rather than in files.
	if query == "children" && c.flavor == statement.MySQL8 {
		query = "children_8"
	}
	return engine.CatalogFile(catalog, query)
}

func (c *conn) Reusable() bool { return !c.writing && !c.hasSuspects }

func (c *conn) Close() { _ = c.session.Close() }

// rejection sorts a driver's error into the server's answer and a lost session.
func rejection(err error) error {
	answer, fromServer := errors.AsType[*mysql.MySQLError](err)
	switch {
	case err == nil:
		return nil
	case !fromServer, answer.Number == 1053, answer.Number == 1927: // shutdown; connection killed
		return engine.Lost(err)
	case answer.Number == 1317, answer.Number == 1969, answer.Number == 3024: // KILL QUERY; the time limits
		return engine.Rejected(fault.Timeout, answer.Message)
	case answer.Number == 1792:
		return engine.Rejected(fault.ReadOnlyViolation, answer.Message)
	}
	missing := map[uint16]fault.NameKind{1051: fault.Table, 1146: fault.Table, 1054: fault.Column, 1072: fault.Column}[answer.Number]
	return fault.Lacking(missing, answer.Message, engine.Rejected(fault.ExecutionError, fmt.Sprintf("%s (error %d)", answer.Message, answer.Number)))
}
