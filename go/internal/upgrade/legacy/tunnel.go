package legacy

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"dsh-dbhub-live/internal/source"
)

type storedTunnel struct {
	Host, User, Auth, ProxyJump        string
	Port                               json.Number
	KeyPath, Passphrase, PassphraseRef string
	Password, PasswordRef              string
}

// readTunnel fails on an invalid block, which earlier versions skipped.
// Without its tunnel, the row would lead elsewhere.
func (r *Row) readTunnel(data json.RawMessage) (err error) {
	if data == nil || string(data) == "null" {
		return nil
	}
	var stored storedTunnel
	if json.Unmarshal(data, &stored) != nil {
		return unreadable("its ssh block is invalid: it is not an object of texts and a port.")
	}
	// JavaScript reads 22.0 as 22.
	port, _ := cmp.Or(stored.Port, "22").Float64()
	route := source.Fields{
		SSHHost: stored.Host, SSHPort: fmt.Sprint(port), SSHAuth: stored.Auth, SSHProxyJump: stored.ProxyJump,
	}
	switch r.Login.SSHUser = strings.TrimSpace(stored.User); {
	case r.Login.SSHUser == "":
		return unreadable("its ssh block is invalid: it names no user.")
	case stored.Auth == "key":
		route.SSHKeyPath = cmp.Or(strings.TrimSpace(stored.KeyPath), "~/.ssh/id_ed25519")
		r.Login.SSHPassphrase, r.Refs.SSHPassphrase = stored.Passphrase, stored.PassphraseRef
	case stored.Auth == "password" && stored.Password+stored.PasswordRef != "":
		r.Login.SSHPassword, r.Refs.SSHPassword = stored.Password, stored.PasswordRef
	default:
		return unreadable("its ssh block is invalid: it has neither a key nor a password to log in with.")
	}
	if r.Connection.Target, err = route.WithTunnel(r.Connection.Target); err != nil {
		return unreadable("its ssh block is invalid: %s", cause(err))
	}
	return nil
}
