package mysql

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-sql-driver/mysql"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/phrase"
)

// serverRejection is a coded error that remembers the server's number.
type serverRejection struct {
	error
	number  uint16
	message string
}

func (s *serverRejection) Unwrap() error { return s.error }

// rejection sorts the failure of an exchange into the server's answer and a lost session.
func rejection(err error) error {
	if _, isCoded := errors.AsType[*fault.Error](err); err == nil || isCoded {
		return err
	}
	answer, fromServer := errors.AsType[*mysql.MySQLError](err)
	// The server also ends a session when it shuts down, when that is killed, and when that is idle for too long.
	if !fromServer || slices.Contains([]uint16{1053, 1927, 4031}, answer.Number) {
		return engine.Lost(err)
	}
	return &serverRejection{explain(answer), answer.Number, answer.Message}
}

func explain(answer *mysql.MySQLError) error {
	message := fmt.Sprintf("%s (error %d)", answer.Message, answer.Number)
	rejected := engine.Rejected(fault.ExecutionError, message)
	switch answer.Number {
	case 1317, 1969, 3024: // KILL QUERY; the time limits
		return engine.Rejected(fault.Timeout, answer.Message)
	case 1792:
		return engine.Rejected(fault.ReadOnlyViolation, answer.Message)
	case 1205, 3572: // the wait ran out; NOWAIT
		return engine.RejectedWithStep(fault.LockTimeout, message, engine.WaitForLock)
	case 1213:
		return engine.RejectedWithStep(fault.ExecutionError, message, engine.TryAgain)
	case 1044, 1045, 1142, 1143, 1227, 1345, 1370, 1095:
		return engine.RejectedWithStep(fault.ExecutionError, message, engine.AskForPermission)
	case 1153, 1301:
		return engine.RejectedWithStep(fault.ExecutionError, message,
			phrase.New("Send less in one statement, or have max_allowed_packet raised."))
	case 1568, 1679, 1685, 1694, 1766: // what may not be set inside a transaction
		return engine.RejectedWithStep(fault.ExecutionError, message, engine.CommitFirst)
	case 1062, 1586:
		return fault.Violating(fault.Unique, rejected)
	case 1451, 1452:
		return fault.Violating(fault.ForeignKey, rejected)
	case 1048, 3819, 4025:
		return fault.Violating(fault.Check, rejected)
	case 1051, 1146:
		return fault.Lacking(fault.Table, answer.Message, rejected)
	case 1054, 1072:
		return fault.Lacking(fault.Column, answer.Message, rejected)
	case 1052, 1111, 1193: // an ambiguous name; a misplaced aggregate; an unknown variable
		return fault.Mistake(rejected)
	}
	// The classes for syntax, cardinality, data and a missing database.
	if slices.Contains([]string{"42", "21", "22", "3D"}, string(answer.SQLState[:2])) {
		return fault.Mistake(rejected)
	}
	return rejected
}
