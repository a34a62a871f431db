package postgres

import (
	"errors"
	"testing"

	"github.com/jackc/pgx/v5/pgproto3"
	"gotest.tools/v3/assert"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
)

var usersStep = step{sink: &engine.Table{}}

// The states are those of the manual's appendix of error codes.
func TestRejections(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		name, state, routine string
		code                 fault.Code
		isMistake            bool
		missing              fault.NameKind
		says                 string
	}{
		{"syntax", "42601", "", fault.ExecutionError, true, "", ""},
		{"no table", "42P01", "", fault.ExecutionError, true, fault.Table, ""},
		{"no column", "42703", "", fault.ExecutionError, true, fault.Column, ""},
		{"division by zero", "22012", "", fault.ExecutionError, true, "", ""},
		{"duplicate key", "23505", "", fault.ExecutionError, false, "", ""},
		{"no state", "", "", fault.ExecutionError, false, "", ""},
		{"denied", "42501", "", fault.ExecutionError, false, "", engine.AskForPermission.String()},
		{"deadlock", "40P01", "", fault.ExecutionError, false, "", engine.TryAgain.String()},
		{"in a transaction", "25001", "", fault.ExecutionError, false, "", engine.CommitFirst.String()},
		{"read-only", "25006", "", fault.ReadOnlyViolation, false, "", ""},
		{"lock wait", "55P03", "", fault.LockTimeout, false, "", engine.WaitForLock.String()},
		{"time limit", "57014", "ProcessInterrupts", fault.Timeout, false, "", ""},
		{"a function raises the same state", "57014", "exec_stmt_raise", fault.ExecutionError, false, "", ""},
	} {
		err := rejection(&pgproto3.ErrorResponse{Code: test.state, Routine: test.routine}, usersStep)
		assert.ErrorContains(t, err, test.says, test.name)
		got := fault.From(err)
		assert.Equal(t, got.Code, test.code, test.name)
		assert.Equal(t, got.IsMistake, test.isMistake, test.name)
		assert.Equal(t, got.Missing.Kind, test.missing, test.name)
	}
}

func TestAPositionIsGivenOnlyInTheUsersStatement(t *testing.T) {
	t.Parallel()
	const hint = `Perhaps you meant to reference the column "t.i".`
	answer := &pgproto3.ErrorResponse{Code: "42703", Message: `column "ii" does not exist`, Position: 8, Hint: hint}
	assert.ErrorContains(t, rejection(answer, usersStep), answer.Message+" (SQLSTATE 42703, at character 8). "+hint)
	assert.ErrorContains(t, rejection(answer, step{}), answer.Message+" (SQLSTATE 42703). "+hint)
}

func TestOnlyOurOwnSETIsBlamedOnTheConnectionString(t *testing.T) {
	t.Parallel()
	const set = "SET work_mem TO 'x'"
	answer := &pgproto3.ErrorResponse{Code: "22023", Message: `invalid value for parameter "work_mem": "x"`}
	assert.ErrorContains(t, rejection(answer, step{sql: set}), "connection string")
	assert.Assert(t, fault.From(rejection(answer, step{sql: set, sink: &engine.Table{}})).IsMistake)
}

func TestAnUntypedParameterIsFoundByItsNumber(t *testing.T) {
	t.Parallel()
	answer := &pgproto3.ErrorResponse{Code: "42P18", Message: "could not determine data type of parameter $2"}
	untyped, found := errors.AsType[*untypedParameter](rejection(answer, usersStep))
	assert.Assert(t, found)
	assert.Equal(t, untyped.index, 1)
}
