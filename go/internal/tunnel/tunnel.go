// Package tunnel reaches a database through SSH bastions as the user's own ssh
// would, but runs no program and opens no local port.
package tunnel

import (
	"cmp"
	"context"
	"errors"
	"net"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/crypto/ssh"

	"dsh-dbhub-live/internal/crash"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/source"
)

const defaultLimit = 10 * time.Second

// Options are what a login needs from the caller.
type Options struct {
	// KnownHosts is our own file, to which a key that the user trusts is added.
	// The user's known_hosts files are read and never written.
	KnownHosts string
	// TrustHost puts an unknown host key to the user. Any error it returns is Open's
	// error, unchanged. Without it, an unknown key is refused.
	TrustHost func(ctx context.Context, host, fingerprint string) error
	// Ask gets what the login lacks. Any error it returns is Open's error,
	// unchanged. Without it, only what needs no typing is tried.
	Ask func(ctx context.Context, prompt Prompt) (string, error)
	// Limit bounds each wait for the network; time spent in TrustHost and Ask does not count.
	Limit time.Duration
}

// Prompt is a question for the user. It names no account.
type Prompt struct {
	Kind PromptKind
	// Host is the hop that is being logged in to, as host:port.
	Host string
	// Text is the key's file for a Passphrase, and the server's own words for a Code.
	Text string
	// Retry means that the stored or previous answer did not work.
	Retry bool
}

// PromptKind is what a prompt asks for.
type PromptKind string

// The kinds of prompt.
const (
	Password   PromptKind = "password"
	Passphrase PromptKind = "passphrase"
	// Code is any other keyboard-interactive answer. It is never stored.
	Code PromptKind = "code"
)

// Tunnel is a login at a bastion. It is safe for concurrent use.
type Tunnel struct {
	// links has one entry per hop, the bastion last.
	links []link
	limit time.Duration
}

// link is a hop that we are logged in to.
type link struct {
	*hop
	client *ssh.Client
}

// Open logs in at every hop. It returns the login with the password or passphrase
// that was typed and worked for the last hop, for the caller to store.
// The tunnel outlives ctx.
func Open(ctx context.Context, route source.SSH, login source.Login, options Options) (*Tunnel, source.Login, error) {
	hops, err := resolve(route, login)
	if err != nil {
		return nil, login, err
	}
	options.Limit = cmp.Or(options.Limit, defaultLimit)
	tunnel := &Tunnel{limit: options.Limit}
	keys := &keyring{passphrase: login.SSHPassphrase, files: map[string]*keyFile{}}
	var worked secrets
	for _, hop := range hops {
		var client *ssh.Client
		conn, err := tunnel.reach(ctx, hop)
		if err == nil {
			client, worked, err = logIn(ctx, conn, hop, keys, options)
		}
		if err != nil {
			tunnel.Close()
			return nil, login, err
		}
		tunnel.links = append(tunnel.links, link{hop, client})
	}
	login.SSHPassword = cmp.Or(worked.password, login.SSHPassword)
	login.SSHPassphrase = cmp.Or(worked.passphrase, login.SSHPassphrase)
	return tunnel, login, nil
}

// reach connects to the next hop: from here if it is the first, or else from the one before.
func (t *Tunnel) reach(ctx context.Context, next *hop) (net.Conn, error) {
	if len(t.links) > 0 {
		return t.forward(ctx, endpoint{"tcp", next.address()}, fault.TunnelFailed)
	}
	dialer := net.Dialer{Timeout: t.limit}
	conn, err := dialer.DialContext(ctx, "tcp", next.address())
	switch {
	case err == nil:
		return conn, nil
	case errors.Is(ctx.Err(), context.Canceled):
		return nil, errCancelled
	}
	return nil, next.unreachable(err)
}

// DialContext connects to a "tcp" or "unix" address, which the bastion resolves.
func (t *Tunnel) DialContext(ctx context.Context, network, address string) (net.Conn, error) {
	if network != "tcp" && network != "unix" {
		return nil, failed(fault.LayerForwarding, "SSH cannot forward %s to %s. Give the database's TCP port.",
			network, address)
	}
	return t.forward(ctx, endpoint{network, address}, fault.SourceUnreachable)
}

// forward connects from the last hop so far. If that hop cannot reach the endpoint, it fails with the code.
func (t *Tunnel) forward(ctx context.Context, to endpoint, unreachable fault.Code) (net.Conn, error) {
	from := t.links[len(t.links)-1]
	ctx, cancel := context.WithTimeout(ctx, t.limit)
	defer cancel()

	// If the dial times out, this tells a silent bastion from a silent host behind it.
	var responsive atomic.Bool
	go crash.Guard(func() {
		_, _, err := from.client.SendRequest("keepalive@openssh.com", true, nil)
		responsive.Store(err == nil)
	})()

	channel, err := from.client.DialContext(ctx, to.network, to.address)
	refusal, refused := errors.AsType[*ssh.OpenChannelError](err)
	switch {
	case err == nil:
		return bridge(channel, to), nil
	case refused && refusal.Reason == ssh.ConnectionFailed:
		return nil, from.cannotReach(unreachable, to, phrase.New("%s", from.quote(refusal.Message)))
	case refused:
		return nil, failed(fault.LayerForwarding, "the SSH server %s accepted the login but refuses to forward to %s "+
			"(%s). Ask its administrator to allow that: see AllowTcpForwarding, PermitOpen and the key's options in "+
			"authorized_keys.", from.address(), to.address, from.quote(refusal.Message))
	case errors.Is(err, context.Canceled):
		return nil, errCancelled
	case errors.Is(err, context.DeadlineExceeded) && responsive.Load():
		return nil, from.cannotReach(unreachable, to, phrase.New("no answer in time"))
	case errors.Is(err, context.DeadlineExceeded):
		return nil, from.silent()
	}
	return nil, from.lost(err)
}

// Close logs out, which ends every connection through the tunnel.
func (t *Tunnel) Close() {
	for _, link := range slices.Backward(t.links) {
		_ = link.client.Close()
	}
}
