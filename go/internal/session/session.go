// Package session opens the way to a database, and keeps it between calls.
package session

import (
	"cmp"
	"context"
	"log/slog"
	"net"
	"path/filepath"
	"time"

	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/registry"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/tunnel"
)

const connectLimit = 10 * time.Second

// LogsInAsUser says why a target needs the user's consent.
var LogsInAsUser = phrase.New("It uses a Unix socket or a network share, which may log in as you without a password.")

// Session is the way to a database and, while logged in, the connection to it.
type Session struct {
	engine.Conn
	Target source.Target
	// Login has its password resolved, and is kept out of every message.
	Login  source.Login
	tunnel *tunnel.Tunnel
	// IsWarm means that Conn has served an earlier call, and HasState that it must not serve a later one.
	IsWarm, HasState bool
}

// Open connects to a source.
func (p *Pool) Open(ctx context.Context, caller door.Caller, src registry.Unlocked) (*Session, error) {
	// The model can write the project's files.
	if src.Origin == registry.Discovered && src.NeedsConsent() {
		text := phrase.New("Connect to %s, which %q names? %s", src.Target, src.File, LogsInAsUser)
		if err := caller.Confirm(ctx, "socket", text, phrase.New("using a socket or a network share")); err != nil {
			return nil, err
		}
	}
	s, err := p.Prepare(ctx, caller, src.Target, src.Login)
	if err != nil {
		return nil, err
	}
	if err = s.LogIn(ctx); err == nil {
		return s, nil
	}
	s.End()
	if fault.Is(err, fault.AuthFailed) && src.Origin != registry.Declared && caller.Origin != door.PageOrigin {
		err = fault.Append(err, "To have the user enter it again, call dbhub_configure with only env %[1]q.",
			src.Env, door.AddCommand(src.Workspace, src.Env, "--replace"))
	}
	return nil, err
}

// Prepare gets everything ready for logging in: the password, and the tunnel.
func (p *Pool) Prepare(
	ctx context.Context, caller door.Caller, target source.Target, login source.Login,
) (s *Session, err error) {
	s = &Session{Target: target}
	if s.Login, err = resolve(ctx, caller.Host, target, login); err != nil || target.SSH == (source.SSH{}) {
		return s, err
	}
	route := target.SSH
	if source.WithoutAccounts(login.SSHJump) == route.ProxyJump {
		route.ProxyJump = login.SSHJump
	}
	s.tunnel, login, err = tunnel.Open(ctx, route, s.Login, tunnel.Options{
		KnownHosts: filepath.Join(p.Store.Dir, "known_hosts"),
		Limit:      connectLimit,
		TrustHost:  tunnelPrompter{caller}.trustHost,
		Ask:        tunnelPrompter{caller}.answer,
	})
	switch {
	case ctx.Err() != nil:
		s.End()
		return nil, fault.ErrCancelled
	case err != nil:
		return nil, Scrub(err, s.Login)
	}
	s.Login = login
	return s, nil
}

// resolve completes a login from where the user said that its password is.
func resolve(ctx context.Context, host door.Host, target source.Target, login source.Login) (source.Login, error) {
	switch {
	case login.PasswordEnv != "":
		if login.Password = host.Variable(ctx, login.PasswordEnv); login.Password == "" {
			return login, door.ErrVariableMissing(login.PasswordEnv)
		}
	case login.PasswordRef != "":
		password, err := host.Credential(ctx, login.PasswordRef)
		if err != nil {
			return login, fault.New(fault.SecretMissing, "the password is in DSH's credential service, which is not "+
				"available here. Use the connection from a DSH profile that has it.")
		}
		if login.Password = password; password == "" {
			return login, fault.New(fault.SecretMissing,
				"DSH's credential service has no %s. The user sets it there.", login.PasswordRef)
		}
	}
	// URLs such as postgres://localhost/app rely on libpq's default.
	if target.Engine.Traits().DefaultsToLocalUser && login.User == "" {
		login.User = source.LocalUser()
	}
	return login, nil
}

// LogIn starts a new database session.
func (s *Session) LogIn(ctx context.Context) error {
	descriptor, known := engine.Describe(s.Target.Engine)
	if !known {
		return fault.New(fault.StoreError, "the connection has the unknown engine %q. Add it again.", s.Target.Engine)
	}
	dial := new(net.Dialer).DialContext
	if s.tunnel != nil {
		dial = s.tunnel.DialContext
	}
	limited, cancel := context.WithTimeout(ctx, connectLimit)
	defer cancel()
	started := time.Now()
	conn, err := descriptor.Open(limited, s.Target, s.Login, dial)
	slog.Debug("login", "engine", s.Target.Engine, "tunnel", s.tunnel != nil, "ok", err == nil,
		"took", time.Since(started))
	switch {
	case err == nil:
		s.Conn, s.IsWarm, s.HasState = conn, false, false
	case ctx.Err() != nil:
		err = fault.ErrCancelled
	case limited.Err() != nil:
		err = fault.At(cmp.Or(fault.From(err).Layer, fault.LayerNetwork), fault.New(fault.SourceUnreachable,
			"%s gave no answer in %s. Check that the server is running, and the host and port.", s.Target, connectLimit))
	}
	return Scrub(err, s.Login)
}

// CheckOptions finds an option of the connection string that would fail every statement. It may cost a round trip.
func (s *Session) CheckOptions(ctx context.Context) error {
	checker, checks := s.Conn.(engine.OptionChecker)
	if !checks {
		return nil
	}
	limited, cancel := context.WithTimeout(ctx, connectLimit)
	defer cancel()
	err := checker.CheckOptions(limited)
	if ctx.Err() != nil {
		return fault.ErrCancelled
	}
	return Scrub(err, s.Login)
}

// HangUp ends the database session but keeps the tunnel, whose code the user need not type twice.
func (s *Session) HangUp() {
	if s.Conn != nil {
		s.Close()
		s.Conn = nil
	}
}

// End hangs up and closes the tunnel.
func (s *Session) End() {
	if s == nil {
		return
	}
	s.HangUp()
	if s.tunnel != nil {
		s.tunnel.Close()
	}
}
