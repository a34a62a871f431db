package hub

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
)

// isUnchanged reports whether the draft is the stored base, but perhaps for a new password.
func (c *configuring) isUnchanged(d draft) bool {
	return c.base != nil && c.base.Origin == Stored && !c.loginIsLost &&
		sameTarget(c.base.Target, d.Target) && !c.changesAccount(d)
}

func (c *configuring) changesAccount(d draft) bool {
	return d.login.User != c.baseLogin.User || d.login.SSHUser != c.baseLogin.SSHUser
}

// isInPlace reports whether the base is the very connection that saving would replace.
func (c *configuring) isInPlace() bool { return c.place.held != nil && c.base.entry == c.place.held }

// access is the tightest of ask, the request, the original, the connection replaced and those to the same server.
// Only a connection that stays the same, under its own name or a new one, keeps what the user gave it.
func (c *configuring) access(d draft) (access source.Access, byModel bool) {
	access, byModel = c.known.ceiling(d.Target), true
	if c.isUnchanged(d) && (c.isInPlace() || c.RenameFrom != "") {
		access, byModel = c.base.Access, c.base.ByModel
	}
	if c.base != nil {
		access = access.AtMost(c.base.Access)
	}
	if c.place.held != nil {
		access = access.AtMost(c.place.held.Access)
	}
	if c.ReadOnly != nil || d.Options.ReadOnly {
		access = source.ReadOnly
	}
	return access, byModel
}

// consent gets the user's yes, before anything is dialled, to what the model may not do alone.
func (c *configuring) consent(ctx context.Context, d draft) error {
	effects, err := c.effects(d)
	if err != nil || len(effects) == 0 {
		return err
	}
	access, _ := c.access(d)
	text := fmt.Sprintf("Save %q in this workspace as %s, with access %s? %s", c.place.env, route(d.Target), access, strings.Join(effects, " "))
	if text == c.agreed {
		return nil
	}
	err = c.caller.confirm(ctx, "save", text, "saving "+d.String())
	if err == nil {
		c.agreed = text
	}
	return err
}

// effects are the reasons to ask. None names an account, since DSH logs the question.
func (c *configuring) effects(d draft) (effects []string, _ error) {
	add := func(applies bool, effect string) {
		if applies {
			effects = append(effects, effect)
		}
	}
	isChanged := !c.isUnchanged(d)
	if held := c.place.held; held != nil {
		add(isChanged || !c.isInPlace(), "It replaces "+route(held.Target)+".")
	} else {
		former, err := c.hub.formerUse(c.known, c.place.env, d.Target)
		if err != nil {
			return nil, err
		}
		add(former != "", former)
	}
	if base := c.base; base != nil && base.Origin == Stored || base != nil && base.Workspace != c.caller.Workspace {
		isForeign := base.Workspace != c.caller.Workspace
		add(isForeign, fmt.Sprintf("It is a copy of %s, with its login, from the workspace %s.", base.Handle, display.Visible(base.Workspace)))
		add(!isForeign && isChanged && c.CopyFrom != "", "It is a changed copy of "+heading(base.Connection)+".")
		add(c.loginIsLost, "The stored login, which cannot be opened now, is dropped.")
		add(!c.loginIsLost && c.changesAccount(d), "It logs in with another account.")
		add(d.TLS != base.TLS, fmt.Sprintf("Its TLS settings change, to the mode %s.", cmp.Or(d.TLS.Mode, "prefer")))
		// Scripts that use the new name would write there unasked.
		add(c.RenameFrom != "" && base.Access == source.Write && !c.isInPlace(), fmt.Sprintf("It was called %q.", base.Env))
	}
	if isChanged {
		foreign := c.known.foreignFile(d.Target)
		add(foreign != "", foreign)
	}
	add(isChanged && d.NeedsConsent(), logsInAsUser)
	add(isChanged && d.SSH != source.SSH{}, "It logs in over SSH, with "+cmp.Or(d.SSH.KeyPath, "your keys or a password")+".")
	return effects, nil
}

// consentToDiscovered asks what Configure would ask, since the model can write the project's files too.
func (h *Hub) consentToDiscovered(ctx context.Context, known *sources, src Source) error {
	former, err := h.formerUse(known, src.Env, src.Target)
	effects := strings.TrimSpace(former + " " + known.foreignFile(src.Target))
	if err != nil || effects == "" {
		return err
	}
	text := fmt.Sprintf("Connect to %s, which %q names? %s", src.Target, src.File, effects)
	err = known.caller.confirm(ctx, "discovered", text, "using "+src.String())
	if fault.Is(err, fault.ApprovalUnavailable) {
		return adding(err, effects+" The user can store it with: dbhub-live set default --access ask")
	}
	return err
}

// formerUse says where else a name that no stored connection has leads, or led until the model renamed its connection.
// Whoever relies on the name would be sent to the target unawares.
func (h *Hub) formerUse(known *sources, env string, target source.Target) (string, error) {
	if other, err := known.find(env); err == nil && other.Env != env && !sameTarget(other.Target, target) {
		return fmt.Sprintf("Until now the name %q stood for %s.", env, heading(other.Connection)), nil
	}
	vacancies, err := h.store.Vacancies()
	for _, vacancy := range vacancies {
		if vacancy.Is(known.caller.Workspace, env) && !sameTarget(vacancy.Target, target) {
			return fmt.Sprintf("The name %q stood for %s until that was renamed.", env, route(vacancy.Target)), nil
		}
	}
	return "", err
}
