package hub

import (
	"cmp"
	"context"
	"time"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/store"
)

// These are the user's operations. The model reaches some of them through Configure.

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
	if err == nil && place.held != nil {
		err = h.confirmLoosening(ctx, caller, place.held.Connection, entry.Access)
	}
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
		err = h.recordChange(caller, &src.Connection, nil, func() error {
			return h.store.Update(ctx, func(data *store.Data) error { return remove(data, *src.entry) })
		})
	}
	return src.Connection, err
}

// Change alters some settings of a connection. A zero field stays as it is.
type Change struct {
	Access source.Access
	source.Timeouts
	KeepWarm *bool
}

// Set changes a connection's settings. Loosening its access needs the user's yes.
func (h *Hub) Set(ctx context.Context, caller Caller, name string, change Change) (saved source.Connection, _ error) {
	known, src, err := h.lookup(ctx, caller, name)
	if err != nil {
		return saved, err
	}
	entry, err := h.storable(ctx, src)
	if err = cmp.Or(err, change.Access.Check()); err != nil {
		return saved, err
	}
	before := src.Connection
	if change.Access != "" {
		// The user's choice lifts the ceiling, and overrules a connection string that asks for read-only.
		if src.isUnvetted() && known.checkCeiling(ctx, src) != nil {
			before.Access = source.ReadOnly
		}
		entry.Options.ReadOnly = false
	}
	if err := h.confirmLoosening(ctx, caller, before, change.Access); err != nil {
		return saved, err
	}
	entry.Access, entry.ByModel = cmp.Or(change.Access, entry.Access), change.Access == "" && src.isUnvetted()
	entry.ReadSeconds = cmp.Or(change.ReadSeconds, entry.ReadSeconds)
	entry.WriteSeconds = cmp.Or(change.WriteSeconds, entry.WriteSeconds)
	entry.KeepWarm = *cmp.Or(change.KeepWarm, &entry.KeepWarm)
	caller.Workspace = src.Workspace
	save := func() (err error) {
		saved, err = h.save(ctx, caller, slot{env: src.Env, held: src.entry}, entry, nil)
		return err
	}
	// Saving audits a change of access, but cannot see that the ceiling is lifted.
	if src.Access != entry.Access {
		err = save()
	} else {
		err = h.recordChange(caller, &before, &entry.Connection, save)
	}
	return saved, err
}

// Test connects, or only opens the tunnel, and returns the connection and how long that took.
func (h *Hub) Test(ctx context.Context, caller Caller, name string, tunnelOnly bool) (source.Connection, time.Duration, error) {
	_, src, err := h.lookup(ctx, caller, name)
	if err != nil {
		return source.Connection{}, 0, err
	}
	ready, err := src.unlock(ctx)
	started := time.Now()
	switch {
	case err != nil:
	case tunnelOnly:
		err = h.testTunnel(ctx, caller, draft{src.Target, ready.login})
	default:
		var s *session
		s, err = h.open(ctx, caller, ready)
		defer s.close()
	}
	return src.Connection, time.Since(started), err
}

// testTunnel logs in and asks the bastion for the database's port. That nothing answers there is no fault of the tunnel.
func (h *Hub) testTunnel(ctx context.Context, caller Caller, d draft) error {
	if d.SSH == (source.SSH{}) {
		return fault.New(fault.InvalidInput, "the connection has no tunnel. Test it whole.")
	}
	d.login.PasswordEnv, d.login.PasswordRef = "", ""
	s, err := h.approach(ctx, caller, d.Target, d.login)
	if err != nil {
		return err
	}
	defer s.close()
	forwarded, err := s.tunnel.DialContext(ctx, "tcp", s.target.Address())
	if err == nil {
		return forwarded.Close()
	}
	if fault.Is(err, fault.SourceUnreachable) {
		return nil
	}
	return scrub(err, s.login)
}
