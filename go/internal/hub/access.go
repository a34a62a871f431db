package hub

import (
	"context"
	"errors"
	"reflect"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
)

const noOtherRoute = "Nothing was changed. Tell the user, and try no other route."

// authorize applies the access rule to a write.
func (c *call) authorize(ctx context.Context, notARead string) error {
	c.record.Decision = decisionRefused
	switch access := c.entry.Access; {
	case access != source.Ask && access != source.Write:
		return fault.New(fault.ReadOnlyViolation, "%s is read-only, and %s. %s", c.entry.Handle, notARead, noOtherRoute)
	case c.caller.Mode == ModeReadOnly:
		return fault.New(fault.ReadOnlyViolation, "this DSH session is in read-only mode, and %s. %s", notARead, noOtherRoute)
	case access == source.Write, c.caller.Mode == ModeFullAccess:
		c.record.Decision = decisionAllowed
		return nil
	}

	question, syntax := c.question(ctx), c.session.Dialect().Syntax
	// The user may take long: hold no session, and so no lock, meanwhile.
	c.disconnect()
	err := confirm(ctx, c.caller, question, "a write to "+c.entry.Handle)
	switch {
	case fault.Is(err, fault.ApprovalUnavailable):
		c.record.Decision = decisionUnavailable
		return err
	case err != nil:
		c.record.Decision = decisionDenied
		return err
	}
	c.record.Decision = decisionApproved

	changed := sourceChanged(c.entry.Handle)
	if now, err := c.hub.usable(c.caller, c.entry.Handle); err != nil || !reflect.DeepEqual(now, c.entry) {
		return changed
	}
	if c.session, err = c.hub.open(ctx, c.entry); err == nil && c.session.Dialect().Syntax != syntax {
		return changed
	}
	return err
}

// confirm asks the user about something, and fails unless the answer is yes.
func confirm(ctx context.Context, caller Caller, question Question, what string) error {
	err := ErrNobodyToAsk
	if caller.Ask != nil {
		err = caller.Ask(ctx, question)
	}
	switch {
	case ctx.Err() != nil:
		return adding(errCancelled, "Nothing was changed.")
	case err == nil, errors.Is(err, ErrAnswerLater):
		return err
	case errors.Is(err, ErrDeclined):
		return fault.New(fault.ApprovalDenied, "the user did not approve %s. %s", what, noOtherRoute)
	}
	return fault.New(fault.ApprovalUnavailable, "%s needs the user's approval, and there is nobody to ask here. %s", what, noOtherRoute)
}
