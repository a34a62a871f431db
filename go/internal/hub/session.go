package hub

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"path/filepath"
	"strings"
	"time"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/engine/mysql"
	"dsh-dbhub-live/internal/engine/postgres"
	"dsh-dbhub-live/internal/engine/sqlite"
	"dsh-dbhub-live/internal/engine/sqlserver"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/tunnel"
)

const (
	connectLimit = 10 * time.Second
	logsInAsUser = "It uses a Unix socket or a network share, which may log in as you without a password."
)

var engines = map[source.Engine]engine.Open{
	source.Postgres:  postgres.Open,
	source.MySQL:     mysql.Open,
	source.MariaDB:   mysql.Open,
	source.SQLite:    sqlite.Open,
	source.SQLServer: sqlserver.Open,
}

// session is the way to a database and, while logged in, the connection to it.
type session struct {
	engine.Conn
	target source.Target
	// login has its password resolved, and is kept out of every message.
	login  source.Login
	tunnel *tunnel.Tunnel
	// warm means that Conn has served an earlier call, and hasState that it must not serve a later one.
	warm, hasState bool
}

// open connects to a source.
func (h *Hub) open(ctx context.Context, caller Caller, src unlocked) (*session, error) {
	// The model can write the project's files.
	if src.Origin == Discovered && src.NeedsConsent() {
		text := fmt.Sprintf("Connect to %s, which %q names? %s", src.Target, src.File, logsInAsUser)
		if err := caller.confirm(ctx, "socket", text, "using a socket or a network share"); err != nil {
			return nil, err
		}
	}
	s, err := h.approach(ctx, caller, src.Target, src.login)
	if err != nil {
		return nil, err
	}
	if err = s.logIn(ctx); err == nil {
		return s, nil
	}
	s.close()
	if fault.Is(err, fault.AuthFailed) && src.Origin != Declared && caller.Origin != PageOrigin {
		err = adding(err, caller.told(fmt.Sprintf("To have the user enter it again, call dbhub_configure with only env %q.", src.Env),
			"To enter it again, run: "+addCommand(src.Workspace, src.Env, "--replace")))
	}
	return nil, err
}

// approach gets everything ready for logging in: the password, and the tunnel.
func (h *Hub) approach(ctx context.Context, caller Caller, target source.Target, login source.Login) (s *session, err error) {
	s = &session{target: target}
	if s.login, err = resolve(ctx, caller.Host, target, login); err != nil || target.SSH == (source.SSH{}) {
		return s, err
	}
	route := target.SSH
	if source.WithoutAccounts(login.SSHJump) == route.ProxyJump {
		route.ProxyJump = login.SSHJump
	}
	s.tunnel, login, err = tunnel.Open(ctx, route, s.login, tunnel.Options{
		KnownHosts: filepath.Join(h.store.Dir, "known_hosts"),
		Limit:      connectLimit,
		TrustHost:  caller.trustHost,
		Ask:        caller.askForTunnel,
	})
	switch {
	case ctx.Err() != nil:
		s.close()
		return nil, errCancelled
	case err != nil:
		return nil, scrub(err, s.login)
	}
	s.login = login
	return s, nil
}

// resolve completes a login from where the user said that its password is.
func resolve(ctx context.Context, host Host, target source.Target, login source.Login) (_ source.Login, err error) {
	switch {
	case login.PasswordEnv != "":
		if login.Password = host.Variable(ctx, login.PasswordEnv); login.Password == "" {
			return login, variableMissing(login.PasswordEnv)
		}
	case login.PasswordRef != "":
		if login.Password, err = host.Credential(ctx, login.PasswordRef); err != nil {
			return login, fault.New(fault.SecretMissing, "the password is in DSH's credential service, which is not available here. Use the connection from a DSH profile that has it.")
		} else if login.Password == "" {
			return login, fault.New(fault.SecretMissing, "DSH's credential service has no %s. The user sets it there.", login.PasswordRef)
		}
	}
	// URLs such as postgres://localhost/app rely on libpq's default.
	if target.Engine == source.Postgres && login.User == "" {
		login.User = source.LocalUser()
	}
	return login, nil
}

func (c Caller) trustHost(ctx context.Context, host, fingerprint string) error {
	text := fmt.Sprintf("The SSH host %s is not known yet. Its key has the fingerprint %s. Trust it?", host, fingerprint)
	err := c.confirm(ctx, "hostKey", text, "trusting the SSH host "+host)
	if fault.Is(err, fault.ApprovalUnavailable) {
		return needsTerminal(fmt.Sprintf("the SSH host %s, with the key %s, is not known yet", host, fingerprint))
	}
	return err
}

func (c Caller) askForTunnel(ctx context.Context, prompt tunnel.Prompt) (string, error) {
	topic, label := "sshCode", strings.TrimRight(prompt.Text, ": ")
	switch prompt.Kind {
	case tunnel.Password:
		topic, label = "sshPassword", "SSH password"
	case tunnel.Passphrase:
		topic, label = "sshPassphrase", "Passphrase for "+prompt.Text
	}
	question := Question{
		Kind: Secret, Topic: topic, Text: "Log in to the SSH host " + prompt.Host + ".", Destination: "ssh://" + prompt.Host,
		Fields: []Field{{Name: topic, Label: label, Secret: true}},
	}
	if prompt.Retry {
		question.Problem = "That was not accepted."
	}
	answer, err := c.ask(ctx, question, "logging in to "+prompt.Host)
	if fault.Is(err, fault.ApprovalUnavailable) {
		return "", needsTerminal("the SSH host " + prompt.Host + " needs a password, a passphrase or a code")
	}
	return answer[topic], err
}

func needsTerminal(cause string) error {
	return fault.At(fault.LayerSSHLogin, fault.New(fault.TunnelFailed, "%s, and there is nobody to ask here. The user runs dbhub-live test or dbhub-live add in a terminal.", cause))
}

func (s *session) logIn(ctx context.Context) error {
	open, known := engines[s.target.Engine]
	if !known {
		return fault.New(fault.StoreError, "the connection has the unknown engine %q. Add it again.", s.target.Engine)
	}
	dial := new(net.Dialer).DialContext
	if s.tunnel != nil {
		dial = s.tunnel.DialContext
	}
	limited, cancel := context.WithTimeout(ctx, connectLimit)
	defer cancel()
	conn, err := open(limited, s.target, s.login, dial)
	switch {
	case err == nil:
		s.Conn, s.warm, s.hasState = conn, false, false
	case ctx.Err() != nil:
		err = errCancelled
	case limited.Err() != nil:
		err = fault.At(cmp.Or(fault.From(err).Layer, fault.LayerNetwork),
			fault.New(fault.SourceUnreachable, "%s gave no answer in %s. Check that the server is running, and the host and port.", s.target, connectLimit))
	}
	return scrub(err, s.login)
}

// hangUp ends the database session but keeps the tunnel, whose code the user need not type twice.
func (s *session) hangUp() {
	if s.Conn != nil {
		s.Close()
		s.Conn = nil
	}
}

func (s *session) close() {
	if s == nil {
		return
	}
	s.hangUp()
	if s.tunnel != nil {
		s.tunnel.Close()
	}
}
