package postgres

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgproto3"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/phrase"
)

// untypedParameter is the rejection of a parameter whose place says nothing of its type.
type untypedParameter struct {
	error
	index int
}

func (u *untypedParameter) Unwrap() error { return u.error }

func rejection(m *pgproto3.ErrorResponse, s step) error {
	if s.failure != nil {
		return s.failure
	}
	return &serverRejection{explain(m, s), *m}
}

func explain(m *pgproto3.ErrorResponse, s step) error {
	message := fmt.Sprintf("%s (SQLSTATE %s)", m.Message, m.Code)
	if m.Position > 0 && s.sink != nil {
		message = fmt.Sprintf("%s (SQLSTATE %s, at character %d)", m.Message, m.Code, m.Position)
	}
	for _, more := range []string{m.Detail, m.Hint} {
		if more != "" {
			message = strings.TrimSuffix(message, ".") + ". " + more
		}
	}
	var number int
	_, _ = fmt.Sscanf(m.Message[strings.IndexByte(m.Message, '$')+1:], "%d", &number)
	switch {
	case m.Code == "25006":
		return engine.Rejected(fault.ReadOnlyViolation, message)
	case m.Code == "57014" && m.Routine == "ProcessInterrupts":
		return engine.Rejected(fault.Timeout, message)
	case m.Code == "55P03":
		return engine.RejectedWithStep(fault.LockTimeout, message, engine.WaitForLock)
	case m.Code == "55P04", m.Code == "25001", m.Code == "55006" && m.Routine == "CheckTableNotInUse":
		return engine.RejectedWithStep(fault.ExecutionError, message, engine.CommitFirst)
	case m.Code == "42501":
		return engine.RejectedWithStep(fault.ExecutionError, message, engine.AskForPermission)
	case m.Code == "40001", m.Code == "40P01":
		return engine.RejectedWithStep(fault.ExecutionError, message, engine.TryAgain)
	case s.sink == nil && strings.HasPrefix(s.sql, "SET "):
		return engine.RejectedWithStep(fault.ExecutionError, message,
			phrase.New("That setting comes from the connection string, which the user can correct."))
	case (m.Code == "42P18" || m.Code == "42P08") && number > 0:
		cast := phrase.New("Cast the placeholder, as in ?::text.")
		return &untypedParameter{engine.RejectedWithStep(fault.ExecutionError, message, cast), number - 1}
	}
	rejected := engine.Rejected(fault.ExecutionError, message)
	// The classes for syntax, cardinality, data, unsupported features, and missing cursors and schemas.
	if slices.Contains([]string{"42", "21", "22", "0A", "34", "3F"}, m.Code[:min(len(m.Code), 2)]) {
		rejected = fault.Mistake(rejected)
	}
	switch m.Code {
	case "23505", "23P01":
		rejected = fault.Violating(fault.Unique, rejected)
	case "23503", "23001":
		rejected = fault.Violating(fault.ForeignKey, rejected)
	case "23514", "23502":
		rejected = fault.Violating(fault.Check, rejected)
	}
	missing := map[string]fault.NameKind{"42P01": fault.Table, "42703": fault.Column}[m.Code]
	return fault.Lacking(missing, m.Message, rejected)
}
