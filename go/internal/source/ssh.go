package source

import (
	"strconv"
	"strings"
	"unicode"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/phrase"
)

// WithTunnel returns the target behind the fields' tunnel. With none of those fields set there is no tunnel.
func (f Fields) WithTunnel(target Target) (Target, error) {
	port, err := strconv.ParseUint(strings.TrimSpace(f.SSHPort), 10, 16)
	target.SSH = SSH{
		Host: strings.Trim(f.SSHHost, " []"), Port: int(port), Auth: f.SSHAuth,
		KeyPath: strings.TrimSpace(f.SSHKeyPath), ProxyJump: strings.TrimSpace(f.SSHProxyJump),
	}
	var problem phrase.Phrase
	switch ssh := target.SSH; {
	case f.SSHHost+f.SSHPort+f.SSHAuth+f.SSHKeyPath+f.SSHProxyJump == "":
		return target, nil
	case target.Engine.IsFile():
		problem = phrase.New("a %s file cannot be reached through a tunnel. Leave the SSH options out.",
			target.Engine.Traits().Title)
	case ssh.Host == "" || strings.ContainsAny(ssh.Host, "@/ ") || strings.Count(ssh.Host, ":") == 1:
		problem = phrase.New("the SSH host is missing, or is not a host name, an address or an alias. " +
			"Give it without an account or a port.")
	case strings.ContainsFunc(ssh.Host+ssh.KeyPath+ssh.ProxyJump, func(r rune) bool { return !unicode.IsGraphic(r) }):
		problem = phrase.New("an SSH option holds a line break or an invisible character. Remove it.")
	case f.SSHPort != "" && (err != nil || port == 0):
		problem = phrase.New("the SSH port is not a number from 1 to 65535. Correct it, or leave it out.")
	case ssh.Auth != "" && ssh.Auth != "key" && ssh.Auth != "password":
		problem = phrase.New("the kind of SSH login is unknown. Use key or password, or leave it out.")
	default:
		return target, nil
	}
	return Target{}, fault.New(fault.InvalidInput, "%s", problem)
}

// WithoutAccounts returns a list of jump hosts without the accounts there.
func WithoutAccounts(proxyJump string) string {
	hops := strings.Split(proxyJump, ",")
	for i, hop := range hops {
		hops[i] = hop[strings.LastIndexByte(hop, '@')+1:]
	}
	return strings.Join(hops, ",")
}
