package hub

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"time"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/engine/mysql"
	"dsh-dbhub-live/internal/engine/postgres"
	"dsh-dbhub-live/internal/engine/sqlite"
	"dsh-dbhub-live/internal/engine/sqlserver"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/statement"
	"dsh-dbhub-live/internal/store"
)

const (
	connectLimit   = 10 * time.Second
	maxQuotedBytes = 2000
)

var engines = map[source.Engine]engine.Open{
	source.Postgres:  postgres.Open,
	source.MySQL:     mysql.Open,
	source.MariaDB:   mysql.Open,
	source.SQLite:    sqlite.Open,
	source.SQLServer: sqlserver.Open,
}

// session is an open connection, with the login to keep out of its messages.
type session struct {
	engine.Conn
	login source.Login
}

// open connects to a stored connection.
func (h *Hub) open(ctx context.Context, entry store.Entry) (session, error) {
	login, err := h.store.Login(entry)
	if err != nil {
		return session{}, err
	}
	s, err := connect(ctx, entry.Target, login)
	if fault.Is(err, fault.AuthFailed) {
		err = adding(err, "The user enters it again, outside the chat, with: "+
			addCommand(entry.Workspace, entry.Env, "--replace"))
	}
	return s, err
}

func connect(ctx context.Context, target source.Target, login source.Login) (session, error) {
	open, known := engines[target.Engine]
	if !known {
		return session{}, fault.New(fault.StoreError, "the connection has the unknown engine %q. Add it again.", target.Engine)
	}
	limited, cancel := context.WithTimeout(ctx, connectLimit)
	defer cancel()
	conn, err := open(limited, target, login, new(net.Dialer).DialContext)
	switch {
	case err == nil:
		return session{conn, login}, nil
	case ctx.Err() != nil:
		err = errCancelled
	case limited.Err() != nil:
		err = engine.Unreachable(target, fmt.Errorf("no answer in %s", connectLimit))
	}
	return session{}, scrub(err, login)
}

var errCancelled = fault.New(fault.Cancelled, "the caller stopped the call.")

// explain turns the outcome of work done under ctx into what the caller is told.
func (s session) explain(ctx context.Context, limit time.Duration, err error) error {
	// An interrupted statement can look like a success: MySQL's SLEEP just returns early.
	switch {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return fault.New(fault.Timeout, "the call took longer than %s and was stopped. Ask for less, or the user raises the limit with dbhub-live set.", limit)
	case ctx.Err() != nil:
		return errCancelled
	}
	return scrub(err, s.login)
}

func scrub(err error, login source.Login) error {
	coded, ok := errors.AsType[*fault.Error](err)
	if !ok || coded.Quoted == "" {
		return err
	}
	at := strings.LastIndex(coded.Message, coded.Quoted)
	clean := statement.Shorten(login.Scrub(coded.Quoted), maxQuotedBytes)
	return fault.New(coded.Code, "%s%s%s", coded.Message[:at], clean, coded.Message[at+len(coded.Quoted):])
}

// adding appends a sentence to an error.
func adding(err error, sentence string) error {
	coded := fault.From(err)
	return fault.New(coded.Code, "%s %s", coded.Message, sentence)
}

// atStatement says which of several statements failed.
func atStatement(err error, index int, script []*statement.Statement) error {
	if len(script) == 1 {
		return err
	}
	coded := fault.From(err)
	return fault.New(coded.Code, "statement %d of %d: %s", index+1, len(script), coded.Message)
}
