package hub

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/store"
	"dsh-dbhub-live/internal/tunnel"
)

// maxAttempts bounds how often the user is asked again.
const maxAttempts = 5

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

// prove connects, asks the user for whatever the login lacks, and returns the draft with the login that worked.
func (h *Hub) prove(ctx context.Context, caller Caller, d draft) (draft, error) {
	s, err := h.approach(ctx, caller, d.Target, d.login)
	if err != nil {
		return d, err
	}
	defer s.close()
	d.login.SSHPassword, d.login.SSHPassphrase = s.login.SSHPassword, s.login.SSHPassphrase

	for attempt := 0; ; attempt++ {
		refusal := s.logIn(ctx)
		if !fault.Is(refusal, fault.AuthFailed) || attempt == maxAttempts || d.login.PasswordEnv+d.login.PasswordRef != "" {
			return d, refusal
		}
		question := Question{Kind: Secret, Topic: "password", Text: "Log in to " + route(d.Target) + ".", Destination: route(d.Target)}
		// After a refusal, the account may be what is wrong.
		if d.login.User == "" || d.login.Password != "" {
			question.Fields = []Field{{Name: "user", Label: "Account"}}
		}
		question.Fields = append(question.Fields, Field{Name: "password", Label: "Password", Secret: true})
		if d.login.Password != "" {
			question.Problem = refusal.Error()
		}
		answer, err := caller.ask(ctx, question, "the login")
		if fault.Is(err, fault.ApprovalUnavailable) {
			return d, refusal
		} else if err != nil {
			return d, err
		}
		d.login.User, d.login.Password = cmp.Or(answer["user"], d.login.User), answer["password"]
		s.login.User, s.login.Password = cmp.Or(d.login.User, s.login.User), d.login.Password
	}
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
func (h *Hub) save(ctx context.Context, caller Caller, place slot, entry store.Entry, moved *store.Entry) (source.Connection, error) {
	entry.Workspace, entry.Env, entry.Aliases = caller.Workspace, place.env, nil
	if entry.Options.ReadOnly {
		entry.Access = source.ReadOnly
	}
	err := h.store.Update(ctx, func(data *store.Data) error {
		// Outside DSH the workspace's title shows only in its other handles.
		if i := slices.IndexFunc(data.Connections, func(e store.Entry) bool { return e.Workspace == caller.Workspace }); i >= 0 && caller.Title == "" {
			caller.Title = source.TitleIn(data.Connections[i].Handle, caller.Workspace)
		}
		if moved != nil {
			if err := remove(data, *moved); err != nil {
				return err
			}
		}
		i := slices.IndexFunc(data.Connections, func(e store.Entry) bool { return e.Workspace == entry.Workspace && e.Env == entry.Env })
		switch {
		case i < 0 && place.held == nil:
			entry.Handle = freeHandle(data.Connections, caller.connection(place.env).Handle)
			data.Connections = append(data.Connections, entry)
		case i >= 0 && place.held != nil && place.held.Equal(data.Connections[i]):
			entry.Handle, entry.Aliases = place.held.Handle, place.held.Aliases
			data.Connections[i] = entry
		default:
			return sourceChanged(place.env)
		}
		return nil
	})
	return entry.Connection, err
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
