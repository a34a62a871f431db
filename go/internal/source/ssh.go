package source

import (
	"strconv"
	"strings"
	"unicode"

	"dsh-dbhub-live/internal/fault"
)

// SSHFields are the parts of a route as someone typed them.
type SSHFields struct {
	Host, Port, Auth, KeyPath, ProxyJump string
}

// Before returns the target behind this route. With no field set there is no tunnel.
func (f SSHFields) Before(target Target) (Target, error) {
	target.SSH = SSH{Host: strings.Trim(f.Host, " []"), Auth: f.Auth, KeyPath: strings.TrimSpace(f.KeyPath), ProxyJump: strings.TrimSpace(f.ProxyJump)}
	port, err := strconv.ParseUint(strings.TrimSpace(f.Port), 10, 16)
	target.SSH.Port = int(port)
	var problem string
	switch route := target.SSH; {
	case f == SSHFields{}:
		return target, nil
	case target.Engine == SQLite:
		problem = "a SQLite file cannot be reached through a tunnel. Leave the SSH options out."
	case route.Host == "" || strings.ContainsAny(route.Host, "@/ ") || strings.Count(route.Host, ":") == 1:
		problem = "the SSH host is missing, or is not a host name, an address or an alias. Give it without an account or a port."
	case strings.ContainsFunc(route.Host+route.KeyPath+route.ProxyJump, func(r rune) bool { return !unicode.IsGraphic(r) }):
		problem = "an SSH option holds a line break or an invisible character. Remove it."
	case f.Port != "" && (err != nil || port == 0):
		problem = "the SSH port is not a number from 1 to 65535. Correct it, or leave it out."
	case route.Auth != "" && route.Auth != "key" && route.Auth != "password":
		problem = "the kind of SSH login is unknown. Use key or password, or leave it out."
	default:
		return target, nil
	}
	return Target{}, fault.New(fault.InvalidInput, "%s", problem)
}

// Fields returns the route as it would be typed.
func (s SSH) Fields() SSHFields {
	fields := SSHFields{Host: s.Host, Auth: s.Auth, KeyPath: s.KeyPath, ProxyJump: s.ProxyJump}
	if s.Port != 0 {
		fields.Port = strconv.Itoa(s.Port)
	}
	return fields
}

// WithoutAccounts returns a list of jump hosts without the accounts there.
func WithoutAccounts(proxyJump string) string {
	hops := strings.Split(proxyJump, ",")
	for i, hop := range hops {
		hops[i] = hop[strings.LastIndexByte(hop, '@')+1:]
	}
	return strings.Join(hops, ",")
}
