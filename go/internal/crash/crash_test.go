package crash

import (
	"context"
	"log/slog"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"dsh-dbhub-live/internal/fault"
)

func recovered(f func()) (err error) {
	defer Recover(&err)
	f()
	return fault.ErrCancelled
}

func TestAPanicIsLoggedWithItsPlaceAndNotItsValue(t *testing.T) {
	var log strings.Builder
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(&log, nil)))
	var rows []string
	for kind, f := range map[string]func(){
		"kind=string":        func() { panic("hunter2") },
		"kind=*fault.Error":  func() { panic(fault.New(fault.AuthFailed, "%s", "hunter2")) },
		"index out of range": func() { _ = rows[1] },
		"nil argument":       func() { panic(nil) },
	} {
		log.Reset()
		assert.Equal(t, recovered(f), Err)
		assert.Check(t, cmp.Contains(log.String(), kind))
		assert.Check(t, cmp.Regexp(`crash\.recovered:\d+`, log.String()))
		assert.Check(t, !strings.Contains(log.String(), "hunter2"), log.String())
	}
}

func TestWithoutAPanicTheErrorStands(t *testing.T) {
	t.Parallel()
	assert.Equal(t, recovered(func() {}), fault.ErrCancelled)
}

func TestAPanicInATimerEndsTheProcess(t *testing.T) {
	Process, stopProcess = context.WithCancelCause(t.Context())
	Guard(func() {})()
	assert.Check(t, !Interrupted(Process, fault.ErrCancelled))

	time.AfterFunc(0, Guard(func() { panic("in a timer") }))
	select {
	case <-Process.Done():
	case <-time.After(time.Minute):
		t.Fatal("the process goes on")
	}
	assert.Check(t, Interrupted(Process, fault.ErrCancelled))
	assert.Check(t, !Interrupted(Process, fault.New(fault.OutcomeUnknown, "%s", "the commit was cut off")))
}
