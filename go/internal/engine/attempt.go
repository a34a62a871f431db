package engine

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"net"
	"sync/atomic"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/source"
)

// Connect calls logIn with the target's TLS settings. Under prefer it calls it again without them, but only if
// the server offers no TLS or its rules shut an encrypted session out. A handshake that fails is never such a reason.
func Connect[C any](target source.Target, dial Dial, logIn func(*Attempt) (C, error)) (conn C, err error) {
	config, err := target.TLSConfig()
	if err != nil {
		return conn, fault.At(fault.LayerTLS, err)
	}
	first := &Attempt{target: target, dial: dial}
	if config != nil {
		first.TLS = first.watchHandshake(config)
	}
	conn, err = logIn(first)
	if err == nil || config == nil || target.TLS.Mode != source.TLSPrefer || !first.mayBeAboutTLS {
		return conn, err
	}

	plain := &Attempt{target: target, dial: dial}
	conn, plainErr := logIn(plain)
	// If the server refuses plain text too, the user needs to hear what went wrong with TLS.
	if plain.mayBeAboutTLS && (first.secured.Load() || fault.From(plainErr).Layer == fault.LayerTLS) {
		return conn, err
	}
	return conn, plainErr
}

// Attempt is one try at a session. It sees how far the driver gets, and so knows
// the layer of a failure that the driver reports only in words.
type Attempt struct {
	// TLS is for the driver to use. It is nil for plain text.
	TLS *tls.Config

	target source.Target
	dial   Dial
	// mayBeAboutTLS means that the failure may come from using TLS, or from not using it.
	mayBeAboutTLS bool

	// Drivers read, and dial to cancel, on goroutines of their own.
	dialFailure                         atomic.Pointer[error]
	answered, secured, certificateAsked atomic.Bool
	// offered means that a server on the way agreed to TLS, so that we began a handshake.
	offered atomic.Bool
}

// Dial is for the driver to use. Progress starts over with each connection, since a gateway may redirect the login.
func (a *Attempt) Dial(ctx context.Context, network, address string) (net.Conn, error) {
	a.answered.Store(false)
	a.secured.Store(false)
	a.certificateAsked.Store(false)
	socket, err := a.dial(ctx, network, address)
	if err != nil {
		a.dialFailure.Store(&err)
		return nil, err
	}
	return &watchedSocket{socket, a}, nil
}

type watchedSocket struct {
	net.Conn
	attempt *Attempt
}

func (s *watchedSocket) Read(into []byte) (int, error) {
	n, err := s.Conn.Read(into)
	if n > 0 {
		s.attempt.answered.Store(true)
	}
	return n, err
}

func (s *watchedSocket) Write(data []byte) (int, error) {
	// SQL Server has the handshake wrapped in a packet of its own.
	const wrapperBytes = 8
	handshakeRecord := []byte{22, 3}
	unwrapped := data[min(wrapperBytes, len(data)):]
	if bytes.HasPrefix(data, handshakeRecord) || bytes.HasPrefix(unwrapped, handshakeRecord) {
		s.attempt.offered.Store(true)
	}
	return s.Conn.Write(data)
}

func (a *Attempt) watchHandshake(config *tls.Config) *tls.Config {
	watched := config.Clone()
	watched.VerifyConnection = func(state tls.ConnectionState) (err error) {
		if config.VerifyConnection != nil {
			err = config.VerifyConnection(state)
		}
		a.secured.Store(err == nil)
		return err
	}
	// Left to itself, Go withholds a certificate whose signer the server did not list.
	watched.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
		a.certificateAsked.Store(true)
		if len(config.Certificates) == 0 {
			return new(tls.Certificate), nil
		}
		return &config.Certificates[0], nil
	}
	return watched
}

// DialFault returns the error of a dial that failed with a code, or nil.
func (a *Attempt) DialFault() error {
	if failure := a.dialFailure.Load(); failure != nil {
		if _, coded := errors.AsType[*fault.Error](*failure); coded {
			return *failure
		}
	}
	return nil
}

// BrokeOff explains a login that ended before the database accepted or refused it.
func (a *Attempt) BrokeOff(ctx context.Context, err error) error {
	if coded := a.DialFault(); coded != nil {
		return coded
	}
	if failure := a.dialFailure.Load(); failure != nil {
		return Unreachable(a.target, *failure)
	}
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	switch {
	case ctx.Err() != nil:
		return Unreachable(a.target, ctx.Err())
	case notTLS:
		// This is another service, whose greeting happens to start with the byte by which PostgreSQL agrees to TLS.
		return Unreachable(a.target, err)
	case a.TLS == nil, !a.answered.Load():
		// Some proxies hang up on a request for TLS.
		a.mayBeAboutTLS = a.TLS != nil && !a.offered.Load()
		return Unreachable(a.target, err)
	case !a.secured.Load() && a.offered.Load() && a.target.TLS.Mode == source.TLSPrefer:
		return CannotConnect(fault.LayerTLS, a.target, err, phrase.New(
			"The server offers TLS but the handshake failed, so the login was not sent. "+
				"Update the server's TLS settings or certificate, or set sslmode to disable to send it unencrypted."))
	case !a.secured.Load():
		a.mayBeAboutTLS = !a.offered.Load()
		return handshakeFailed(a.target, err)
	case a.certificateAsked.Load():
		// The server judges our certificate only after we have accepted its own.
		return certificateRefused(a.target, err)
	}
	return Unreachable(a.target, err)
}

// PlainTextRefused reports a server that says that it insists on TLS.
func (a *Attempt) PlainTextRefused() error {
	a.mayBeAboutTLS = true
	return fault.At(fault.LayerTLS, fault.New(fault.SourceUnreachable,
		"%s accepts only encrypted connections. Set sslmode to require or stricter.", a.target))
}

// NotAdmitted reports a server whose rules shut the session out before any password
// was tried. It does not say whether for the account, the address or the encryption.
func (a *Attempt) NotAdmitted() error {
	a.mayBeAboutTLS = true
	if a.certificateAsked.Load() && len(a.TLS.Certificates) == 0 {
		return fault.At(fault.LayerTLS, fault.New(fault.SourceUnreachable,
			"%s asked for a client certificate, got none, and refused the session. "+
				"Give sslcert and sslkey, or check that the server admits the account from this address.", a.target))
	}
	return fault.At(fault.LayerDatabaseLogin, fault.New(fault.AuthFailed,
		"%s has no rule that admits this login. Check that the account may connect to this database from this "+
			"address, and whether the server insists on TLS.", a.target))
}
