package transport

import (
	"context"
	"sync/atomic"

	"dsh-dbhub-live/internal/fault"
)

const (
	// mostRunning is high enough that slow queries do not hold up a quick one.
	mostRunning = 16
	mostWaiting = 100
)

// turns bounds the calls that run at once, and those that wait to.
type turns struct {
	running chan struct{}
	waiting atomic.Int32
}

func newTurns() *turns { return &turns{running: make(chan struct{}, mostRunning)} }

func (t *turns) take(ctx context.Context) error {
	defer t.waiting.Add(-1)
	if t.waiting.Add(1) > mostWaiting {
		return fault.New(fault.InvalidInput, "%d calls are running and %d waiting, so this one did not run. Send it when they have ended.", mostRunning, mostWaiting)
	}
	select {
	case t.running <- struct{}{}:
		return nil
	case <-ctx.Done():
		return fault.New(fault.Cancelled, "the caller stopped the call before it ran.")
	}
}

func (t *turns) end() { <-t.running }
