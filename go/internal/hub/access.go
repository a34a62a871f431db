package hub

import (
	"context"
	"slices"
	"sync"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
)

const noOtherRoute = "Nothing was changed. Tell the user, and try no other route."

// authorize applies the access rule to a write.
func (c *call) authorize(ctx context.Context, notARead string) error {
	c.record.Decision = decisionRefused
	if err := c.checkWritable(ctx, notARead); err != nil {
		return err
	}
	mode := c.caller.Mode
	mustAsk := mode == ModeUnknown || c.source.Access == source.Ask && mode != ModeFullAccess
	if !mustAsk {
		c.record.Decision = decisionAllowed
	} else if err := c.seekApproval(ctx, notARead); err != nil {
		return err
	}
	c.protectOtherFiles(mustAsk || mode == ModeFullAccess)
	return nil
}

// checkWritable refuses a write that no yes could allow.
func (c *call) checkWritable(ctx context.Context, notARead string) error {
	refuse := func(cause string) error {
		return fault.New(fault.ReadOnlyViolation, "%s, and %s. %s", cause, notARead, noOtherRoute)
	}
	switch access := c.source.Access; {
	case access != source.Ask && access != source.Write:
		return refuse(c.source.Handle + " is read-only")
	case c.caller.Mode == ModeReadOnly:
		return refuse("this DSH session is in read-only mode")
	}
	if err := c.known.checkCeiling(ctx, c.source.Source); ctx.Err() != nil {
		return adding(errCancelled, "Nothing was changed.")
	} else if err != nil {
		return refuse(err.Error())
	}
	return nil
}

// seekApproval asks the user, and then checks that all is still as they were shown.
func (c *call) seekApproval(ctx context.Context, notARead string) error {
	question, what := c.question(ctx), "a write to "+c.source.Handle
	if c.caller.Mode == ModeUnknown {
		question.Text += "\nDSH's permission mode cannot be read, so every write is asked about."
		what += ", while DSH's permission mode cannot be read,"
	}
	// The user may take long: hold no session, and so no lock, meanwhile.
	c.session.hangUp()
	_, err := c.caller.ask(ctx, question, what)
	if c.record.Decision = decisionOn(err); err != nil {
		return err
	}

	if err := c.reload(ctx); err != nil {
		return err
	}
	if err := c.checkWritable(ctx, notARead); err != nil {
		c.record.Decision = decisionRefused
		return err
	}
	if err := c.session.logIn(ctx); err != nil {
		return err
	}
	if c.session.Dialect().Syntax != c.dialect.Syntax {
		return sourceChanged(c.source.Handle)
	}
	return nil
}

// reload reads the connections again, and fails if the call's own has changed.
func (c *call) reload(ctx context.Context) error {
	known, found, err := c.hub.lookup(ctx, c.caller, c.source.Handle)
	var now unlocked
	if err == nil {
		now, err = found.unlock(ctx)
	}
	if err != nil || now.Connection != c.source.Connection || now.login != c.source.login {
		return sourceChanged(c.source.Handle)
	}
	c.known = known
	return known.checkEnabled()
}

// protectOtherFiles keeps a write from reaching, through ATTACH, the file of a connection that would refuse it.
func (c *call) protectOtherFiles(satisfiesAsk bool) {
	guard, reachesFiles := c.session.Conn.(engine.FileGuard)
	if !reachesFiles {
		return
	}
	// Few writes attach a file, and only those pay for a look at the project's files.
	connections := sync.OnceValue(func() []*source.Connection {
		c.known.addDiscovered()
		return c.known.everywhere
	})
	guard.Protect(func(path string) bool {
		file := source.Target{Engine: source.SQLite, Database: path}
		// The call's own file has passed the access rule, whoever else has a connection to it.
		return !file.SameServer(c.source.Target) && slices.ContainsFunc(connections(), func(other *source.Connection) bool {
			wouldRefuse := other.Access == source.ReadOnly || other.Access == source.Ask && !satisfiesAsk
			return wouldRefuse && file.SameServer(other.Target)
		})
	})
}
