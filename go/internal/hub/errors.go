package hub

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/statement"
)

const maxQuotedBytes = 2000

var errCancelled = fault.New(fault.Cancelled, "the caller stopped the call.")

// failure turns the outcome of work done under ctx into what the caller is told, which is nil only if all went well.
func (s *session) failure(ctx context.Context, limit time.Duration, err error) error {
	// An interrupted statement can look like a success: MySQL's SLEEP just returns early.
	stopped := errCancelled
	switch {
	case ctx.Err() == nil, fault.Is(err, fault.LockTimeout) && errors.Is(ctx.Err(), context.DeadlineExceeded):
		return scrub(err, s.login)
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		stopped = fault.New(fault.Timeout, "the call took longer than %s. Ask for less, or the user raises the limit with dbhub-live set.", limit)
	}
	if fault.Is(err, fault.SourceUnreachable) {
		return adding(stopped, "The database did not confirm that the statement stopped.")
	}
	return stopped
}

// scrub takes the login out of what a server or a driver contributed to an error.
func scrub(err error, login source.Login) error {
	coded, ok := errors.AsType[*fault.Error](err)
	if !ok || coded.Quoted == "" {
		return err
	}
	return reworded(err, func(message string) string {
		at := strings.LastIndex(message, coded.Quoted)
		return message[:at] + display.Shorten(login.Scrub(coded.Quoted), maxQuotedBytes) + message[at+len(coded.Quoted):]
	})
}

// adding appends a sentence to an error.
func adding(err error, sentence string) error {
	return reworded(err, func(message string) string { return message + " " + sentence })
}

// atStatement says which of several statements failed.
func atStatement(err error, index int, script []*statement.Statement) error {
	if len(script) == 1 {
		return err
	}
	return reworded(err, func(message string) string {
		return fmt.Sprintf("statement %d of %d: %s", index+1, len(script), message)
	})
}

func reworded(err error, reword func(string) string) error {
	if errors.Is(err, ErrAnswerLater) {
		return err
	}
	coded := fault.From(err)
	return &fault.Error{Code: coded.Code, Layer: coded.Layer, Message: reword(coded.Message)}
}

func sourceChanged(name string) error {
	return fault.New(fault.SourceChanged, "%s changed in the meantime, so nothing was done. Try again.", name)
}

func sourceDeclared(env string) error {
	return fault.New(fault.SourceDeclared, "%q is declared in the plugin's config block, and changes only there. Use it as it is, or choose another name.", env)
}
