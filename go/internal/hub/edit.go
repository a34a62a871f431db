package hub

import (
	"cmp"
	"context"
	"time"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/store"
)

// edit is a form, read against the connections as they are now.
type edit struct {
	draft
	known *sources
	// original is the connection being edited, if any.
	original *Source
	// lostLogin is why a login that the user left blank cannot be taken from the original.
	lostLogin error
}

// Save tests and stores a form in the caller's workspace. Loosening a connection needs the user's yes.
func (h *Hub) Save(ctx context.Context, caller Caller, form ConnectionForm) (none source.Connection, _ error) {
	e, err := h.readForm(ctx, caller, form)
	if err != nil {
		return none, err
	}
	timeouts, err := source.ParseTimeouts(form.ReadTimeout, form.WriteTimeout)
	if err = cmp.Or(err, form.Access.Check()); err != nil {
		return none, err
	}
	var moved *store.Entry
	if e.original != nil {
		moved = e.original.entry
	}
	place, err := e.known.userSlot(form.Env, form.Replace)
	if place.held != nil && place.held == moved {
		moved = nil // edited in place
	} else if err != nil {
		return none, err
	}
	access := e.access(form, place)
	if before := e.tightest(place); before != nil {
		if err := h.confirmLoosening(ctx, caller, *before, access); err != nil {
			return none, err
		}
	}
	if !form.SkipTest {
		if e.draft, err = h.proveEdit(ctx, caller, e); err != nil {
			return none, adding(err, "Nothing was saved.")
		}
	}

	entry, err := h.sealed(ctx, place, e.draft, access)
	if err != nil {
		return none, err
	}
	if form.Original != "" || timeouts != (source.Timeouts{}) || form.KeepWarm {
		entry.Timeouts, entry.KeepWarm = timeouts, form.KeepWarm
	}
	// An edit that leaves the access and the server as they were does not lift the ceiling of read-only neighbours.
	if o := e.original; o != nil && access == o.Access && e.Destination() == o.Destination() {
		entry.ByModel = o.isUnvetted()
	}
	return h.save(ctx, caller, place, entry, moved)
}

// access is what the connection will have once it is saved.
func (e edit) access(form ConnectionForm, place slot) source.Access {
	if e.Options.ReadOnly {
		return source.ReadOnly
	}
	access := source.Ask
	if place.held != nil {
		access = place.held.Access
	}
	if form.Candidate != 0 {
		access = access.AtMost(e.known.ceiling(e.Target))
	}
	return cmp.Or(form.Access, access)
}

// tightest is whichever allows less of the connection being edited and the one being replaced, or nil.
func (e edit) tightest(place slot) *source.Connection {
	switch {
	case place.held != nil && (e.original == nil || e.original.Access.LooserThan(place.held.Access)):
		return &place.held.Connection
	case e.original != nil:
		return &e.original.Connection
	}
	return nil
}

// TestForm connects as a form says, or only opens its tunnel. It stores nothing, and returns the options that
// the connection would have and the time that it took.
func (h *Hub) TestForm(
	ctx context.Context, caller Caller, form ConnectionForm, tunnelOnly bool,
) (source.Options, time.Duration, error) {
	e, err := h.readForm(ctx, caller, form)
	if err != nil {
		return source.Options{}, 0, err
	}
	started := time.Now()
	if tunnelOnly {
		err = h.testTunnel(ctx, caller, e.draft)
	} else {
		_, err = h.proveEdit(ctx, caller, e)
	}
	return e.Options, time.Since(started), err
}

func (h *Hub) proveEdit(ctx context.Context, caller Caller, e edit) (draft, error) {
	if e.lostLogin != nil {
		return e.draft, e.lostLogin
	}
	return h.prove(ctx, caller, e.draft)
}

func (h *Hub) readForm(ctx context.Context, caller Caller, form ConnectionForm) (e edit, err error) {
	if e.known, err = h.sources(ctx, caller); err != nil {
		return e, err
	}
	if e.draft, err = form.draft(ctx, caller); err != nil || form.Original == "" {
		return e, err
	}
	original, err := e.known.findRevision(form.Original, form.Revision)
	if err == nil && original.Origin == Declared {
		err = sourceDeclared(original.Env)
	}
	if err != nil {
		return e, err
	}
	e.original = &original
	if !form.DropOptions && original.Engine.Protocol() == e.Engine.Protocol() {
		e.Target = withOptionsOf(original.Target, e.Target)
	}
	// A login that does not open whole, as with a placeholder for its password, may still have its account.
	switch before, _ := original.unlock(ctx); {
	case original.Destination() == e.Destination():
		e.login = e.login.Or(before.login)
	case e.Engine != source.SQLite && e.login.User == "" && before.login.User != "":
		e.lostLogin = fault.New(fault.SecretMissing,
			"the server or the tunnel has changed, so the stored login is not sent. Type the account and the password.")
	}
	return e, nil
}
