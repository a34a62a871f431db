package tunnel

import (
	"cmp"
	"context"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"

	"dsh-dbhub-live/internal/crash"
	"dsh-dbhub-live/internal/phrase"
)

// confirmLimit is how long an agent may take to sign. It may be waiting for a touch or a click.
const confirmLimit = time.Minute

// agentSocket is empty if the hop has no agent.
func (h *hop) agentSocket() string {
	switch setting := h.get("identityagent"); {
	case setting == "none":
		return ""
	case setting == "" || setting == "SSH_AUTH_SOCK":
		return cmp.Or(os.Getenv("SSH_AUTH_SOCK"), defaultAgent)
	case strings.HasPrefix(setting, "$") && !strings.HasPrefix(setting, "${"):
		return os.Getenv(setting[1:])
	default:
		return expandHome(h.expand(setting))
	}
}

// agentIdentities lists the agent's keys, which can sign until the handshake ends.
func (a *authenticator) agentIdentities() (identities []identity) {
	socket := a.hop.agentSocket()
	if socket == "" {
		return nil
	}
	conn, err := dialAgent(socket)
	if err != nil {
		a.note("The SSH agent is not running.")
		return nil
	}
	context.AfterFunc(a.ctx, crash.Guard(func() { _ = conn.Close() }))
	done := a.awaitAgent(conn, a.options.Limit)
	signers, err := agent.NewClient(conn).Signers()
	done()
	if err != nil {
		a.note("The SSH agent did not answer.")
	}
	for _, signer := range signers {
		// Parsing the key reveals whether it is a certificate.
		public, err := ssh.ParsePublicKey(signer.PublicKey().Marshal())
		if err != nil {
			continue
		}
		sign := func(data []byte, algorithm string) (*ssh.Signature, error) {
			defer a.awaitAgent(conn, confirmLimit)()
			signature, err := signWith(signer, data, algorithm)
			if err != nil {
				a.note("The SSH agent did not sign.")
			}
			return signature, err
		}
		identities = append(identities, identity{name: phrase.New("the agent's keys"), public: public, sign: sign})
	}
	return identities
}

// awaitAgent stops the server's clock while we wait for the agent, and hangs up on an agent that takes too long.
func (a *authenticator) awaitAgent(conn io.Closer, limit time.Duration) (done func()) {
	resume := a.pause()
	hangUp := time.AfterFunc(limit, crash.Guard(func() { _ = conn.Close() }))
	return func() {
		hangUp.Stop()
		resume()
	}
}
