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
	ctx, pull := context.WithCancel(ctx)
	b := &Brake{pull: pull, finished: make(chan struct{})}
	b.braking.Add(1)
	b.disarm = context.AfterFunc(ctx, func() {
		defer b.braking.Done()
		patience, cancel := context.WithTimeout(context.Background(), StopWait)
		defer cancel()
		for {
			interrupt(patience)
			select {
			case <-b.finished:
				return
			case <-patience.Done():
				abandon()
				return
			case <-time.After(interruptEvery):
			}
		}
	})
	return b
}

// Enough says that the rest of the statement's output is not wanted.
func (b *Brake) Enough() {
	if b.drain == nil {
		b.drain = time.AfterFunc(drainWait, b.pull)
	}
}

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
