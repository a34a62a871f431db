package tunnel

import (
	"errors"
	"net"
	"strings"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/source"
)

func failed(layer fault.Layer, format string, args ...any) error {
	return fault.At(layer, fault.New(fault.TunnelFailed, format, args...))
}

var (
	errCancelled      = fault.New(fault.Cancelled, "the SSH connection was cancelled.")
	errHostKeyChanged = errors.New("host key changed")
)

// scrub removes the hop's account from foreign text. The caller may not know an account that the ssh config gave.
func (h *hop) scrub(text string) string { return source.Login{User: h.user}.Scrub(text) }

// show names a file without the home folder or the account.
func (h *hop) show(path string) string { return h.scrub(abbreviate(path)) }

// quote passes on the words of a server or a library, without the hop's login.
func (h *hop) quote(text string) phrase.Quote {
	return phrase.Quote(source.Login{User: h.user, SSHPassword: h.password}.Scrub(text))
}

func (h *hop) unreachable(err error) error {
	if _, unresolved := errors.AsType[*net.DNSError](err); unresolved {
		return failed(fault.LayerNetwork, "the name of the SSH server %s cannot be resolved. "+
			"Check its spelling, its entry in ~/.ssh/config, and whether it needs a VPN.", h.address())
	}
	return failed(fault.LayerNetwork, "cannot connect to the SSH server %s (%s). "+
		"Check the host and port, and whether it needs a VPN.", h.address(), h.quote(err.Error()))
}

func (h *hop) silent() error {
	return failed(fault.LayerNetwork, "the SSH server %s did not answer in time. "+
		"Check the network, and that this is its SSH port.", h.address())
}

func (h *hop) lost(err error) error {
	reason := phrase.New("%s", h.quote(err.Error()))
	if errors.Is(err, errHostKeyChanged) {
		reason = phrase.New("the host key changed during the session")
	}
	return failed(fault.LayerNetwork, "the connection to the SSH server %s was lost (%s). Try again.",
		h.address(), reason)
}

func (h *hop) cannotReach(code fault.Code, to endpoint, reason phrase.Phrase) error {
	next := phrase.New("Check that the server is running, and that the host and port are right as seen from there.")
	if to.network == "unix" {
		// OpenSSH gives one reason for a socket that is missing and for one that is forbidden.
		next = phrase.New("Check that the socket exists there, and that AllowStreamLocalForwarding permits it.")
	}
	return fault.At(fault.LayerNetwork,
		fault.New(code, "the SSH server %s cannot reach %s (%s). %s", h.address(), to.address, reason, next))
}

// refused reports a login that has nothing left to try.
func (h *hop) refused(methods []string, findings []phrase.Phrase) error {
	next := phrase.Join(" ", append(findings, phrase.New("Check the SSH account and its key or password."))...)
	if len(methods) == 0 {
		return failed(fault.LayerSSHLogin, "the SSH server %s refused the login and allows no further attempt. %s",
			h.address(), next)
	}
	return failed(fault.LayerSSHLogin, "the SSH server %s refused the login (it takes: %s). %s",
		h.address(), h.quote(strings.Join(methods, ", ")), next)
}
