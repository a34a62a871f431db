package source

import (
	"net/netip"
	"path"
	"strconv"
	"strings"
)

var errSeveralHosts = invalid("several hosts are named, and a connection leads to one. " +
	"Keep the host that you want to query.")

// ErrLocalOnly refuses the ways to a server that work only on its own machine.
var ErrLocalOnly = invalid("named pipes, shared memory and LocalDB are not supported. " +
	"Turn on TCP on the server and give its host and port.")

// parseAddress reads a host with whatever is attached to it. The port stays 0 if none is.
func parseAddress(engine Engine, address string) (_ Target, err error) {
	if strings.HasPrefix(address, "/") {
		return socketTarget(engine, address)
	}
	if clean := engine.Traits().Strings.CleanAddress; clean != nil {
		if address, err = clean(address); err != nil {
			return Target{}, err
		}
	}
	host, port := cutPort(address)
	if strings.Contains(host, ",") {
		return Target{}, errSeveralHosts
	}
	host, instance, named := strings.Cut(host, `\`)
	if named && (!engine.Traits().HasInstances || !IsName(instance, "-_$#")) {
		return Target{}, invalid(`the host has a \ that no SQL Server instance's name follows. ` +
			`Write host\instance on SQL Server, and the host alone elsewhere.`)
	}
	// The default instance has a name, but listens on the default port and is not looked up.
	if strings.EqualFold(instance, "MSSQLSERVER") {
		instance = ""
	}
	if host = strings.Trim(host, "[]"); !isHost(host) {
		return Target{}, invalid("the host is missing or is not a host name, an IP address or the absolute path of a " +
			"socket. Give one, without an account.")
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
	traits := engine.Traits()
	if !traits.HasSocket {
		return Target{}, invalid("%s has no Unix socket. Give its host.", traits.Title)
	}
	if strings.Contains(socket, ",") {
		return Target{}, errSeveralHosts
	}
	if port, found := strings.CutPrefix(path.Base(socket), traits.SocketPrefix); found && traits.SocketPrefix != "" {
		number, err := parsePort(port)
		return Target{Engine: engine, Host: path.Dir(socket), Port: number}, err
	}
	return Target{Engine: engine, Host: path.Clean(socket)}, nil
}

func isHost(host string) bool {
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.Zone() == "" || IsName(ip.Zone(), "-_.")
	}
	// Some resolvers read 127.1 or 0x7f000001 as an address, which would hide which server is meant.
	if _, err := strconv.ParseUint(host[strings.LastIndexByte(host, '.')+1:], 0, 64); err == nil {
		return false
	}
	return IsName(host, "-_.")
}
