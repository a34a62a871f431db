package sqlserver

import (
	"context"
	"testing"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/statement"
)

const (
	beginsWrite = "SET LOCK_TIMEOUT -1; BEGIN TRANSACTION"
	probes      = "SELECT @@TRANCOUNT"
	commits     = "COMMIT TRANSACTION; SELECT @@TRANCOUNT"
	update      = "UPDATE items SET qty = 0"
)

// exec runs a batch as the hub does: inside a transaction, unless it cannot be.
func exec(ctx context.Context, t *testing.T, conn engine.Conn, st *statement.Statement,
	sink engine.Sink) (engine.State, error) {
	t.Helper()
	if st.Control() == statement.Transactional {
		wantCode(t, conn.Begin(ctx), "")
	}
	return conn.Exec(ctx, st, sink)
}

func TestWriteReportsItsCountsAndCommits(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		sql   string
		reply answer
		want  []string
	}{
		"one change":   {update, says(changed(3)), []string{"done 3"}},
		"no row":       {update, says(changed(0)), []string{"done 0"}},
		"a definition": {"CREATE TABLE t (n int)", says(), []string{"done -1"}},
		"changes around a query": {
			update + " SELECT n FROM a DELETE b", says(changed(3), numbers("n", 5), info("hi"), changed(2)),
			[]string{"done 3", "columns n", "row 5", "done -1", "notice hi", "done 2"},
		},
		"OUTPUT past the sink's limit": {
			"DELETE items OUTPUT deleted.id", says(numbers("id", 1, 2, 3)),
			[]string{"columns id", "row 1", "full", "done 3"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			conn, server := session(t, map[string]answer{test.sql: test.reply})
			got := transcript{limit: 1}
			_, err := exec(t.Context(), t, conn, parse(t, test.sql, nil), &got)
			wantCode(t, err, "")
			wantCode(t, conn.Commit(t.Context()), "")
			wantLines(t, "output", got.lines, test.want...)
			wantLines(t, "requests", server.log(), beginsWrite, test.sql, commits)
		})
	}
}

func TestExecSaysWhatBecameOfTheWork(t *testing.T) {
	t.Parallel()
	const (
		rejected, lost = fault.ExecutionError, fault.SourceUnreachable
		whole          = "BEGIN TRAN DELETE items COMMIT"
	)
	conflict := failure(2627, "Violation of PRIMARY KEY constraint.")
	mismatch := failure(266, "Transaction count after EXECUTE indicates a mismatch.")
	for name, test := range map[string]struct {
		sql    string
		params statement.Params
		reply  answer
		state  engine.State
		code   fault.Code
	}{
		"a change":                  {update, nil, says(changed(1)), engine.Pending, ""},
		"an error rolls back":       {update, nil, leaves(0, conflict), engine.Pending, rejected},
		"an error leaves it open":   {update, nil, says(failure(50000, "Raised.")), engine.Pending, rejected},
		"a lost session rolls back": {update, nil, drops(), engine.Pending, lost},
		"a trigger ends the transaction": {update, nil,
			leaves(0, failure(3609, "The transaction ended in the trigger.")), engine.Unknown, rejected},
		"the transaction ends in silence": {update, nil, leaves(0), engine.Unknown, ""},
		"a procedure":                     {"EXEC purge", nil, says(), engine.Pending, ""},
		"a procedure commits":             {"EXEC purge", nil, leaves(0, mismatch), engine.Unknown, rejected},
		"a procedure without EXEC fails":  {"purge", nil, leaves(0, conflict), engine.Unknown, rejected},
		"a session lost in a procedure":   {"EXEC purge", nil, drops(), engine.Unknown, lost},
		"alone":                           {"CREATE DATABASE d", nil, says(), engine.Committed, ""},
		"alone, failing": {"CREATE DATABASE d", nil, says(failure(1801, "It exists.")),
			engine.Unknown, rejected},
		"its own transaction":            {whole, nil, says(changed(3)), engine.Unknown, ""},
		"its own transaction, failing":   {whole, nil, says(conflict), engine.Unknown, rejected},
		"its own transaction, lost":      {whole, nil, drops(), engine.Unknown, lost},
		"its own transaction, left open": {"BEGIN TRAN DELETE items", nil, leaves(1), engine.Pending, ""},
		"left open, with parameters": {"BEGIN TRAN DELETE items PRINT :n", statement.Params{"n": "a"},
			leaves(1, mismatch), engine.Pending, ""},
	} {
		t.Run(name, func(t *testing.T) {
			st := parse(t, test.sql, test.params)
			conn, _ := session(t, map[string]answer{st.SQL: test.reply})
			state, err := exec(t.Context(), t, conn, st, new(transcript))
			wantCode(t, err, test.code)
			if state != test.state {
				t.Errorf("got state %d, want %d", state, test.state)
			}
		})
	}
}

func TestCancelledWriteIsStoppedAndCanBeRolledBack(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	conn, server := session(t, map[string]answer{update: stalls(cancel)})
	if state, err := exec(ctx, t, conn, parse(t, update, nil), new(transcript)); state != engine.Pending ||
		err == nil {
		t.Errorf("got state %d and %v", state, err)
	}
	wantCode(t, conn.Rollback(t.Context()), "")
	wantLines(t, "requests", server.log(), beginsWrite, update, attention, probes, rollsBack)
}

func TestCommitSucceedsOnlyIfItCommitted(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		reply answer
		want  fault.Code
	}{
		"rejected":     {says(failure(3930, "The transaction cannot be committed.")), fault.ExecutionError},
		"still nested": {says(numbers("", 1)), fault.ExecutionError},
		"not run":      {says(), fault.ExecutionError},
		"lost":         {drops(), fault.SourceUnreachable},
	} {
		t.Run(name, func(t *testing.T) {
			conn, server := session(t, map[string]answer{commits: test.reply})
			wantCode(t, conn.Begin(t.Context()), "")
			wantCode(t, conn.Commit(t.Context()), test.want)
			wantLines(t, "requests", server.log(), beginsWrite, commits)
		})
	}
}
