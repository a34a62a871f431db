package setup

import (
	"cmp"
	"context"
	"time"

	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/registry"
	"dsh-dbhub-live/internal/source"
)

// edit is a form, read against the connections as they are now.
type edit struct {
	draft
	known *registry.Snapshot
	// original is the connection being edited, if any.
	original *registry.Source
	// lostLogin is why a login that the user left blank cannot be taken from the original.
	lostLogin error
}

// Save tests and stores a form in the caller's workspace. Loosening a connection needs the user's yes.
func (m Manager) Save(ctx context.Context, caller door.Caller, form ConnectionForm) (none source.Connection, _ error) {
	e, err := m.readForm(ctx, caller, form)
	if err != nil {
		return none, err
	}
	timeouts, err := source.ParseTimeouts(form.ReadTimeout, form.WriteTimeout)
	if err = cmp.Or(err, form.Access.Check()); err != nil {
		return none, err
	}
	place, err := userSlot(e.known, form.Env, form.Replace)
	if isInPlace := e.original != nil && place.isHeldBy(*e.original); err != nil && !isInPlace {
		return none, err
	}
	access := e.access(form, place)
	masks, err := e.masks(form, place)
	before := e.tightest(place)
	if before == nil && form.mayBeTheModels() {
		before = new(caller.Connection(place.env))
		before.Target, before.Access, before.Masks = e.Target, access, e.known.MaskFloor(e.Target)
	}
	ownsMasks := e.original != nil && masks.LooserThan(e.original.Masks)
	if ownsMasks {
		// From now on it no longer follows its neighbours, so the question names what they mask too.
		before = new(*before)
		before.Masks = before.Masks.AtLeast(e.known.MasksInUse(ctx, *e.original))
	}
	if before != nil && err == nil {
		err = m.confirmLoosening(ctx, caller, *before, access, masks)
	}
	if err != nil {
		return none, err
	}
	if !form.SkipTest {
		if e.draft, err = m.testEdit(ctx, caller, e, form, false); err != nil {
			return none, fault.Append(err, "Nothing was saved.")
		}
	}

	entry, err := m.sealed(ctx, place, e.draft, access)
	if err != nil {
		return none, err
	}
	entry.Masks = masks
	if form.Original != "" || timeouts != (source.Timeouts{}) || form.KeepWarm {
		entry.Timeouts, entry.KeepWarm = timeouts, form.KeepWarm
	}
	// An edit that leaves the access and the server as they were does not lift the ceiling of read-only neighbours.
	if o := e.original; o != nil && access == o.Access && e.Destination() == o.Destination() {
		entry.ByModel, entry.OwnMasks = o.IsUnvetted(), o.IsUnvetted() && (o.OwnMasks || ownsMasks)
	}
	saved, err := m.save(ctx, caller, place, entry, e.original)
	if err == nil && !form.SkipTest {
		m.checkNamedColumns(ctx, caller, saved.Handle, form.Masks)
	}
	return saved, err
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
		access = access.AtMost(e.known.Ceiling(e.Target))
	}
	return cmp.Or(form.Access, access)
}

// tightest is whichever allows less of the connection being edited and the one being replaced, or nil.
// It has the masks of both.
func (e edit) tightest(place slot) *source.Connection {
	switch {
	case e.original == nil:
		return place.occupant
	case place.occupant == nil:
		return &e.original.Connection
	}
	tightest := e.original.Connection
	if tightest.Access.LooserThan(place.occupant.Access) {
		tightest = *place.occupant
	}
	tightest.Masks = e.original.Masks.AtLeast(place.occupant.Masks)
	return &tightest
}

// TestForm connects as a form says, or only opens its tunnel. It stores nothing, and returns the options that
// the connection would have and the time that it took.
func (m Manager) TestForm(
	ctx context.Context, caller door.Caller, form ConnectionForm, tunnelOnly bool,
) (source.Options, time.Duration, error) {
	e, err := m.readForm(ctx, caller, form)
	if err != nil {
		return source.Options{}, 0, err
	}
	started := time.Now()
	_, err = m.testEdit(ctx, caller, e, form, tunnelOnly)
	return e.Options, time.Since(started), err
}

func (m Manager) testEdit(
	ctx context.Context, caller door.Caller, e edit, form ConnectionForm, tunnelOnly bool,
) (draft, error) {
	test := m.testLogin
	if tunnelOnly {
		test = m.testTunnel
	} else if e.lostLogin != nil {
		return e.draft, e.lostLogin
	}
	tested, err := test(ctx, caller, e.draft)
	m.remember(ctx, form, e.draft, tested.login)
	return tested, err
}

func (m Manager) readForm(ctx context.Context, caller door.Caller, form ConnectionForm) (e edit, err error) {
	if e.known, err = m.Registry.Snapshot(ctx, caller); err != nil {
		return e, err
	}
	if e.draft, err = form.draft(ctx, caller); err == nil && form.Original != "" {
		err = e.takeFromOriginal(ctx, caller, form)
	}
	if err == nil && e.login.Password != "" && e.login.PasswordEnv+e.login.PasswordRef != "" {
		err = fault.New(fault.InvalidInput, "a password is given, and another place for it is named too. Give only one.")
	}
	e.login = m.withRemembered(form, e.draft)
	return e, err
}

// takeFromOriginal fills in what the form leaves open from the connection being edited.
func (e *edit) takeFromOriginal(ctx context.Context, caller door.Caller, form ConnectionForm) error {
	original, err := findRevision(e.known, form.Original, form.Revision)
	if err == nil && original.Origin == registry.Declared {
		err = registry.ErrDeclared(original.Env)
	}
	if err != nil {
		return err
	}
	e.original = &original
	if !form.DropOptions && original.Engine.Protocol() == e.Engine.Protocol() {
		e.Target = withOptionsOf(original.Target, e.Target)
	}
	// A login that does not open whole, as with a placeholder for its password, may still have its account.
	before, _ := original.Unlock(ctx)
	shown := placeOfPassword(ctx, caller.Host, before.Login)
	keepsPlace := shown != passwordPlace{} && shown == passwordPlace{e.login.PasswordEnv, e.login.PasswordRef}
	if shown != (passwordPlace{}) {
		before.Login.PasswordEnv, before.Login.PasswordRef = "", "" // the form has them, and the user may clear them
	}
	switch {
	case original.Destination() == e.Destination():
		e.login = e.login.Or(before.Login)
	case !e.Engine.IsFile() && e.login.User == "" && (before.Login.User != "" || keepsPlace):
		e.lostLogin = fault.New(fault.SecretMissing,
			"the server or the tunnel has changed, so the stored login is not sent. Type the account and the password.")
	}
	// A new password takes the place of a variable that was only left in the form.
	if keepsPlace && (e.login.Password != "" || e.lostLogin != nil || e.Engine.IsFile()) {
		e.login.PasswordEnv, e.login.PasswordRef = "", ""
	}
	return nil
}
