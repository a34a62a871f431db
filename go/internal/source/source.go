// Package source says what a connection is: where it leads, what it allows and
// what it is called.
package source

import (
	"cmp"
	"net"
	"net/netip"
	"os"
	"strconv"
	"strings"
	"time"

	"dsh-dbhub-live/internal/fault"
)

// Engine is a kind of database.
type Engine string

// The engines.
const (
	Postgres  Engine = "postgres"
	MySQL     Engine = "mysql"
	MariaDB   Engine = "mariadb"
	SQLite    Engine = "sqlite"
	SQLServer Engine = "sqlserver"
)

// Connection is one environment of one workspace.
type Connection struct {
	Handle    string `json:"handle"`
	Workspace string `json:"workspace"`
	Env       string `json:"env"`
	Access    Access `json:"access"`
	Target
	Timeouts
}

// Target is where a connection leads. It holds nothing secret.
type Target struct {
	Engine Engine `json:"engine"`
	// Host is a name, an IP address, or the absolute path of a Unix socket: on PostgreSQL, of its folder.
	Host string `json:"host"`
	// Port is 0 for a SQL Server instance whose port must be looked up.
	Port int `json:"port"`
	// Database is the absolute path of the file on SQLite, which has no host or port.
	Database string `json:"database"`
	// Instance is a SQL Server instance's name.
	Instance string `json:"instance,omitempty"`
	// ReadIntent asks a SQL Server availability group for a replica.
	ReadIntent bool `json:"readIntent,omitempty"`
	// SearchPath is PostgreSQL's search_path, as SET would take it in a string.
	SearchPath string `json:"searchPath,omitempty"`
	TLS        TLS    `json:"tls,omitzero"`
	SSH        SSH    `json:"ssh,omitzero"`
}

// SSH is the route through a bastion. The zero value is no tunnel.
type SSH struct {
	// Host may be an alias of ~/.ssh/config, which also supplies what is left empty here.
	Host string `json:"host"`
	Port int    `json:"port,omitempty"`
	// Auth is "key", "password", or empty for whatever ssh would try.
	Auth    string `json:"auth,omitempty"`
	KeyPath string `json:"keyPath,omitempty"`
	// ProxyJump lists earlier hops as ssh -J does.
	ProxyJump string `json:"proxyJump,omitempty"`
}

// IsSocket reports whether the target is reached through a Unix socket.
func (t Target) IsSocket() bool { return strings.HasPrefix(t.Host, "/") }

// String is the label that the model sees.
func (t Target) String() string {
	return string(t.Engine) + "://" + t.Address() + "/" + strings.TrimPrefix(t.Database, "/")
}

// Address is host:port, and empty for a file.
func (t Target) Address() string {
	if t.Engine == SQLite {
		return ""
	}
	return net.JoinHostPort(t.Host, strconv.Itoa(t.Port))
}

// SameServer reports whether both targets lead to one server or one file,
// whatever the database and however the host or the path is spelled.
func (t Target) SameServer(other Target) bool {
	if t.Engine != SQLite && other.Engine != SQLite {
		return t.Port == other.Port && canonicalHost(t.Host) == canonicalHost(other.Host)
	}
	a, errA := os.Stat(t.Database)
	b, errB := os.Stat(other.Database)
	return t.Engine == other.Engine && errA == nil && errB == nil && os.SameFile(a, b)
}

func canonicalHost(host string) string {
	const loopback = "localhost"
	host = strings.TrimSuffix(strings.ToLower(host), ".")
	if ip, err := netip.ParseAddr(host); err == nil {
		if ip = ip.Unmap().WithZone(""); ip.IsLoopback() || ip.IsUnspecified() {
			return loopback
		}
		return ip.String()
	}
	switch {
	case strings.HasSuffix(host, ".localhost"), host == "localhost.localdomain",
		host == "ip6-localhost", host == "ip6-loopback":
		return loopback
	}
	return host
}

// Access is what a connection does with a write.
type Access string

// The access levels, from tightest to loosest.
const (
	ReadOnly Access = "read-only"
	Ask      Access = "ask"
	Write    Access = "write"
)

// LooserThan reports whether a allows more than other.
func (a Access) LooserThan(other Access) bool {
	return a != other && (a == Write || a == Ask && other != Write)
}

// Timeouts limit a call's time in the database. Zero means the default.
type Timeouts struct {
	ReadSeconds  int `json:"readTimeoutSeconds,omitzero"`
	WriteSeconds int `json:"writeTimeoutSeconds,omitzero"`
}

// ReadLimit is the time that a call of reads may take.
func (t Timeouts) ReadLimit() time.Duration {
	return time.Duration(cmp.Or(t.ReadSeconds, 60)) * time.Second
}

// WriteLimit is the time that a call with a write may take.
func (t Timeouts) WriteLimit() time.Duration {
	return time.Duration(cmp.Or(t.WriteSeconds, 120)) * time.Second
}

// TimeoutSeconds checks a limit that the user gave.
func TimeoutSeconds(limit time.Duration) (int, error) {
	if limit < time.Second || limit > 10*time.Minute || limit%time.Second != 0 {
		return 0, fault.New(fault.InvalidInput, "a timeout of %s is out of range. Give whole seconds from 1s to 10m.", limit)
	}
	return int(limit / time.Second), nil
}
