package query

import (
	"context"
	"strings"
	"time"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/hazard"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/schema"
	"dsh-dbhub-live/internal/session"
	"dsh-dbhub-live/internal/statement"
)

// suggestLimit is the longest that an error waits for its suggestions.
const suggestLimit = 2 * time.Second

// explain is Session.Failure for a statement of the caller's. If the server missed a table or a column, it adds the
// nearest real names. If those cannot be had, the error stays as it is. No transaction may be open.
func explain(ctx context.Context, s *session.Session, limit time.Duration, err error, st *statement.Statement) error {
	err = s.FailureOf(ctx, limit, err, st)
	if err == nil {
		return nil
	}
	if !fault.Is(err, fault.ExecutionError) || fault.From(err).Missing == (fault.Missing{}) {
		return withLeftovers(ctx, s, err, st)
	}
	return withNearest(ctx, s, err, st.SQL)
}

func withNearest(ctx context.Context, s *session.Session, err error, sql string) error {
	ctx, cancel := context.WithTimeout(ctx, suggestLimit)
	defer cancel()
	near, lookupErr := schema.NewCatalog(s.Conn, s.Target.Engine).Nearest(ctx, fault.From(err).Missing, sql)
	if lookupErr != nil || ctx.Err() != nil || len(near) == 0 {
		return err
	}
	return fault.Append(err, "Nearest: %s.", strings.Join(near, ", "))
}

// withLeftovers adds what a failed statement has left behind, even if it was the call's time that ran out.
func withLeftovers(ctx context.Context, s *session.Session, err error, st *statement.Statement) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), suggestLimit)
	defer cancel()
	left := hazard.Leftovers(ctx, s.Conn, st)
	return fault.Reword(err, func(text phrase.Phrase) phrase.Phrase { return phrase.Join(" ", text, left) })
}

// atStatement says which of several statements failed.
func atStatement(err error, index int, script []*statement.Statement) error {
	if len(script) == 1 {
		return err
	}
	return fault.Reword(err, func(text phrase.Phrase) phrase.Phrase {
		return phrase.New("statement %d of %d: %s", index+1, len(script), text)
	})
}
