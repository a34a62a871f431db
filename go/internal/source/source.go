// Package source says what a connection is: where it leads, what it allows and
// what it is called.
package source

import (
	"cmp"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"dsh-dbhub-live/internal/phrase"
)

// Connection is one environment of one workspace.
type Connection struct {
	Handle    string `json:"handle"`
	Workspace string `json:"workspace"`
	Env       string `json:"env"`
	Access    Access `json:"access"`
	Target
	Timeouts
	// KeepWarm lets DSH keep the process, and so the connection and its tunnel, between calls.
	KeepWarm bool `json:"keepWarm,omitzero"`
	// ByModel means that the model set it up, and that the user has not chosen its access since.
	ByModel bool  `json:"byModel,omitzero"`
	Masks   Masks `json:"masks,omitzero"`
	// OwnMasks means that the user has loosened the masks of a connection that the model or discovery made.
	OwnMasks bool `json:"ownMasks,omitzero"`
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
	SearchPath string  `json:"searchPath,omitempty"`
	TLS        TLS     `json:"tls,omitzero"`
	SSH        SSH     `json:"ssh,omitzero"`
	Options    Options `json:"options,omitzero"`
}

// NeedsConsent reports whether reaching the target may log in as the user without a
// password, as a Unix socket does, and Windows when it opens a file on a share.
func (t Target) NeedsConsent() bool {
	return t.IsSocket() || slices.ContainsFunc([]string{t.Database, t.TLS.CAFile, t.TLS.CertFile, t.TLS.KeyFile}, isShare)
}

func isShare(path string) bool { return strings.HasPrefix(strings.ReplaceAll(path, `\`, "/"), "//") }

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
	place := t.Address()
	switch {
	case t.IsSocket():
		place = "(" + t.Host + "):" + strconv.Itoa(t.Port)
	case t.Instance != "" && t.Port == 0:
		place = t.Host + `\` + t.Instance
	}
	return string(t.Engine) + "://" + place + "/" + strings.TrimPrefix(t.Database, "/")
}

// Address is host:port, and empty for a file.
func (t Target) Address() string {
	if t.Host == "" {
		return ""
	}
	return net.JoinHostPort(t.Host, strconv.Itoa(t.Port))
}

// Destination identifies who receives the login. A stored login opens for no other.
func (t Target) Destination() string {
	destination := fmt.Sprintf("%s\x00%s\x00%d", t.Engine, t.Host, t.Port)
	if t.Instance != "" || t.SSH != (SSH{}) {
		hops := WithoutAccounts(t.SSH.ProxyJump)
		destination += fmt.Sprintf("\x00%s\x00%s\x00%d\x00%s", t.Instance, t.SSH.Host, t.SSH.Port, hops)
	}
	return destination
}

// Access is what a connection does with a write.
type Access string

// The access levels, from tightest to loosest.
const (
	ReadOnly Access = "read-only"
	Ask      Access = "ask"
	Write    Access = "write"
)

// Check refuses an unknown level. The empty one stands for a default.
func (a Access) Check() error {
	if a != "" && a != ReadOnly && a != Ask && a != Write {
		return invalid("access is unknown. Use read-only, ask or write.")
	}
	return nil
}

// LooserThan reports whether a allows more than other.
func (a Access) LooserThan(other Access) bool {
	return a != other && (a == Write || a == Ask && other != Write)
}

// AtMost returns the tighter of the two.
func (a Access) AtMost(other Access) Access {
	if a.LooserThan(other) {
		return other
	}
	return a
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

// ParseTimeouts reads limits such as 30s or 5m. A bare number is seconds, and an empty one stays zero.
func ParseTimeouts(read, write string) (Timeouts, error) {
	var seconds [2]int
	for i, text := range []string{read, write} {
		// A Chinese keyboard may give full-width digits.
		text = strings.ToLower(strings.Join(strings.Fields(norm.NFKC.String(text)), ""))
		if _, err := strconv.Atoi(text); err == nil {
			text += "s"
		}
		limit, err := time.ParseDuration(text)
		if text != "" && (err != nil || limit < time.Second || limit > 10*time.Minute || limit%time.Second != 0) {
			return Timeouts{}, invalid("a timeout must be from 1 second to 10 minutes, in whole seconds. " +
				"Write it as 30, 30s or 5m.")
		}
		seconds[i] = int(limit / time.Second)
	}
	return Timeouts{ReadSeconds: seconds[0], WriteSeconds: seconds[1]}, nil
}

// Heading names the connection at the top of a result.
func (c Connection) Heading() string { return c.Handle + " " + c.String() }

// Name is the connection in a sentence. It is worded as the handle, except on the page, which has the user's own name.
func (c Connection) Name() phrase.Phrase { return phrase.New("%[1]s", c.Handle, c.Env) }
