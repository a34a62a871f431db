// Package setup adds, changes, tests and removes connections, and changes the settings.
package setup

import (
	"cmp"
	"context"
	"time"

	"dsh-dbhub-live/internal/audit"
	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/journal"
	"dsh-dbhub-live/internal/registry"
	"dsh-dbhub-live/internal/session"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/store"
	"dsh-dbhub-live/internal/upgrade"
)

// Manager holds the user's operations. The model reaches some of them through Configure.
type Manager struct {
	Registry *registry.Registry
	Sessions *session.Pool
	Log      audit.Log
	Importer *upgrade.Importer
	// ForgetHistory, if set, deletes the SQL that the console has kept for a connection that has been removed.
	ForgetHistory func(context.Context, source.Connection) error
}

// storable returns a source as an entry that can be saved. A discovered one is stored from then on.
func (m Manager) storable(ctx context.Context, src registry.Source) (store.Entry, error) {
	switch src.Origin {
	case registry.Stored:
		entry := *src.Entry
		entry.Masks = src.Masks // which may be its neighbours' too
		return entry, nil
	case registry.Declared:
		return store.Entry{}, registry.ErrDeclared(src.Env)
	}
	ready, err := src.Unlock(ctx)
	if err != nil {
		return store.Entry{}, err
	}
	entry, err := m.sealed(ctx, slot{}, draft{src.Target, ready.Login}, src.Access)
	entry.Masks = src.Masks
	return entry, err
}

// Copy stores a connection again, under a name in the caller's workspace.
func (m Manager) Copy(
	ctx context.Context, caller door.Caller, name, env string, replace bool,
) (source.Connection, error) {
	return m.transfer(ctx, caller, name, env, replace, false)
}

// Rename moves a connection to a name in the caller's workspace, which gives it a new handle.
func (m Manager) Rename(
	ctx context.Context, caller door.Caller, name, env string, replace bool,
) (source.Connection, error) {
	return m.transfer(ctx, caller, name, env, replace, true)
}

func (m Manager) transfer(
	ctx context.Context, caller door.Caller, name, env string, replace, move bool,
) (none source.Connection, _ error) {
	// Lookup would leave out a discovered connection, which may have the new name.
	known, err := m.Registry.Snapshot(ctx, caller)
	if err != nil {
		return none, err
	}
	src, err := known.Find(name)
	if err != nil {
		return none, err
	}
	var from *registry.Source
	if move {
		if from = &src; src.Workspace != caller.Workspace {
			return none, fault.New(fault.OtherWorkspace,
				"%s belongs to another workspace. Rename it from there, or copy it.", src.Name())
		}
	}
	place, err := userSlot(known, env, replace)
	switch {
	case place.isHeldBy(src) && move:
		return src.Connection, nil
	case place.isHeldBy(src):
		return none, fault.New(fault.InvalidInput, "%q is the connection's own name. Give the copy another.", place.env)
	case err != nil:
		return none, err
	}
	entry, err := m.storable(ctx, src)
	if err == nil && place.occupant != nil {
		err = m.confirmLoosening(ctx, caller, *place.occupant, entry.Access, entry.Masks)
	}
	if err != nil {
		return none, err
	}
	return m.save(ctx, caller, place, entry, from)
}

// Remove deletes a connection and returns it.
func (m Manager) Remove(ctx context.Context, caller door.Caller, name string) (source.Connection, error) {
	_, src, err := m.Registry.Lookup(ctx, caller, name)
	switch {
	case err != nil:
	case src.Origin == registry.Declared:
		err = registry.ErrDeclared(src.Env)
	case src.Origin == registry.Discovered:
		err = fault.New(fault.InvalidInput,
			"%s is not stored, but found in %q. Take it out of that file.", src.Name(), src.File)
	default:
		err = m.recordChange(caller, &src.Connection, nil, func() error {
			return m.Registry.Store.Update(ctx, func(data *store.Data) error { return remove(data, *src.Entry) })
		})
	}
	if err == nil {
		note(caller, journal.Journal{Store: m.Registry.Store}.Remove(src.Handle))
	}
	if err == nil && m.ForgetHistory != nil {
		note(caller, m.ForgetHistory(ctx, src.Connection))
	}
	return src.Connection, err
}

// Change alters some settings of a connection. A zero field stays as it is.
type Change struct {
	Access source.Access
	source.Timeouts
	KeepWarm *bool
	Masks    source.MaskChange
}

// Set changes a connection's settings. Loosening its access or its masks needs the user's yes.
func (m Manager) Set(
	ctx context.Context, caller door.Caller, name string, change Change,
) (saved source.Connection, _ error) {
	known, src, err := m.Registry.Lookup(ctx, caller, name)
	if err != nil {
		return saved, err
	}
	entry, err := m.storable(ctx, src)
	if err = cmp.Or(err, change.Access.Check()); err != nil {
		return saved, err
	}
	before := src.Connection
	if change.Access != "" {
		// Once the user has chosen, neither a read-only connection to the same server nor a connection string that
		// asks for read-only holds this one back. That is a loosening too, so it is asked about.
		if src.IsUnvetted() && !known.CheckCeiling(ctx, src).IsZero() {
			before.Access = source.ReadOnly
		}
		entry.Options.ReadOnly = false
	}
	if change.Access != "" || !change.Masks.IsZero() {
		before.Masks = known.MasksInUse(ctx, src)
	}
	if entry.Masks, err = change.Masks.Apply(before.Masks); err != nil {
		return saved, err
	}
	if err := m.confirmLoosening(ctx, caller, before, change.Access, entry.Masks); err != nil {
		return saved, err
	}
	entry.Access, entry.ByModel = cmp.Or(change.Access, entry.Access), change.Access == "" && src.IsUnvetted()
	entry.OwnMasks = entry.ByModel && (entry.OwnMasks || entry.Masks.LooserThan(before.Masks))
	entry.ReadSeconds = cmp.Or(change.ReadSeconds, entry.ReadSeconds)
	entry.WriteSeconds = cmp.Or(change.WriteSeconds, entry.WriteSeconds)
	entry.KeepWarm = *cmp.Or(change.KeepWarm, &entry.KeepWarm)
	caller.Workspace = src.Workspace
	// The audit log tells of a ceiling that is lifted only where the access itself stays.
	if src.Access != entry.Access {
		before.Access = src.Access
	}
	if saved, err = m.save(ctx, caller, slot{src.Env, src.Entry, &before}, entry, nil); err == nil {
		m.checkNamedColumns(ctx, caller, saved.Handle, change.Masks)
	}
	return saved, err
}

// Test connects, or only opens the tunnel, and returns the connection and how long that took.
func (m Manager) Test(
	ctx context.Context, caller door.Caller, name string, tunnelOnly bool,
) (source.Connection, time.Duration, error) {
	_, src, err := m.Registry.Lookup(ctx, caller, name)
	if err != nil {
		return source.Connection{}, 0, err
	}
	ready, err := src.Unlock(ctx)
	started := time.Now()
	if err == nil && tunnelOnly {
		_, err = m.testTunnel(ctx, caller, draft{src.Target, ready.Login})
	}
	if err != nil || tunnelOnly {
		return src.Connection, time.Since(started), err
	}
	s, err := m.Sessions.Open(ctx, caller, ready)
	defer s.End()
	if err == nil {
		err = s.CheckOptions(ctx)
	}
	elapsed := time.Since(started)
	if err == nil {
		named := append(src.Masks.Masked.List(), src.Masks.Shown.List()...)
		noteUnchecked(caller, noteMissingColumns(ctx, caller, s, named))
	}
	return src.Connection, elapsed, err
}

// testTunnel returns the draft with the SSH login that worked.
func (m Manager) testTunnel(ctx context.Context, caller door.Caller, d draft) (draft, error) {
	if d.SSH == (source.SSH{}) {
		return d, fault.New(fault.InvalidInput, "the connection has no tunnel. Test it whole.")
	}
	d.login.PasswordEnv, d.login.PasswordRef = "", ""
	s, err := m.Sessions.Prepare(ctx, caller, d.Target, d.login)
	if err != nil {
		return d, err
	}
	defer s.End()
	d.login.SSHPassword, d.login.SSHPassphrase = s.Login.SSHPassword, s.Login.SSHPassphrase
	return d, s.TestTunnel(ctx)
}
