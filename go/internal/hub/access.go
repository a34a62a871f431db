package hub

import (
	"context"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
)

const noOtherRoute = "Nothing was changed. Tell the user, and try no other route."

// authorize applies the access rule to a write.
func (c *call) authorize(ctx context.Context, notARead string) error {
	c.record.Decision = decisionRefused
	switch access := c.source.Access; {
	case access != source.Ask && access != source.Write:
		return fault.New(fault.ReadOnlyViolation, "%s is read-only, and %s. %s", c.source.Handle, notARead, noOtherRoute)
	case c.caller.Mode == ModeReadOnly:
		return fault.New(fault.ReadOnlyViolation, "this DSH session is in read-only mode, and %s. %s", notARead, noOtherRoute)
	case c.known.leadsToReadOnly(ctx, c.source.Source):
		return fault.New(fault.ReadOnlyViolation, "%s leads to the same place as a read-only connection, and %s. %s", c.source.Handle, notARead, noOtherRoute)
	case access == source.Write, c.caller.Mode == ModeFullAccess:
		c.record.Decision = decisionAllowed
		return nil
	}

	question := c.question(ctx)
	// The user may take long: hold no session, and so no lock, meanwhile.
	c.session.hangUp()
	switch _, err := c.caller.ask(ctx, question, "a write to "+c.source.Handle); {
	case fault.Is(err, fault.ApprovalUnavailable):
		c.record.Decision = decisionUnavailable
		return err
	case err != nil:
		c.record.Decision = decisionDenied
		return err
	}
	c.record.Decision = decisionApproved

	_, now, err := c.hub.usable(ctx, c.caller, c.source.Handle)
	if err != nil || now.Connection != c.source.Connection || now.login != c.source.login {
		return sourceChanged(c.source.Handle)
	}
	if err := c.session.logIn(ctx); err != nil {
		return err
	}
	if c.session.Dialect().Syntax != c.dialect.Syntax {
		return sourceChanged(c.source.Handle)
	}
	return nil
}
