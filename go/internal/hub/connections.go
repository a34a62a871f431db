package hub

import (
	"cmp"
	"context"
	"fmt"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/store"
)

// NewConnection is the user's request to store a connection.
type NewConnection struct {
	Env, URL string
	// Access is empty for ask or, when replacing, for what the connection had.
	Access            source.Access
	Replace, SkipTest bool
}

// Add tests and stores a connection for the user.
func (h *Hub) Add(ctx context.Context, caller Caller, request NewConnection) (source.Connection, error) {
	env, err := source.EnvName(request.Env)
	if err != nil {
		return source.Connection{}, err
	}
	target, login, err := source.Parse(request.URL, caller.Workspace)
	if err != nil {
		return source.Connection{}, err
	}
	login = withDefaultUser(target, login)
	if !request.SkipTest {
		if err := try(ctx, target, login); err != nil {
			return source.Connection{}, adding(err, "Nothing was saved; correct the connection string and try again.")
		}
	}
	return h.save(ctx, caller, env, target, login, func(old *store.Entry, _ []store.Entry) (source.Access, error) {
		switch {
		case old == nil:
			return cmp.Or(request.Access, source.Ask), nil
		case request.Replace:
			return cmp.Or(request.Access, old.Access), nil
		}
		return "", fault.New(fault.SourceExists, "this workspace already has a connection named %q, to %s. Choose another name, or pass --replace.", env, old.Target)
	})
}

// withDefaultUser follows libpq, on which URLs such as postgres://localhost/app rely.
func withDefaultUser(target source.Target, login source.Login) source.Login {
	if target.Engine == source.Postgres && login.User == "" {
		if current, err := user.Current(); err == nil {
			login.User = current.Username[strings.LastIndexByte(current.Username, '\\')+1:]
		}
	}
	return login
}

func try(ctx context.Context, target source.Target, login source.Login) error {
	s, err := connect(ctx, target, login)
	if err == nil {
		s.Close()
	}
	return err
}

// save stores an environment of the caller's workspace. Under the store's lock, decide
// is shown the connection that would be replaced, if any, and gives the access level.
func (h *Hub) save(ctx context.Context, caller Caller, env string, target source.Target, login source.Login,
	decide func(old *store.Entry, all []store.Entry) (source.Access, error),
) (source.Connection, error) {
	entry := store.Entry{Connection: source.Connection{Workspace: caller.Workspace, Env: env, Target: target}}
	var err error
	if entry.Sealed, err = h.store.Seal(ctx, target, login); err != nil {
		return source.Connection{}, err
	}
	err = h.store.Update(ctx, func(entries []store.Entry) (_ []store.Entry, err error) {
		old := findEnv(entries, caller, env)
		if entry.Access, err = decide(old, entries); err != nil {
			return nil, err
		}
		if old != nil {
			entry.Handle, entry.Timeouts = old.Handle, old.Timeouts
			*old = entry
			return entries, nil
		}
		entry.Handle = freeHandle(entries, caller, env)
		return append(entries, entry), nil
	})
	return entry.Connection, err
}

func findEnv(entries []store.Entry, caller Caller, env string) *store.Entry {
	if i := slices.IndexFunc(entries, func(e store.Entry) bool { return e.Workspace == caller.Workspace && e.Env == env }); i >= 0 {
		return &entries[i]
	}
	return nil
}

// freeHandle numbers a handle whose hash collides with another's.
func freeHandle(entries []store.Entry, caller Caller, env string) string {
	base := source.Handle(cmp.Or(caller.Title, filepath.Base(caller.Workspace)), caller.Workspace, env)
	handle := base
	for n := 2; slices.ContainsFunc(entries, func(e store.Entry) bool { return e.Handle == handle }); n++ {
		handle = fmt.Sprintf("%s-%d", base, n)
	}
	return handle
}

// Remove deletes a connection and returns it.
func (h *Hub) Remove(ctx context.Context, caller Caller, name string) (removed source.Connection, err error) {
	err = h.store.Update(ctx, func(entries []store.Entry) ([]store.Entry, error) {
		i, err := find(entries, caller, name)
		if err != nil {
			return nil, err
		}
		removed = entries[i].Connection
		return slices.Delete(entries, i, i+1), nil
	})
	return removed, err
}

// Settings are changes to a connection. A zero field stays as it is.
type Settings struct {
	Access source.Access
	source.Timeouts
}

// Set changes a connection's settings. Loosening its access needs the user's yes.
func (h *Hub) Set(ctx context.Context, caller Caller, name string, settings Settings) (changed source.Connection, err error) {
	seen, err := h.lookup(caller, name)
	if err != nil {
		return changed, err
	}
	if settings.Access.LooserThan(seen.Access) {
		text := fmt.Sprintf("Loosen %s from %s to %s?", heading(seen.Connection), seen.Access, settings.Access)
		if err := confirm(ctx, caller, Question{Text: text, Subject: text}, "loosening "+seen.Handle); err != nil {
			return changed, err
		}
	}
	err = h.store.Update(ctx, func(entries []store.Entry) ([]store.Entry, error) {
		i, err := find(entries, caller, seen.Handle)
		if err != nil {
			return nil, err
		}
		entry := &entries[i]
		if entry.Target != seen.Target || entry.Access != seen.Access {
			return nil, sourceChanged(seen.Handle)
		}
		entry.Access = cmp.Or(settings.Access, entry.Access)
		entry.ReadSeconds = cmp.Or(settings.ReadSeconds, entry.ReadSeconds)
		entry.WriteSeconds = cmp.Or(settings.WriteSeconds, entry.WriteSeconds)
		changed = entry.Connection
		return entries, nil
	})
	return changed, err
}

func sourceChanged(handle string) error {
	return fault.New(fault.SourceChanged, "%s changed in the meantime, so nothing was done. Try again.", handle)
}

// Test connects, and returns the connection and how long that took.
func (h *Hub) Test(ctx context.Context, caller Caller, name string) (source.Connection, time.Duration, error) {
	entry, err := h.lookup(caller, name)
	if err != nil {
		return source.Connection{}, 0, err
	}
	started := time.Now()
	s, err := h.open(ctx, entry)
	if err == nil {
		defer s.Close()
	}
	return entry.Connection, time.Since(started), err
}
