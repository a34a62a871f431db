// Package crash turns a panic into a coded error, and writes where it happened to the diagnostic log.
//
// Code that somebody waits for defers Recover and hands the error on. Any other goroutine or timer runs under Guard.
package crash

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime"

	"dsh-dbhub-live/internal/diagnostic"
	"dsh-dbhub-live/internal/fault"
)

// Err is what every panic becomes. It tells nothing of the panic's value, which may hold a password or a row.
var Err = fault.New(fault.Internal, "a bug in dbhub-live stopped the call. If it was changing anything, the outcome "+
	"is unknown: check before repeating it. To report the bug, set %s to a file, which will show where it is.",
	diagnostic.Variable)

// Process ends, with Err as its cause, after a panic under Guard. Every call's context derives from it.
var Process, stopProcess = context.WithCancelCause(context.Background())

// Recover stops a panic and sets *err to Err. It works only if it is deferred directly.
func Recover(err *error) {
	value := recover()
	if value == nil {
		return
	}
	*err = Err
	kind := fmt.Sprintf("%T", value)
	if cause, ok := value.(runtime.Error); ok {
		kind = cause.Error() // the runtime names only types and indexes
	}
	slog.Error("panic", "kind", kind, "stack", stack())
}

// Guard returns f for use in a go statement or a timer. A panic there belongs to no one call, and may have left
// anything half done, so it ends Process. Unlike a crash, that still stops running queries on their servers.
func Guard(f func()) func() {
	return func() {
		var err error
		defer func() {
			if err != nil {
				stopProcess(err)
			}
		}()
		defer Recover(&err)
		f()
	}
}

// Interrupted reports whether err is a cancellation that a panic under Guard has caused.
func Interrupted(ctx context.Context, err error) bool {
	return fault.Is(err, fault.Cancelled) && errors.Is(context.Cause(ctx), Err)
}

// stack lists the functions that led to a panic. debug.Stack would add their arguments, which may be data.
func stack() (lines []string) {
	callers := make([]uintptr, 64)
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers)])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		lines = append(lines, fmt.Sprintf("%s:%d", frame.Function, frame.Line))
	}
	return lines
}
