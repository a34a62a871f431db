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

func cancelled() error {
	return fault.New(fault.Cancelled, "the SSH connection was cancelled.")
}

// scrub removes the hop's account from foreign text. The caller may not know an account that the ssh config gave.
func (h *hop) scrub(text string) string { return source.Login{User: h.user}.Scrub(text) }

// show names a file without the home folder or the account.
func (h *hop) show(path string) string { return h.scrub(abbreviate(path)) }

// quoting puts the words of a server or a library between the cause and the next step.
func (h *hop) quoting(layer fault.Layer, cause, foreign, next string) *fault.Error {
	quoted := source.Login{User: h.user, SSHPassword: h.password}.Scrub(foreign)
	return &fault.Error{Code: fault.TunnelFailed, Layer: layer, Text: phrase.New("%s (%s). %s", cause, phrase.Quote(quoted), next)}
}

func (h *hop) unreachable(err error) error {
	if _, unresolved := errors.AsType[*net.DNSError](err); unresolved {
		return failed(fault.LayerNetwork, "the name of the SSH server %s cannot be resolved. "+
			"Check its spelling, its entry in ~/.ssh/config, and whether it needs a VPN.", h.address())
	}
	return h.quoting(fault.LayerNetwork, "cannot connect to the SSH server "+h.address(), err.Error(),
		"Check the host and port, and whether it needs a VPN.")
}

func (h *hop) silent() error {
	return failed(fault.LayerNetwork, "the SSH server %s did not answer in time. "+
		"Check the network, and that this is its SSH port.", h.address())
}

func (h *hop) lost(err error) error {
	return h.quoting(fault.LayerNetwork, "the connection to the SSH server "+h.address()+" was lost", err.Error(), "Try again.")
}

func (h *hop) cannotReach(code fault.Code, to endpoint, reason string) error {
	next := "Check that the server is running, and that the host and port are right as seen from there."
	if to.network == "unix" {
		// OpenSSH gives one reason for a socket that is missing and for one that is forbidden.
		next = "Check that the socket exists there, and that AllowStreamLocalForwarding permits it."
	}
	err := h.quoting(fault.LayerNetwork, "the SSH server "+h.address()+" cannot reach "+to.address, reason, next)
	err.Code = code
	return err
}

func (h *hop) forbids(to endpoint, reason string) error {
	return h.quoting(fault.LayerForwarding, "the SSH server "+h.address()+" accepted the login but refuses to forward to "+to.address, reason,
		"Ask its administrator to allow that: see AllowTcpForwarding, PermitOpen and the key's options in authorized_keys.")
}

// refused reports a login that has nothing left to try.
func (h *hop) refused(methods, findings []string) error {
	cause := "the SSH server " + h.address() + " refused the login"
	next := strings.Join(append(findings, "Check the SSH account and its key or password."), " ")
	if len(methods) == 0 {
		return failed(fault.LayerSSHLogin, "%s and allows no further attempt. %s", cause, next)
	}
	return h.quoting(fault.LayerSSHLogin, cause, "it takes: "+strings.Join(methods, ", "), next)
}
