package session

import (
	"context"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/engine/enginetest"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/registry"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/statement"
	"dsh-dbhub-live/internal/store"
)

type fixture struct {
	*testing.T
	db   *enginetest.Database
	pool *Pool
	src  registry.Unlocked
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	t.Parallel()
	f := &fixture{T: t, db: enginetest.New(t), pool: &Pool{Store: store.Store{Dir: t.TempDir()}}}
	f.src.Connection = source.Connection{Handle: "shop_default", Env: "default", Target: f.db.Target}
	f.src.Login = source.Login{User: "app_user", Password: "hunter2!"}
	t.Cleanup(f.pool.Close)
	return f
}

func (f *fixture) with(work Work) error {
	return f.pool.With(f.Context(), door.Caller{Host: door.OwnProcess{}}, f.src, work)
}

func (f *fixture) read(s *Session) error {
	return s.Read(f.Context(), &statement.Statement{SQL: "q"}, &engine.Table{})
}

func (f *fixture) sent(want string) {
	f.Helper()
	assert.Equal(f, strings.Join(f.db.Calls(), ", "), want)
}

func TestASessionServesTheNextCall(t *testing.T) {
	f := newFixture(t)
	assert.NilError(t, f.with(f.read))
	assert.NilError(t, f.with(f.read))
	f.pool.Close()
	f.sent("open, read q, read q, close")
}

func TestASessionWithStateServesNoOtherCall(t *testing.T) {
	f := newFixture(t)
	assert.NilError(t, f.with(func(s *Session) error { s.HasState = true; return nil }))
	assert.NilError(t, f.with(f.read))
	f.sent("open, close, open, read q")
}

func TestAReadIsRepeatedOnceIfTheWarmSessionHasDied(t *testing.T) {
	f := newFixture(t)
	f.db.On("q", enginetest.Reply{}, enginetest.Reply{Err: enginetest.ErrLost})
	assert.NilError(t, f.with(f.read))
	assert.Assert(t, fault.Is(f.with(f.read), fault.SourceUnreachable))
	f.sent("open, read q, read q, close, open, read q, close")
}

func TestALongIdleSessionIsPingedFirst(t *testing.T) {
	f := newFixture(t)
	f.db.On("SELECT 1", enginetest.Reply{Err: enginetest.ErrLost})
	assert.NilError(t, f.with(f.read))
	f.pool.mutex.Lock()
	f.pool.idle[0].since = time.Now().Add(-2 * pingAfter)
	f.pool.mutex.Unlock()
	assert.NilError(t, f.with(f.read))
	f.sent("open, read q, read SELECT 1, close, open, read q")
}

func TestAnEditedSourceGetsANewSession(t *testing.T) {
	f := newFixture(t)
	assert.NilError(t, f.with(f.read))
	f.src.Login.Password = "another one"
	assert.NilError(t, f.with(f.read))
	f.sent("open, read q, open, read q, close")
}

func TestAPanicClosesTheSession(t *testing.T) {
	f := newFixture(t)
	assert.Assert(t, fault.Is(f.with(func(*Session) error { panic("a bug") }), fault.Internal))
	f.sent("open, close")
}

func TestAFailedLoginIsReportedWithoutTheLogin(t *testing.T) {
	f := newFixture(t)
	refusal := phrase.Quote(`no user "app_user" with hunter2!`)
	f.db.On("open", enginetest.Reply{Err: fault.New(fault.AuthFailed, "%s.", refusal)})
	err := f.with(f.read)
	assert.ErrorContains(t, err, `call dbhub_configure with only env "default"`)
	assert.Assert(t, !strings.Contains(err.Error(), "hunter2") && !strings.Contains(err.Error(), "app_user"), err)
}

func TestASuccessAfterTheDeadlineIsATimeout(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithDeadline(t.Context(), time.Time{})
	defer cancel()
	assert.Assert(t, fault.Is(new(Session).Failure(ctx, time.Second, nil), fault.Timeout))
}
