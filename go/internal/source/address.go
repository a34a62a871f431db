package source

import (
	"net/netip"
	"path"
	"strconv"
	"strings"
	"unicode"
)

const (
	severalHosts = "several hosts are named, and a connection leads to one. Keep the host that you want to query."
	localOnly    = "named pipes, shared memory and LocalDB are not supported. Turn on TCP on the server and give its host and port."
)

// parseAddress reads a host with whatever is attached to it. The port stays 0 if none is.
func parseAddress(engine Engine, address string) (Target, error) {
	if strings.HasPrefix(address, "/") {
		return socketTarget(engine, address)
	}
	if engine == SQLServer {
		if _, local := cutAnyPrefix(address, "np:", "lpc:", `\\`, "(localdb)"); local {
			return Target{}, invalid(localOnly)
		}
		address, _ = cutAnyPrefix(address, "tcp:")
	}
	host, port := cutPort(address)
	if strings.Contains(host, ",") {
		return Target{}, invalid(severalHosts)
	}
	host, instance, named := strings.Cut(host, `\`)
	if named && (engine != SQLServer || !isName(instance, "-_$#")) {
		return Target{}, invalid(`the host has a \ that no SQL Server instance's name follows. Write host\instance on SQL Server, and the host alone elsewhere.`)
	}
	// The default instance has a name, but listens on the default port and is not looked up.
	if strings.EqualFold(instance, "MSSQLSERVER") {
		instance = ""
	}
	if engine == SQLServer && listed(". (local)", strings.ToLower(host)) {
		host = "localhost"
	}
	if host = strings.Trim(host, "[]"); !isHost(host) {
		return Target{}, invalid("the host is missing or is not a host name, an IP address or the absolute path of a socket. Give one, without an account.")
	}
	number, err := parsePort(port)
	return Target{Engine: engine, Host: host, Port: number, Instance: instance}, err
}

// cutPort splits host,port and host:port, but not a list of hosts or a bare IPv6 address.
func cutPort(address string) (host, port string) {
	if host, port, found := strings.Cut(address, ","); found {
		if strings.Trim(port, " 0123456789") != "" {
			return address, ""
		}
		return strings.TrimSpace(host), port
	}
	colon := strings.LastIndexByte(address, ':')
	if _, err := netip.ParseAddr(address); err == nil || colon <= strings.LastIndexByte(address, ']') {
		return address, ""
	}
	return address[:colon], address[colon+1:]
}

// parsePort returns 0 for a blank.
func parsePort(text string) (int, error) {
	if text = strings.TrimSpace(text); text == "" {
		return 0, nil
	}
	number, err := strconv.ParseUint(text, 10, 16)
	if err != nil || number == 0 {
		return 0, invalid("the port is not a number from 1 to 65535. Correct it, or leave it out for the engine's default.")
	}
	return int(number), nil
}

func socketTarget(engine Engine, socket string) (Target, error) {
	if engine == SQLServer {
		return Target{}, invalid("SQL Server has no Unix socket. Give its host.")
	}
	if strings.Contains(socket, ",") {
		return Target{}, invalid(severalHosts)
	}
	// PostgreSQL derives the socket's name from the port.
	if port, found := strings.CutPrefix(path.Base(socket), ".s.PGSQL."); found && engine == Postgres {
		number, err := parsePort(port)
		return Target{Engine: engine, Host: path.Dir(socket), Port: number}, err
	}
	return Target{Engine: engine, Host: path.Clean(socket)}, nil
}

func isHost(host string) bool {
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.Zone() == "" || isName(ip.Zone(), "-_.")
	}
	// Some resolvers read 127.1 or 0x7f000001 as an address, which would hide which server is meant.
	if _, err := strconv.ParseUint(host[strings.LastIndexByte(host, '.')+1:], 0, 64); err == nil {
		return false
	}
	return isName(host, "-_.")
}

// isName reports whether text is made of letters, digits and the given punctuation.
func isName(text, punctuation string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(punctuation, r)
	})
}

// cutAnyPrefix removes the first of the prefixes that text has, in either case.
func cutAnyPrefix(text string, prefixes ...string) (rest string, found bool) {
	for _, prefix := range prefixes {
		if len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix) {
			return text[len(prefix):], true
		}
	}
	return text, false
}
