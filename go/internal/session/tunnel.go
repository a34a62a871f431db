package session

import (
	"context"
	"strings"

	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/tunnel"
)

// tunnelPrompter puts a tunnel's questions to the caller.
type tunnelPrompter struct{ door.Caller }

func (c tunnelPrompter) trustHost(ctx context.Context, host, fingerprint string) error {
	text := phrase.New("The SSH host %s is not known yet. Its key has the fingerprint %s. Trust it?", host, fingerprint)
	err := c.Confirm(ctx, "hostKey", text, phrase.New("trusting the SSH host %s", host))
	if fault.Is(err, fault.ApprovalUnavailable) {
		return needsTerminal(phrase.New("the SSH host %s, with the key %s, is not known yet", host, fingerprint))
	}
	return err
}

func (c tunnelPrompter) answer(ctx context.Context, prompt tunnel.Prompt) (string, error) {
	topic, label := "sshCode", strings.TrimRight(prompt.Text, ": ")
	text := phrase.New("Log in to the SSH host %s.", prompt.Host)
	destination := "ssh://" + prompt.Host
	switch prompt.Kind {
	case tunnel.Password:
		topic, label = "sshPassword", "SSH password"
	case tunnel.Passphrase:
		topic, label = "sshPassphrase", "Passphrase for "+prompt.Text
		text = phrase.New("Log in to the SSH host %s with the key %s.", prompt.Host, prompt.Text)
		destination = "" // it opens a file on this machine, and is sent nowhere
	}
	question := door.Question{
		Kind: door.Secret, Topic: topic, Text: text,
		Destination: destination, Fields: []door.Field{{Name: topic, Label: label, Secret: true}},
	}
	if prompt.Retry {
		question.Remark = phrase.New("That was not accepted.")
	}
	answer, err := c.Ask(ctx, question, phrase.New("logging in to %s", prompt.Host))
	if fault.Is(err, fault.ApprovalUnavailable) {
		return "", needsTerminal(phrase.New("the SSH host %s needs a password, a passphrase or a code", prompt.Host))
	}
	return answer[topic], err
}

func needsTerminal(cause phrase.Phrase) error {
	return fault.At(fault.LayerSSHLogin, fault.New(fault.TunnelFailed,
		"%s, and there is nobody to ask here. The user runs dbhub-live test or dbhub-live add in a terminal.", cause))
}

// TestTunnel asks the bastion for the database's port. That nothing answers there is no fault of the tunnel.
func (s *Session) TestTunnel(ctx context.Context) error {
	forwarded, err := s.tunnel.DialContext(ctx, "tcp", s.Target.Address())
	if err == nil {
		return forwarded.Close()
	}
	if fault.Is(err, fault.SourceUnreachable) {
		return nil
	}
	return Scrub(err, s.Login)
}
