package hub

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/statement"
	"dsh-dbhub-live/internal/store"
)

const (
	idleLimit = 5 * time.Minute
	// After doubtAfter a session is asked whether it is still there, since a router may have dropped it silently.
	doubtAfter = 10 * time.Second
	sweepEvery = time.Second
	// mostIdle bounds the sessions kept for one source.
	mostIdle = 4
)

// pool keeps sessions between calls, for as long as the process lives.
type pool struct {
	mutex sync.Mutex
	idle  []idleSession
	// sweep is pending while there are idle sessions.
	sweep *time.Timer
}

type idleSession struct {
	*session
	key   poolKey
	entry *store.Entry // nil unless its source is stored
	since time.Time
}

// poolKey differs after any edit of the source.
type poolKey struct {
	source.Connection
	login source.Login
}

// errNeedsFreshSession asks withSession to start again, as a write must: it is never retried, so it cannot risk a dead session.
var errNeedsFreshSession = errors.New("this needs a session of its own")

// withSession runs work on a session to the source, a warm one if there is one. If that turns out
// to have died, work runs again on a new one, so on a warm session it must only read.
func (h *Hub) withSession(ctx context.Context, caller Caller, src unlocked, work func(*session) error) (err error) {
	key := poolKey{src.Connection, src.login}
	s := h.pool.take(ctx, key)
	if s != nil && s.Conn != nil {
		s.warm = true
		err = work(s)
	}
	// Once more if the reads on the new session turn out to write.
	for again := s == nil || s.Conn == nil || fault.Is(err, fault.SourceUnreachable); again || errors.Is(err, errNeedsFreshSession); again = false {
		if s, err = h.renew(ctx, caller, src, s); err != nil {
			return err
		}
		err = work(s)
	}

	if err != nil || s.hasState || s.Conn != nil && (!s.Reusable() || !s.reset(ctx)) {
		s.hangUp()
	}
	if s.Conn != nil || s.tunnel != nil {
		h.keep(idleSession{session: s, key: key, entry: src.entry, since: time.Now()})
	}
	if src.KeepWarm && caller.KeepWarm != nil {
		caller.KeepWarm(idleLimit)
	}
	return err
}

// renew logs in anew, through the old session's tunnel if that still works.
func (h *Hub) renew(ctx context.Context, caller Caller, src unlocked, old *session) (*session, error) {
	if old != nil && old.tunnel != nil {
		old.hangUp()
		if old.logIn(ctx) == nil {
			return old, nil
		}
	}
	old.close()
	return h.open(ctx, caller, src)
}

// take returns the source's most recent idle session, which may have only its tunnel left, or nil.
func (p *pool) take(ctx context.Context, key poolKey) *session {
	p.mutex.Lock()
	var found idleSession
	for i, idle := range slices.Backward(p.idle) {
		if idle.key == key {
			found, p.idle = idle, slices.Delete(p.idle, i, i+1)
			break
		}
	}
	p.mutex.Unlock()
	if s := found.session; s != nil && s.Conn != nil && (!s.Reusable() || time.Since(found.since) > doubtAfter && !s.answers(ctx)) {
		s.hangUp()
	}
	return found.session
}

func (s *session) answers(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	return s.Read(ctx, &statement.Statement{SQL: "SELECT 1"}, &engine.Table{}) == nil && ctx.Err() == nil && s.reset(ctx)
}

// reset ends a call's reads, and reports whether the session can serve another.
func (s *session) reset(ctx context.Context) bool {
	resetter, needsIt := s.Conn.(engine.Resetter)
	if !needsIt {
		return true
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	return resetter.Reset(ctx) == nil
}

func (h *Hub) keep(fresh idleSession) {
	others := 0
	h.pool.drop(func(idle idleSession) bool {
		if idle.key == fresh.key {
			others++
			return others >= mostIdle
		}
		return idle.key.Handle == fresh.key.Handle // it was edited
	})
	h.pool.mutex.Lock()
	defer h.pool.mutex.Unlock()
	if h.pool.idle = append(h.pool.idle, fresh); h.pool.sweep == nil {
		h.pool.sweep = time.AfterFunc(sweepEvery, h.sweep)
	}
}

// sweep closes the sessions that have idled too long, and those whose source another process has edited or removed.
func (h *Hub) sweep() {
	data, err := h.store.Load()
	h.pool.drop(func(idle idleSession) bool {
		return time.Since(idle.since) > idleLimit ||
			idle.entry != nil && (err != nil || !slices.ContainsFunc(data.Connections, idle.entry.Equal))
	})
	h.pool.mutex.Lock()
	defer h.pool.mutex.Unlock()
	if h.pool.sweep = nil; len(h.pool.idle) > 0 {
		h.pool.sweep = time.AfterFunc(sweepEvery, h.sweep)
	}
}

// drop closes sessions outside the lock, since closing may wait for the network.
func (p *pool) drop(unwanted func(idleSession) bool) {
	var dropped []*session
	p.mutex.Lock()
	p.idle = slices.DeleteFunc(p.idle, func(idle idleSession) bool {
		if unwanted(idle) {
			dropped = append(dropped, idle.session)
			return true
		}
		return false
	})
	p.mutex.Unlock()
	for _, s := range dropped {
		s.close()
	}
}

// Close ends the idle sessions.
func (h *Hub) Close() { h.pool.drop(func(idleSession) bool { return true }) }
