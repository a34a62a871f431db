package hub

import (
	"context"
	"fmt"
	"slices"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/store"
	"dsh-dbhub-live/internal/tunnel"
)

// draft is a connection that is not stored yet.
type draft struct {
	source.Target
	login source.Login
}

// route names the target and the way there, for the user.
func route(target source.Target) string {
	if target.SSH == (source.SSH{}) {
		return target.String()
	}
	return fmt.Sprintf("%s through SSH %s", target, tunnel.Describe(target.SSH))
}

// slot is an environment of the caller's workspace, as it was when the caller looked.
type slot struct {
	env string
	// held is the stored connection that saving would replace, if any.
	held *store.Entry
}

func (s *sources) slot(name string) (slot, error) {
	env, err := source.EnvName(name)
	switch existing := s.env(env); {
	case err != nil, existing == nil:
		return slot{env: env}, err
	case existing.Origin == Declared:
		return slot{}, sourceDeclared(env)
	default:
		return slot{env: env, held: existing.entry}, nil
	}
}

// userSlot is a slot that is free, or that the user said to replace.
func (s *sources) userSlot(name string, replace bool) (slot, error) {
	place, err := s.slot(name)
	if place.held != nil && !replace {
		err = fault.New(fault.SourceExists, "this workspace already has a connection named %q, to %s. Choose another name, or pass --replace.", place.env, place.held.Target)
	}
	return place, err
}

// sealed turns a draft into an entry, with the timeouts of the one that it replaces.
func (h *Hub) sealed(ctx context.Context, place slot, d draft, access source.Access) (store.Entry, error) {
	entry := store.Entry{Connection: source.Connection{Target: d.Target, Access: access}}
	if place.held != nil {
		entry.Timeouts, entry.KeepWarm = place.held.Timeouts, place.held.KeepWarm
	}
	err := h.store.Seal(ctx, &entry, store.Secrets{Login: d.login})
	return entry, err
}

// save puts an entry in a slot and deletes the entry moved, if any, unless another process has changed either.
// It audits what becomes of each. The caller has asked the user about any loosening.
func (h *Hub) save(
	ctx context.Context, caller Caller, place slot, entry store.Entry, moved *store.Entry,
) (source.Connection, error) {
	entry.Workspace, entry.Env, entry.Aliases = caller.Workspace, place.env, nil
	if entry.Options.ReadOnly {
		entry.Access = source.ReadOnly
	}
	var movedFrom *source.Connection
	if moved != nil {
		movedFrom = &moved.Connection
	}
	err := h.recordChange(caller, h.displaced(ctx, caller, place), &entry.Connection, func() error {
		return h.recordChange(caller, movedFrom, &entry.Connection, func() error {
			return h.store.Update(ctx, func(data *store.Data) error {
				if ctx.Err() != nil {
					return adding(errCancelled, "Nothing was saved.")
				}
				return place.put(data, caller, &entry, moved)
			})
		})
	})
	return entry.Connection, err
}

// displaced is the connection that has the slot's name now: the stored one, or one found in the project's files.
func (h *Hub) displaced(ctx context.Context, caller Caller, place slot) *source.Connection {
	if place.held != nil {
		return &place.held.Connection
	}
	if place.env == source.DefaultEnv {
		if known, err := h.sources(ctx, caller); err == nil && known.env(place.env) != nil {
			return &known.env(place.env).Connection
		}
	}
	return nil
}

// put gives the entry its handle and its place in the data.
func (s slot) put(data *store.Data, caller Caller, entry, moved *store.Entry) error {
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
	switch i := slices.IndexFunc(data.Connections, func(e store.Entry) bool { return isNeighbour(e) && e.Env == s.env }); {
	case i < 0 && s.held == nil:
		entry.Handle = freeHandle(data.Connections, caller.connection(s.env).Handle)
		data.Connections = append(data.Connections, *entry)
	case i >= 0 && s.held != nil && s.held.Equal(data.Connections[i]):
		entry.Handle, entry.Aliases = s.held.Handle, s.held.Aliases
		data.Connections[i] = *entry
	default:
		return sourceChanged(s.env)
	}
	return nil
}

func remove(data *store.Data, entry store.Entry) error {
	i := slices.IndexFunc(data.Connections, entry.Equal)
	if i < 0 {
		return sourceChanged(entry.Handle)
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
