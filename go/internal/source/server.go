package source

import (
	"context"
	"net"
	"net/netip"
	"os"
	"slices"
	"strings"
)

// SameServer reports whether both targets may lead to one server or one file,
// whatever the database and the route, and however the host or the path is spelled.
func (t Target) SameServer(other Target) bool {
	if t.Engine == SQLite || other.Engine == SQLite {
		if isShare(t.Database) && t.Database != other.Database {
			return isShare(other.Database) // to look would be to log in there
		}
		a, errA := os.Stat(t.Database)
		b, errB := os.Stat(other.Database)
		return t.Engine == other.Engine && errA == nil && errB == nil && os.SameFile(a, b)
	}
	return t.samePort(other) && slices.ContainsFunc(t.hosts(), func(host string) bool { return slices.Contains(other.hosts(), host) })
}

func (t Target) samePort(other Target) bool {
	if t.hidesPort() || other.hidesPort() {
		return t.Engine.Protocol() == other.Engine.Protocol()
	}
	return t.Port == other.Port
}

func (t Target) hidesPort() bool { return t.Port == 0 || t.IsSocket() }

// hosts are the names of the server's machine. Behind a tunnel, loopback is also the bastion.
func (t Target) hosts() []string {
	host := canonicalHost(t.Host)
	if host == loopback && t.SSH.Host != "" {
		return []string{host, canonicalHost(t.SSH.Host)}
	}
	return []string{host}
}

const loopback = "localhost"

func canonicalHost(host string) string {
	host = strings.TrimSuffix(strings.ToLower(host), ".")
	if ip, err := netip.ParseAddr(host); err == nil {
		if ip = ip.Unmap().WithZone(""); ip.IsLoopback() || ip.IsUnspecified() {
			return loopback
		}
		return ip.String()
	}
	switch machine, _ := os.Hostname(); {
	case strings.EqualFold(host, machine), strings.HasPrefix(host, "/"), strings.HasSuffix(host, ".localhost"), host == "localhost.localdomain",
		host == "ip6-localhost", host == "ip6-loopback":
		return loopback
	}
	return host
}

// ResolvesTo reports whether the two hosts' names lead to one address, or both to this machine.
func (t Target) ResolvesTo(ctx context.Context, other Target) bool {
	if t.Engine == SQLite || other.Engine == SQLite || !t.samePort(other) {
		return false
	}
	theirs := other.addresses(ctx)
	return slices.ContainsFunc(t.addresses(ctx), func(address string) bool { return slices.Contains(theirs, address) })
}

func (t Target) addresses(ctx context.Context) []string {
	addresses := t.hosts()
	if addresses[0] != loopback {
		resolved, _ := net.DefaultResolver.LookupHost(ctx, t.Host)
		for _, address := range resolved {
			addresses = append(addresses, canonicalHost(address))
		}
	}
	own, _ := net.InterfaceAddrs()
	for _, network := range own {
		if ip, _, _ := strings.Cut(network.String(), "/"); slices.Contains(addresses, ip) {
			return append(addresses, loopback)
		}
	}
	return addresses
}
