package source

import (
	"cmp"
	"context"
	"net"
	"net/netip"
	"os"
	"slices"
	"strings"

	"dsh-dbhub-live/internal/phrase"
)

// SameServer reports whether both targets may lead to one server or one file,
// whatever the database and the route, and however the host or the path is spelled.
func (t Target) SameServer(other Target) bool {
	if t.Engine.IsFile() || other.Engine.IsFile() {
		if t.Engine != other.Engine || t.Database == other.Database {
			return t.Engine == other.Engine
		}
		if isShare(t.Database) {
			return isShare(other.Database) // looking at a share would log in to its server
		}
		a, errA := os.Stat(t.Database)
		b, errB := os.Stat(other.Database)
		return errA == nil && errB == nil && os.SameFile(a, b)
	}
	return t.samePort(other) && overlap(t.hosts(), other.hosts())
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(item string) bool { return slices.Contains(b, item) })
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
	case strings.EqualFold(host, machine), strings.HasPrefix(host, "/"), strings.HasSuffix(host, ".localhost"),
		Listed("localhost.localdomain ip6-localhost ip6-loopback", host):
		return loopback
	}
	return host
}

// ResolvesTo reports whether the two hosts' names lead to one address, or both to this machine.
// It fails if that cannot be told, because a name cannot be resolved.
func (t Target) ResolvesTo(ctx context.Context, other Target) (bool, error) {
	if t.Engine.IsFile() || other.Engine.IsFile() || !t.samePort(other) {
		return false, nil
	}
	ours, errOurs := t.addresses(ctx)
	theirs, errTheirs := other.addresses(ctx)
	switch {
	case overlap(ours, theirs):
		return true, nil
	case t.isLocal() && other.isBehindAnotherMachine(), other.isLocal() && t.isBehindAnotherMachine():
		return false, nil // a name that only the bastion knows is not this machine's
	}
	return false, cmp.Or(errOurs, errTheirs)
}

// unresolvedName is an error and a phrase.Speaker, so that it can be a field of another phrase.
type unresolvedName string

func (n unresolvedName) Phrase() phrase.Phrase {
	return phrase.New("the name %s cannot be resolved", string(n))
}
func (n unresolvedName) Error() string { return n.Phrase().String() }

func (t Target) isLocal() bool { return t.SSH.Host == "" && canonicalHost(t.Host) == loopback }

func (t Target) isBehindAnotherMachine() bool {
	return t.SSH.Host != "" && canonicalHost(t.SSH.Host) != loopback
}

func (t Target) addresses(ctx context.Context) (addresses []string, failure error) {
	for i, host := range t.hosts() {
		if addresses = append(addresses, host); host == loopback {
			continue
		}
		resolved, err := net.DefaultResolver.LookupHost(ctx, host)
		// The second host is the bastion, which may be an alias of ~/.ssh/config and no name in DNS.
		if err != nil && i == 0 {
			failure = unresolvedName(host)
		}
		for _, address := range resolved {
			addresses = append(addresses, canonicalHost(address))
		}
	}
	own, _ := net.InterfaceAddrs()
	for _, network := range own {
		if ip, _, _ := strings.Cut(network.String(), "/"); slices.Contains(addresses, ip) {
			return append(addresses, loopback), failure
		}
	}
	return addresses, failure
}
