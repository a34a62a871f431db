// Package sqlserver is the SQL Server engine. The server has no read-only transaction,
// so a read is guarded by its text and by a transaction that is always rolled back.
package sqlserver

import (
	"context"
	"crypto/tls"
	"embed"
	"errors"
	"io/fs"
	"net"
	"strings"

	mssql "github.com/microsoft/go-mssqldb"
	"github.com/microsoft/go-mssqldb/msdsn"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/statement"
)

//go:embed catalog
var catalog embed.FS

// conn goes below database/sql, which keeps one known session and retries nothing.
type conn struct {
	session *mssql.Conn
	socket  net.Conn
}

// Open implements engine.Open.
func Open(ctx context.Context, target source.Target, login source.Login, _ engine.Dial) (engine.Conn, error) {
	// On Windows the driver would log in as whoever runs this process.
	if login.User == "" {
		return nil, fault.New(fault.AuthFailed, `%s needs an account. Give a SQL Server login, or DOMAIN\name, and its password.`, target)
	}
	config, err := configure(target, login)
	if err != nil {
		return nil, err
	}
	c, err := connect(ctx, config)
	if target.TLS.Mode == source.TLSPrefer && cannotEncrypt(err) {
		config.Encryption = msdsn.EncryptionDisabled
		c, err = connect(ctx, config)
	}
	if err != nil {
		return nil, connectError(target, err)
	}
	return c, nil
}

func configure(target source.Target, login source.Login) (config msdsn.Config, err error) {
	config = msdsn.Config{
		Host: target.Host, Port: uint64(target.Port), Database: target.Database,
		User: login.User, Password: login.Password,
		AppName:      "dsh-dbhub-live",
		Protocols:    []string{"tcp"},
		Encryption:   msdsn.EncryptionRequired,
		DisableRetry: true,
		DialTimeout:  -1, // the context decides
	}
	if strings.Contains(login.User, `\`) {
		// Unlike Windows' own provider, this one knows no credentials but those it is given.
		config.Parameters = map[string]string{"authenticator": "ntlm"}
	}
	if config.TLSConfig, err = target.TLSConfig(); err != nil {
		return config, err
	}
	switch target.TLS.Mode {
	case source.TLSDisable:
		config.Encryption = msdsn.EncryptionDisabled
	case source.TLSPrefer:
		// Unpatched servers up to 2014 have nothing newer, and the alternative is plain text.
		config.TLSConfig.MinVersion = tls.VersionTLS10
	}
	return config, nil
}

func connect(ctx context.Context, config msdsn.Config) (*conn, error) {
	d := &dialer{host: config.Host, login: ctx}
	connector := mssql.NewConnectorConfig(config)
	connector.Dialer = d
	session, err := connector.Connect(ctx)
	if timedOut := d.socket != nil && !d.keep(); timedOut || err != nil && ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, err
	}
	return &conn{session: session.(*mssql.Conn), socket: d.socket}, nil
}

// dialer holds on to the socket, since the driver's handshake heeds no context.
type dialer struct {
	host   string
	login  context.Context
	socket net.Conn
	// keep frees the socket from the login's context, and reports whether it is still open.
	keep func() bool
}

// HostName makes this a mssql.HostDialer, which is given the host's name unresolved.
func (d *dialer) HostName() string { return d.host }

// DialContext is called again when a gateway, such as Azure's, redirects the login.
func (d *dialer) DialContext(ctx context.Context, network, address string) (net.Conn, error) {
	socket, err := new(net.Dialer).DialContext(ctx, network, address)
	if err == nil {
		d.socket, d.keep = socket, context.AfterFunc(d.login, func() { _ = socket.Close() })
	}
	return socket, err
}

// cannotEncrypt goes by the text, as the driver has no type for either failure. Both come before the login is sent.
func cannotEncrypt(err error) bool {
	return err != nil && (err.Error() == "server does not support encryption" || strings.HasPrefix(err.Error(), "TLS Handshake failed"))
}

func connectError(target source.Target, err error) error {
	refusal, _ := errors.AsType[mssql.Error](err)
	// The first reason counts: a missing database is followed by "Login failed".
	for _, reason := range refusal.All {
		switch reason.Number {
		case 916, 4060, 4063, 4064:
			return engine.NoSuchDatabase(target)
		case 18452, 18456, 18470, 18486, 18487, 18488: // untrusted domain; denied; disabled; locked; expired
			return engine.LoginRefused(target)
		}
	}
	return engine.Unreachable(target, err)
}

func (c *conn) Dialect() *statement.Dialect { return statement.SQLServer() }

func (c *conn) Catalog() fs.FS { return catalog }

// Close leaves out the driver's own, which only adds handing its buffer to the
// next session, even while a reader is still using it.
func (c *conn) Close() { _ = c.socket.Close() }
