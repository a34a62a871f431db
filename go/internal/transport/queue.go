package transport

import (
	"context"
	"sync/atomic"

	"dsh-dbhub-live/internal/fault"
)

const (
	// maxRunning is high enough that slow queries do not hold up a quick one.
	maxRunning = 16
	maxWaiting = 100
)

// queue bounds the calls that run at once, and those that wait to.
type queue struct {
	running chan struct{}
	waiting atomic.Int32
}

func newQueue() *queue { return &queue{running: make(chan struct{}, maxRunning)} }

func (q *queue) enter(ctx context.Context) error {
	defer q.waiting.Add(-1)
	if q.waiting.Add(1) > maxWaiting {
		return fault.New(fault.InvalidInput,
			"%d calls are running and %d waiting, so this one did not run. Send it when they have ended.",
			maxRunning, maxWaiting)
	}
	select {
	case q.running <- struct{}{}:
		return nil
	case <-ctx.Done():
		return fault.New(fault.Cancelled, "the caller stopped the call before it ran.")
	}
}

func (q *queue) leave() { <-q.running }
