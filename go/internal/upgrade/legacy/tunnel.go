package legacy

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
)

type storedTunnel struct {
	Host, User, Auth, ProxyJump        string
	Port                               json.Number
	KeyPath, Passphrase, PassphraseRef string
	Password, PasswordRef              string
}

// readTunnel fails on an invalid block, which earlier versions skipped: without its tunnel, the row would lead elsewhere.
func (r *Row) readTunnel(data json.RawMessage) (err error) {
	if data == nil || string(data) == "null" {
		return nil
	}
	var stored storedTunnel
	if json.Unmarshal(data, &stored) != nil {
		return invalidTunnel("it is not an object of texts and a port.")
	}
	// JavaScript reads 22.0 as 22.
	port, _ := cmp.Or(stored.Port, "22").Float64()
	route := source.SSHFields{Host: stored.Host, Port: fmt.Sprint(port), Auth: stored.Auth, ProxyJump: stored.ProxyJump}
	switch r.Login.SSHUser = strings.TrimSpace(stored.User); {
	case r.Login.SSHUser == "":
		return invalidTunnel("it names no user.")
	case stored.Auth == "key":
		route.KeyPath = cmp.Or(strings.TrimSpace(stored.KeyPath), "~/.ssh/id_ed25519")
		r.Login.SSHPassphrase, r.Refs.SSHPassphrase = stored.Passphrase, stored.PassphraseRef
	case stored.Auth == "password" && stored.Password+stored.PasswordRef != "":
		r.Login.SSHPassword, r.Refs.SSHPassword = stored.Password, stored.PasswordRef
	default:
		return invalidTunnel("it has neither a key nor a password to log in with.")
	}
	if r.Connection.Target, err = route.Before(r.Connection.Target); err != nil {
		return invalidTunnel(fault.From(err).Text.String())
	}
	return nil
}

func invalidTunnel(cause string) error {
	return unreadable("its ssh block is invalid: " + cause)
}
