package engine

import (
	"context"
	"sync"
	"time"
)

const (
	// drainWait lets a small surplus of rows run out, which costs less than an interrupt.
	drainWait = 5 * time.Millisecond
	// An interrupt that overtakes its statement is ignored, so it is repeated.
	interruptEvery = 250 * time.Millisecond
	// StopWait is how long a server gets to confirm that a statement has stopped.
	StopWait = 3 * time.Second
)

// Brake stops one statement on the server.
type Brake struct {
	pull     context.CancelFunc
	disarm   func() bool
	finished chan struct{}
	braking  sync.WaitGroup
	drain    *time.Timer
}

// Arm returns a brake that acts when ctx ends. It calls interrupt until the
// statement finishes, and abandon, which must drop the session, if it never does.
func Arm(ctx context.Context, interrupt func(context.Context), abandon func()) *Brake {
	pulled, pull := context.WithCancel(ctx)
	b := &Brake{pull: pull, finished: make(chan struct{})}
	b.braking.Add(1)
	b.disarm = context.AfterFunc(pulled, func() {
		defer b.braking.Done()
		// If only its surplus is unwanted and it cannot be interrupted, it may run to its end.
		if ctx.Err() == nil && !b.stops(interrupt) {
			select {
			case <-b.finished:
			case <-ctx.Done():
			}
		}
		if ctx.Err() != nil && !b.isFinished() && !b.stops(interrupt) {
			abandon()
		}
	})
	return b
}

// stops interrupts the statement until it finishes, or for StopWait.
func (b *Brake) stops(interrupt func(context.Context)) bool {
	patience, cancel := context.WithTimeout(context.Background(), StopWait)
	defer cancel()
	for {
		interrupt(patience)
		select {
		case <-b.finished:
			return true
		case <-patience.Done():
			return false
		case <-time.After(interruptEvery):
		}
	}
}

func (b *Brake) isFinished() bool {
	select {
	case <-b.finished:
		return true
	default:
		return false
	}
}

// Enough says that the rest of the statement's output is not wanted.
func (b *Brake) Enough() { b.EnoughAfter(0) }

// EnoughAfter is Enough where an interrupt takes so long that a surplus is given that time to run out.
func (b *Brake) EnoughAfter(wait time.Duration) {
	if b.drain == nil {
		b.drain = time.AfterFunc(max(wait, drainWait), b.pull)
	}
}

// Pull interrupts the statement now.
func (b *Brake) Pull() { b.pull() }

// Release says that the statement has finished. It waits for an interrupt that is
// under way, which would otherwise hit the session's next statement.
func (b *Brake) Release() {
	if b.disarm() {
		b.braking.Done()
	}
	if b.drain != nil {
		b.drain.Stop()
	}
	b.pull()
	close(b.finished)
	b.braking.Wait()
}
