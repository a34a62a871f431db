package door

import (
	"sync"
	"sync/atomic"
	"time"

	"dsh-dbhub-live/internal/crash"
)

// Meter stands between a use case that counts every row and a door that reports now and then. A call that ends within
// the first interval reports nothing.
type Meter struct {
	// Report gets the latest count at each interval, whether or not it has grown.
	Report   func(rows int64)
	Interval time.Duration

	rows      atomic.Int64
	isRunning atomic.Bool
	// reporting is held during a report, and guards timer.
	reporting sync.Mutex
	timer     *time.Timer
}

// Count is a Caller's Progress. It is cheap enough to call for each row.
func (m *Meter) Count(rows int64) {
	if m.rows.Store(rows); m.isRunning.Load() {
		return
	}
	m.reporting.Lock()
	defer m.reporting.Unlock()
	if m.isRunning.Store(true); m.timer == nil {
		m.timer = time.AfterFunc(m.Interval, crash.Guard(m.tick))
	} else {
		m.timer.Reset(m.Interval)
	}
}

func (m *Meter) tick() {
	m.reporting.Lock()
	defer m.reporting.Unlock()
	if m.isRunning.Load() {
		m.Report(m.rows.Load())
		m.timer.Reset(m.Interval)
	}
}

// Stop waits for a report that is under way. None follows until the next Count.
func (m *Meter) Stop() {
	m.reporting.Lock()
	defer m.reporting.Unlock()
	m.isRunning.Store(false)
}
