package hub

import (
	"context"
	"strings"
	"time"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/statement"
)

// suggestLimit is the longest that an error waits for its suggestions.
const suggestLimit = 2 * time.Second

// failureWithNames is failure for a statement of the caller's. If the server missed a table or a column,
// it adds the nearest real names; if those cannot be had, the error stays as it is. No transaction may be open.
func (s *session) failureWithNames(ctx context.Context, limit time.Duration, err error, st *statement.Statement) error {
	told := s.failure(ctx, limit, err)
	if !fault.Is(told, fault.ExecutionError) || fault.From(err).Missing == (fault.Missing{}) {
		return told
	}
	ctx, cancel := context.WithTimeout(ctx, suggestLimit)
	defer cancel()
	near, err := s.catalog().Nearest(ctx, fault.From(err).Missing, st.SQL)
	if err != nil || ctx.Err() != nil || len(near) == 0 {
		return told
	}
	return adding(told, "Nearest: "+strings.Join(near, ", ")+".")
}
