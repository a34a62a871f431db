package setup

import (
	"context"
	"fmt"
	"slices"

	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/journal"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/registry"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/store"
)

// draft is a connection that is not stored yet.
type draft struct {
	source.Target
	login source.Login
}

// slot is an environment of the caller's workspace, as it was when the caller looked.
type slot struct {
	env string
	// held is the stored connection that saving would replace, if any.
	held *store.Entry
	// occupant is the connection that has the name now, if any: the stored one, or one found in the project's files.
	occupant *source.Connection
}

func findSlot(known *registry.Snapshot, name string) (slot, error) {
	env, err := source.EnvName(name)
	switch existing := known.Env(env); {
	case err != nil, existing == nil:
		return slot{env: env}, err
	case existing.Origin == registry.Declared:
		return slot{}, registry.ErrDeclared(env)
	default:
		return slot{env, existing.Entry, &existing.Connection}, nil
	}
}

func (s slot) isHeldBy(src registry.Source) bool {
	return s.occupant != nil && s.occupant.Handle == src.Handle
}

// userSlot is a slot that is free, or that the user said to replace.
func userSlot(known *registry.Snapshot, name string, replace bool) (slot, error) {
	place, err := findSlot(known, name)
	if place.held != nil && !replace {
		err = fault.New(fault.SourceExists, "this workspace already has a connection named %q, to %s. "+
			"Choose another name, or pass --replace.", place.env, place.held.Target)
	}
	return place, err
}

// sealed turns a draft into an entry, with the timeouts of the one that it replaces.
func (m Manager) sealed(ctx context.Context, place slot, d draft, access source.Access) (store.Entry, error) {
	entry := store.Entry{Connection: source.Connection{Target: d.Target, Access: access}}
	if place.held != nil {
		entry.Timeouts, entry.KeepWarm = place.held.Timeouts, place.held.KeepWarm
	}
	err := m.Registry.Store.Seal(ctx, &entry, d.login)
	return entry, err
}

// save puts an entry in a slot, unless another process has changed either. If the entry is a connection that had
// another name, from is that connection, and gives up the name. Both changes are audited.
// The caller has asked the user about any loosening.
func (m Manager) save(
	ctx context.Context, caller door.Caller, place slot, entry store.Entry, from *registry.Source,
) (source.Connection, error) {
	entry.Workspace, entry.Env, entry.Aliases = caller.Workspace, place.env, nil
	if entry.Options.ReadOnly {
		entry.Access = source.ReadOnly
	}
	entry.WasDefault = place.held != nil && place.held.WasDefault
	var movedFrom *source.Connection
	var moved *store.Entry
	if from != nil && !place.isHeldBy(*from) {
		if movedFrom, moved = &from.Connection, from.Entry; moved != nil {
			movedFrom = &moved.Connection
		}
		entry.WasDefault = from.Env == source.DefaultEnv || moved != nil && moved.WasDefault
	}
	before := place.occupant
	if before == nil && movedFrom == nil && entry.Masks.LooserThan(source.Masks{}) {
		// A new connection that masks less than the default is a loosening too.
		before = new(caller.Connection(place.env))
		before.Target, before.Access = entry.Target, entry.Access
	}
	err := m.recordChange(caller, before, &entry.Connection, func() error {
		return m.recordChange(caller, movedFrom, &entry.Connection, func() error {
			return m.Registry.Store.Update(ctx, func(data *store.Data) error {
				if ctx.Err() != nil {
					return fault.Append(fault.ErrCancelled, "Nothing was saved.")
				}
				return place.put(data, caller, &entry, moved)
			})
		})
	})
	if err == nil && movedFrom != nil {
		note(caller, journal.Journal{Store: m.Registry.Store}.Rename(movedFrom.Handle, entry.Handle))
	}
	return entry.Connection, err
}

// note reports a failure that leaves the connection itself as it should be.
func note(caller door.Caller, err error) {
	if err != nil && caller.Note != nil {
		caller.Note(fault.From(err).Text)
	}
}

// put gives the entry its handle and its place in the data.
func (s slot) put(data *store.Data, caller door.Caller, entry, moved *store.Entry) error {
	isNeighbour := func(e store.Entry) bool { return e.Workspace == caller.Workspace }
	// Outside DSH the workspace's title shows only in its other handles.
	if i := slices.IndexFunc(data.Connections, isNeighbour); i >= 0 && caller.Title == "" {
		caller.Title = source.TitleIn(data.Connections[i].Handle, caller.Workspace)
	}
	if moved != nil {
		if err := remove(data, *moved); err != nil {
			return err
		}
	}
	i := slices.IndexFunc(data.Connections, func(e store.Entry) bool { return isNeighbour(e) && e.Env == s.env })
	switch {
	case i < 0 && s.held == nil:
		entry.Handle = freeHandle(data.Connections, caller.Connection(s.env).Handle)
		data.Connections = append(data.Connections, *entry)
	case i >= 0 && s.held != nil && s.held.Equal(data.Connections[i]):
		entry.Handle, entry.Aliases = s.held.Handle, s.held.Aliases
		data.Connections[i] = *entry
	default:
		return registry.ErrChanged(phrase.Plain(s.env))
	}
	return nil
}

func remove(data *store.Data, entry store.Entry) error {
	i := slices.IndexFunc(data.Connections, entry.Equal)
	if i < 0 {
		return registry.ErrChanged(entry.Name())
	}
	data.Connections = slices.Delete(data.Connections, i, i+1)
	return nil
}

// freeHandle numbers a handle whose hash collides with another's.
func freeHandle(entries []store.Entry, base string) string {
	handle := base
	for n := 2; slices.ContainsFunc(entries, func(e store.Entry) bool { return e.Handle == handle }); n++ {
		handle = fmt.Sprintf("%s-%d", base, n)
	}
	return handle
}
