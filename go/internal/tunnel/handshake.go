package tunnel

import (
	"cmp"
	"context"
	"errors"
	"net"
	"sync/atomic"
	"time"

	"golang.org/x/crypto/ssh"

	"dsh-dbhub-live/internal/crash"
	"dsh-dbhub-live/internal/fault"
)

// handshake checks the host key and logs in at one hop.
type handshake struct {
	ctx     context.Context
	hop     *hop
	options Options
	conn    *watchedConn
	known   *knownHosts
	// clock ends the handshake when the server has kept us waiting for too long.
	clock *time.Timer
	// verified is set once the host key is accepted, before which nothing about the login is sent.
	verified bool
	// failure is why we gave up. It is kept here because the ssh package would wrap it, or try the next method.
	failure error
}

// watchedConn tells a broken connection from a refused attempt, which the ssh package reports alike.
type watchedConn struct {
	net.Conn
	broken atomic.Bool
}

func (c *watchedConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if err != nil {
		c.broken.Store(true)
	}
	return n, err
}

// logIn takes over conn, and returns the secrets that worked.
func logIn(ctx context.Context, conn net.Conn, hop *hop, keys *keyring, options Options) (*ssh.Client, secrets, error) {
	known, err := readKnownHosts(hop, options.KnownHosts)
	if err != nil {
		_ = conn.Close()
		return nil, secrets{}, err
	}
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	keepOpen := context.AfterFunc(ctx, crash.Guard(func() { _ = conn.Close() }))
	h := &handshake{ctx: ctx, hop: hop, options: options, conn: &watchedConn{Conn: conn}, known: known}
	h.clock = time.AfterFunc(options.Limit, crash.Guard(func() { giveUp(context.DeadlineExceeded) }))
	defer h.clock.Stop()

	auth := newAuthenticator(h, keys)
	session, channels, requests, err := ssh.NewClientConn(h.conn, hop.address(), &ssh.ClientConfig{
		User:              hop.user,
		HostKeyAlgorithms: known.algorithms(),
		HostKeyCallback:   h.checkHostKey,
		AuthCallback:      auth.next,
	})
	if err != nil || !keepOpen() {
		return nil, secrets{}, h.explain(err)
	}
	auth.accepted()
	return ssh.NewClient(session, channels, requests), auth.worked, nil
}

// explain names a failure by how far the handshake had come.
func (h *handshake) explain(err error) error {
	err = cmp.Or(errors.Unwrap(err), err) // The wrapper only says that the handshake failed.
	mismatch, incompatible := errors.AsType[*ssh.AlgorithmNegotiationError](err)
	switch cause := context.Cause(h.ctx); {
	case h.failure != nil:
		return h.failure
	case errors.Is(cause, context.DeadlineExceeded):
		return h.hop.silent()
	case cause != nil:
		return errCancelled
	case incompatible:
		return failed(fault.LayerSSHLogin, "the SSH server %s offers only algorithms that are not supported (%s). "+
			"Ask its administrator to enable current ones.", h.hop.address(), h.hop.quote(mismatch.Error()))
	case !h.verified:
		return failed(fault.LayerNetwork, "%s did not answer as an SSH server (%s). "+
			"Check that this is its SSH port, and that it admits this machine.", h.hop.address(), h.hop.quote(err.Error()))
	}
	return failed(fault.LayerSSHLogin, "the SSH server %s hung up during the login (%s). It may limit the time or the "+
		"attempts: check the account and try again, and if the agent holds many keys, name the right one.",
		h.hop.address(), h.hop.quote(err.Error()))
}

func (h *handshake) checkHostKey(_ string, _ net.Addr, key ssh.PublicKey) error {
	if h.verified {
		// A later key exchange calls this only if the key differs, and nobody is there to ask.
		return errHostKeyChanged
	}
	h.failure = h.trust(key)
	h.verified = h.failure == nil
	return h.failure
}

func (h *handshake) trust(key ssh.PublicKey) error {
	if trusted, err := h.known.check(key); trusted || err != nil {
		return err
	}
	key = bareKey(key)
	if h.options.TrustHost == nil {
		return failed(fault.LayerSSHLogin, "the host key of %s (%s) is not known. "+
			"Connect once with ssh to check and record it.", h.hop.address(), ssh.FingerprintSHA256(key))
	}
	defer h.pause()()
	if err := h.options.TrustHost(h.ctx, h.hop.address(), ssh.FingerprintSHA256(key)); err != nil {
		return err
	}
	return h.known.remember(key, h.options.KnownHosts)
}

// errNobodyToAsk ends only one attempt, whereas an error from Ask ends the whole login.
var errNobodyToAsk = errors.New("nobody can be asked")

func (h *handshake) ask(kind PromptKind, text string, retry bool) (string, error) {
	if h.options.Ask == nil {
		return "", errNobodyToAsk
	}
	defer h.pause()()
	answer, err := h.options.Ask(h.ctx, Prompt{Kind: kind, Host: h.hop.address(), Text: text, Retry: retry})
	h.failure = err
	return answer, err
}

// pause stops the clock while we wait for something other than the server. Resuming starts a new wait.
func (h *handshake) pause() (resume func()) {
	h.clock.Stop()
	return func() { h.clock.Reset(h.options.Limit) }
}
