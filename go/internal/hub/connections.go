package hub

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/store"
)

// These are the user's operations. The model reaches some of them through Configure.

// Placement says where and how a connection is stored.
type Placement struct {
	Env string
	// Access is empty for ask or, when replacing, for what the connection had.
	Access            source.Access
	Replace, SkipTest bool
}

// NewConnection is a connection as the user gives it.
type NewConnection struct {
	URL                               string
	PasswordEnv, PasswordRef, SSHUser string
	SSH                               source.SSHFields
}

// Add tests and stores a connection.
func (h *Hub) Add(ctx context.Context, caller Caller, given NewConnection, placement Placement) (source.Connection, error) {
	var d draft
	var err error
	if d.Target, d.login, err = source.Parse(given.URL, caller.Workspace); err == nil {
		d.Target, err = given.SSH.Before(d.Target)
	}
	if err != nil {
		return source.Connection{}, err
	}
	d.login.PasswordEnv, d.login.PasswordRef, d.login.SSHUser = given.PasswordEnv, given.PasswordRef, given.SSHUser
	if d.login.Password != "" && given.PasswordEnv+given.PasswordRef != "" {
		return source.Connection{}, fault.New(fault.InvalidInput, "the connection string has a password, and another place for it is named too. Give only one.")
	}
	return h.place(ctx, caller, d, placement, false)
}

// place tests and stores a draft. One that was found, and not given, starts no looser than its server's other connections.
func (h *Hub) place(ctx context.Context, caller Caller, d draft, placement Placement, found bool) (none source.Connection, _ error) {
	known, err := h.sources(ctx, caller)
	if err != nil {
		return none, err
	}
	place, err := known.userSlot(placement.Env, placement.Replace)
	if err != nil {
		return none, err
	}
	// A DSH credential cannot be had outside DSH.
	if !placement.SkipTest && d.login.PasswordRef == "" {
		if d, err = h.prove(ctx, caller, d); err != nil {
			return none, adding(err, "Nothing was saved.")
		}
	}
	access := source.Ask
	if place.held != nil {
		access = place.held.Access
	}
	if found {
		access = access.AtMost(known.ceiling(d.Target))
	}
	entry, err := h.sealed(ctx, place, d, cmp.Or(placement.Access, access))
	if err != nil {
		return none, err
	}
	return h.save(ctx, caller, place, entry, nil)
}

// storable returns a source as an entry that can be saved. A discovered one is stored from then on.
func (h *Hub) storable(ctx context.Context, src Source) (store.Entry, error) {
	switch src.Origin {
	case Stored:
		return *src.entry, nil
	case Declared:
		return store.Entry{}, sourceDeclared(src.Env)
	}
	ready, err := src.unlock(ctx)
	if err != nil {
		return store.Entry{}, err
	}
	return h.sealed(ctx, slot{}, draft{src.Target, ready.login}, src.Access)
}

// Copy stores a connection again, under a name in the caller's workspace.
func (h *Hub) Copy(ctx context.Context, caller Caller, name, env string, replace bool) (source.Connection, error) {
	return h.transfer(ctx, caller, name, env, replace, false)
}

// Rename moves a connection to a name in the caller's workspace, which gives it a new handle.
func (h *Hub) Rename(ctx context.Context, caller Caller, name, env string, replace bool) (source.Connection, error) {
	return h.transfer(ctx, caller, name, env, replace, true)
}

func (h *Hub) transfer(ctx context.Context, caller Caller, name, env string, replace, move bool) (none source.Connection, _ error) {
	known, src, err := h.lookup(ctx, caller, name)
	if err != nil {
		return none, err
	}
	var moved *store.Entry
	if move {
		if moved = src.entry; src.Workspace != caller.Workspace {
			return none, fault.New(fault.OtherWorkspace, "%s belongs to another workspace. Rename it from there, or copy it.", src.Handle)
		}
	}
	place, err := known.userSlot(env, replace)
	if place.held != nil && place.held == src.entry {
		return src.Connection, nil
	} else if err != nil {
		return none, err
	}
	entry, err := h.storable(ctx, src)
	if err != nil {
		return none, err
	}
	return h.save(ctx, caller, place, entry, moved)
}

// Remove deletes a connection and returns it.
func (h *Hub) Remove(ctx context.Context, caller Caller, name string) (source.Connection, error) {
	_, src, err := h.lookup(ctx, caller, name)
	switch {
	case err != nil:
	case src.Origin == Declared:
		err = sourceDeclared(src.Env)
	case src.Origin == Discovered:
		err = fault.New(fault.InvalidInput, "%s is not stored, but found in %q. Take it out of that file.", src.Handle, src.File)
	default:
		err = h.store.Update(ctx, func(data *store.Data) error { return remove(data, *src.entry) })
	}
	return src.Connection, err
}

// Settings are changes to a connection. A zero field stays as it is.
type Settings struct {
	Access source.Access
	source.Timeouts
}

// Set changes a connection's settings. Loosening its access needs the user's yes.
func (h *Hub) Set(ctx context.Context, caller Caller, name string, settings Settings) (none source.Connection, _ error) {
	_, src, err := h.lookup(ctx, caller, name)
	if err != nil {
		return none, err
	}
	entry, err := h.storable(ctx, src)
	if err == nil && settings.Access.LooserThan(src.Access) {
		text := fmt.Sprintf("Loosen %s from %s to %s?", heading(src.Connection), src.Access, settings.Access)
		err = caller.confirm(ctx, "loosen", text, "loosening "+src.Handle)
	}
	if err != nil {
		return none, err
	}
	entry.Access = cmp.Or(settings.Access, entry.Access)
	entry.ReadSeconds = cmp.Or(settings.ReadSeconds, entry.ReadSeconds)
	entry.WriteSeconds = cmp.Or(settings.WriteSeconds, entry.WriteSeconds)
	caller.Workspace = src.Workspace
	return h.save(ctx, caller, slot{env: src.Env, held: src.entry}, entry, nil)
}

// Test connects, or only opens the tunnel, and returns the connection and how long that took.
func (h *Hub) Test(ctx context.Context, caller Caller, name string, tunnelOnly bool) (source.Connection, time.Duration, error) {
	_, src, err := h.lookup(ctx, caller, name)
	if err != nil {
		return source.Connection{}, 0, err
	}
	ready, err := src.unlock(ctx)
	started := time.Now()
	var s *session
	switch {
	case err != nil:
	case !tunnelOnly:
		s, err = h.open(ctx, caller, ready)
	case src.SSH == source.SSH{}:
		err = fault.New(fault.InvalidInput, "%s has no tunnel. Test it whole.", src.Handle)
	default:
		ready.login.PasswordEnv, ready.login.PasswordRef = "", ""
		if s, err = h.approach(ctx, caller, src.Target, ready.login); err == nil {
			err = s.checkForwarding(ctx)
		}
	}
	defer s.close()
	return src.Connection, time.Since(started), err
}

// checkForwarding asks the bastion for the database's port. That nothing answers there is no fault of the tunnel.
func (s *session) checkForwarding(ctx context.Context) error {
	forwarded, err := s.tunnel.DialContext(ctx, "tcp", s.target.Address())
	if err == nil {
		return forwarded.Close()
	}
	if fault.Is(err, fault.SourceUnreachable) {
		return nil
	}
	return scrub(err, s.login)
}

// Preferences changes the plugin's settings and returns them. Turning the tools back on needs the user's yes.
func (h *Hub) Preferences(ctx context.Context, caller Caller, change func(*source.Preferences)) (source.Preferences, error) {
	data, _, err := h.load(ctx, caller)
	if err != nil {
		return source.Preferences{}, err
	}
	wanted := data.Preferences
	switch change(&wanted); {
	case wanted == data.Preferences:
		return wanted, nil
	case wanted.DefaultMaxRows < 0 || wanted.DefaultMaxRows > mostRows:
		err = fault.New(fault.InvalidInput, "the default row limit is out of range. Give 1 to %d, or 0 for %d.", mostRows, defaultRows)
	case data.Preferences.Disabled && !wanted.Disabled:
		err = caller.confirm(ctx, "enable", "Turn the database tools back on?", "turning the tools on")
	}
	if err != nil {
		return wanted, err
	}
	return wanted, h.store.Update(ctx, func(data *store.Data) error {
		change(&data.Preferences)
		return nil
	})
}
