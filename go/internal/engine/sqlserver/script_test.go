package sqlserver

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/statement"
)

func batches(t *testing.T, params statement.Params, sql ...string) []*statement.Statement {
	t.Helper()
	script, err := Dialect().Parse(strings.Join(sql, "\nGO\n"), params)
	wantCode(t, err, "")
	return script
}

// answering has an empty answer to each of the batches.
func answering(sql ...string) map[string]answer {
	script := map[string]answer{}
	for _, batch := range sql {
		script[batch] = says()
	}
	return script
}

func TestNothingIsSentBetweenTheBatchesOfARead(t *testing.T) {
	t.Parallel()
	sql := []string{
		"USE other", "SET LOCK_TIMEOUT 5", "DECLARE c CURSOR FOR SELECT n FROM a OPEN c", "FETCH c",
		"SELECT @@ROWCOUNT",
	}
	conn, server := session(t, answering(sql...))
	for _, st := range batches(t, nil, sql...) {
		wantCode(t, conn.Read(t.Context(), st, new(transcript)), "")
	}
	wantLines(
		t,
		"requests",
		server.log(),
		slices.Concat([]string{beginsRead}, sql, []string{rollsBack})...)
}

func TestNothingIsSentBetweenTheBatchesOfAWrite(t *testing.T) {
	t.Parallel()
	sql := []string{update, "INSERT log VALUES (@@ROWCOUNT)"}
	conn, server := session(t, answering(sql...))
	wantCode(t, conn.Begin(t.Context()), "")
	for _, st := range batches(t, nil, sql...) {
		if state, err := conn.Exec(t.Context(), st, new(transcript)); state != engine.Pending ||
			err != nil {
			t.Fatalf("got state %d and %v", state, err)
		}
	}
	wantLines(t, "requests", server.log(), beginsWrite, sql[0], sql[1])
}

func TestAReadCannotEndItsGuard(t *testing.T) {
	t.Parallel()
	const nested, implicit = "; BEGIN TRANSACTION", "; SET IMPLICIT_TRANSACTIONS "
	for sql, want := range map[string][]string{
		"BEGIN TRAN SELECT 1 COMMIT":     {beginsRead + nested, rollsBack},
		"COMMIT IF 1 = 1 COMMIT PRINT 1": {beginsRead + nested + nested, rollsBack},
		"BEGIN TRAN SELECT 1 ROLLBACK":   {beginsRead + implicit + "ON", rollsBack + implicit + "OFF"},
		"BEGIN TRAN Mine SELECT 1 ROLLBACK TRAN Mine": {
			beginsRead + "; SAVE TRANSACTION [Mine]" + implicit + "ON", rollsBack + implicit + "OFF",
		},
	} {
		conn, server := session(t, answering(sql))
		wantCode(t, conn.Read(t.Context(), parse(t, sql, nil), new(transcript)), "")
		wantLines(t, sql, server.log(), want[0], sql, want[1])
	}
	for _, sql := range []string{"WHILE @@TRANCOUNT > 0 COMMIT", "again: COMMIT GOTO again",
		"ROLLBACK SELECT n FROM a COMMIT"} {
		conn, server := session(t, nil)
		wantCode(t, conn.Read(t.Context(), parse(t, sql, nil), new(transcript)), fault.ReadOnlyViolation)
		wantLines(t, sql, server.log(), rollsBack)
	}
}

func TestTheGuardIsOpenedAgainWhereABatchNeedsIt(t *testing.T) {
	t.Parallel()
	const ends, snapshot = "PRINT 'an error ended it'", "SET TRANSACTION ISOLATION LEVEL SNAPSHOT"
	script := answering(oneSelect, snapshot)
	script[ends] = leaves(0)
	conn, server := session(t, script)
	for _, st := range batches(t, nil, ends, oneSelect, snapshot) {
		wantCode(t, conn.Read(t.Context(), st, new(transcript)), "")
	}
	wantLines(t, "requests", server.log(), beginsRead, ends, begin, oneSelect, rollsBack+"; "+begin, snapshot,
		rollsBack)
}

func TestAWriteDoesNotJoinTheGuardOfEarlierReads(t *testing.T) {
	t.Parallel()
	conn, server := session(t, answering(oneSelect))
	wantCode(t, conn.Read(t.Context(), batches(t, nil, oneSelect, update)[0], new(transcript)), "")
	wantCode(t, conn.Begin(t.Context()), "")
	wantLines(t, "requests", server.log(), beginsRead, oneSelect, rollsBack, beginsWrite)
}

func TestOnlyABatchThatWouldCommitAfterAnErrorAborts(t *testing.T) {
	t.Parallel()
	const (
		commits = "BEGIN TRAN DELETE a DELETE b COMMIT"
		catches = "BEGIN TRAN BEGIN TRY DELETE a END TRY BEGIN CATCH DELETE b END CATCH COMMIT"
		decides = "IF @@ROWCOUNT = 1 BEGIN DELETE a COMMIT END"
		chooses = "SET XACT_ABORT OFF"
		limit   = "SET LOCK_TIMEOUT -1"
	)
	for _, want := range [][]string{
		{limit + "; SET XACT_ABORT ON", commits, "SET XACT_ABORT OFF", catches},
		{limit, update, decides},
		{limit, chooses + " DELETE a", commits},
	} {
		sql := slices.DeleteFunc(slices.Clone(want[1:]), func(sql string) bool { return sql == chooses })
		conn, server := session(t, answering(sql...))
		for _, st := range batches(t, nil, sql...) {
			_, err := conn.Exec(t.Context(), st, new(transcript))
			wantCode(t, err, "")
		}
		wantLines(t, "requests", server.log(), want...)
	}
}

func TestOurOwnRowCountIsNeverReadForTheScripts(t *testing.T) {
	t.Parallel()
	script := batches(t, nil, update, "INSERT log VALUES (@@ROWCOUNT)")
	conn, _ := session(t, answering(update))
	_, err := exec(t.Context(), t, conn, script[0], new(transcript))
	wantCode(t, errors.Join(err, conn.Commit(t.Context())), "")
	_, err = exec(t.Context(), t, conn, script[1], new(transcript))
	wantCode(t, err, fault.ExecutionError)
}

func TestAFailureAfterACommitInsideABatchIsNoRollback(t *testing.T) {
	t.Parallel()
	const turns = "DELETE a COMMIT BEGIN TRAN"
	conn, _ := session(t, map[string]answer{
		turns:  func(p *peer) { says(p.commit(), p.setOpen(1))(p) },
		update: says(failure(547, "Conflict.")),
	})
	wantCode(t, conn.Begin(t.Context()), "")
	var states []engine.State
	for _, st := range batches(t, nil, turns, update) {
		state, _ := conn.Exec(t.Context(), st, new(transcript))
		states = append(states, state)
	}
	if want := []engine.State{engine.Pending, engine.Unknown}; !slices.Equal(states, want) {
		t.Errorf("got states %d, want %d", states, want)
	}
}

func TestATransactionThatABatchLeftOpenIsNotCommittedForIt(t *testing.T) {
	t.Parallel()
	const sql = "BEGIN TRAN DELETE items"
	conn, server := session(t, map[string]answer{sql: leaves(1, changed(3))})
	_, err := exec(t.Context(), t, conn, parse(t, sql, nil), new(transcript))
	wantCode(t, err, "")
	wantCode(t, conn.Commit(t.Context()), fault.TransactionLeftOpen)
	wantLines(t, "requests", server.log(), "SET LOCK_TIMEOUT -1", sql)
}

func TestParametersOfSeveralBatchesLeaveTheSessionsScope(t *testing.T) {
	t.Parallel()
	const sent = "DECLARE @dbhub1 nvarchar(4000) = CAST(0x27007D59 AS nvarchar(max)), @dbhub2 int = -7, @dbhub3 " +
		"bit = 'true', " +
		"@dbhub4 nvarchar(4000) = NULL; USE other SELECT @dbhub1, @dbhub2, @dbhub3, @dbhub4"
	conn, server := session(t, answering(sent))
	params := statement.Params{"1": "'好", "2": json.Number("-7"), "3": true, "4": nil}
	wantCode(t,
		conn.Read(t.Context(), batches(t, params, "USE other SELECT ?, ?, ?, ?", oneSelect)[0], new(transcript)), "")
	if _, requests := server.seen(); requests[1].sql != sent || requests[1].procedure != "" {
		t.Errorf("got %+v", requests[1])
	}
}

func TestTooManyParametersAreRefusedUnsent(t *testing.T) {
	t.Parallel()
	for count, want := range map[int]fault.Code{2098: "", 2099: fault.InvalidInput} {
		params := statement.Params{}
		for i := range count {
			params[fmt.Sprint(i+1)] = true
		}
		_, err := Dialect().Parse("SELECT ?"+strings.Repeat(", ?", count-1), params)
		wantCode(t, err, want)
	}
}

func TestALoneInsertGivesItsIdentity(t *testing.T) {
	t.Parallel()
	const insert = "INSERT items SELECT name FROM b"
	for name, test := range map[string]struct {
		reply answer
		want  []string
	}{
		"one row":      {says(changed(1), numbers(insertedID, 41)), []string{"inserted 41", "done 1"}},
		"a trigger":    {says(changed(5), changed(1), numbers(insertedID, 41)), []string{"done 5", "inserted 41", "done 1"}},
		"several rows": {says(changed(2), numbers(insertedID, 42)), []string{"done 2"}},
		"no identity": {says(changed(1), intHeading(insertedID), rowOf(prefixed(1)), done(more|counted, 1)),
			[]string{"done 1"}},
	} {
		conn, _ := session(t, map[string]answer{insert + "\n;SELECT SCOPE_IDENTITY() AS " + insertedID: test.reply})
		var got transcript
		_, err := exec(t.Context(), t, conn, parse(t, insert, nil), &got)
		wantCode(t, err, "")
		wantLines(t, name, got.lines, test.want...)
	}
}

func TestAFunctionThatCanActOutsideTheTransactionIsAWrite(t *testing.T) {
	t.Parallel()
	functions := map[string][]string{
		"total": {
			"total",
			"CREATE FUNCTION total() RETURNS int WITH EXECUTE AS OWNER AS BEGIN RETURN " +
				"dbo.total() END",
			"0",
		},
		"shell": {
			"shell",
			"CREATE FUNCTION shell() RETURNS int AS BEGIN EXEC master..xp_cmdshell 'dir' RETURN 1 END",
			"0",
		},
		"wrapper": {
			"wrapper",
			"CREATE FUNCTION wrapper() RETURNS TABLE AS RETURN SELECT dbo.alias() n",
			"0",
		},
		"alias":  {"alias", "FROM [dbo].[shell]()", "0"},
		"post":   {"post", "", "1"},
		"hidden": {"hidden", "", "0"},
	}
	catalog := func(request seenRequest) answer {
		if strings.Contains(request.sql, "[t].sys.objects") {
			return says(failure(208, "Invalid object name 't.sys.objects'."))
		}
		if strings.Contains(request.sql, "[Other].sys.objects") {
			return says(texts(functions["shell"]))
		}
		var rows [][]string
		for _, value := range request.values {
			if _, name, _ := strings.Cut(value, "="); functions[name] != nil {
				rows = append(rows, functions[name])
			}
		}
		return says(texts(rows...), numbers("StmtText", 1))
	}
	for sql, reason := range map[string]string{
		"SELECT dbo.total(), dbo.hidden()":      "",
		"SELECT t.doc.value('.', 'int') FROM t": "",
		"SELECT dbo.shell()":                    "function shell, and it uses EXEC",
		"SELECT * FROM wrapper()":               "function shell, and it uses EXEC",
		"SELECT dbo.post()":                     "function post, and it is .NET code",
		"SELECT Other.dbo.total()":              "function shell",
		"USE Other SELECT dbo.total()":          "function shell",
	} {
		conn, server := sessionOn(t, &responder{script: answering(sql), catalog: catalog})
		err := conn.Read(t.Context(), parse(t, sql, nil), new(transcript))
		refused := fault.Is(err, fault.ReadOnlyViolation) && strings.Contains(err.Error(), reason)
		if ran := slices.Contains(server.log(), sql); ran != (reason == "") || ran == refused {
			t.Errorf("%q: ran %t, and got %v", sql, ran, err)
		}
	}
}

func TestAMemoryOptimizedTableIsReadFromASnapshotInsideTheGuard(t *testing.T) {
	t.Parallel()
	const sql, hinted, view = "SELECT n FROM dbo.carts c", "SELECT n FROM dbo.carts c WITH (SNAPSHOT)", "SELECT n FROM v"
	needsHint := leaves(0, failure(errNeedsSnapshot, "Supported only for autocommit transactions."))
	conn, server := sessionOn(t, &responder{
		script:  map[string]answer{sql: needsHint, view: needsHint, hinted: says(numbers("n", 3))},
		catalog: func(seenRequest) answer { return says(texts([]string{"carts"})) },
	})
	var got transcript
	wantCode(t, conn.Read(t.Context(), parse(t, sql, nil), &got), "")
	wantLines(t, "output", got.lines, "columns n", "row 3", "done -1")
	if _, requests := server.seen(); !requests[slices.Index(server.log(), hinted)].inTransaction {
		t.Error("the second try ran outside the transaction")
	}
	if err := conn.Read(t.Context(), parse(t, view, nil), &got); !strings.Contains(fmt.Sprint(err),
		"write WITH (SNAPSHOT)") {
		t.Errorf("got %v", err)
	}
}

func TestAnErrorSaysWhetherTheSQLIsAtFault(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		number    int
		class     byte
		code      fault.Code
		isMistake bool
		ending    string
	}{
		{102, 15, fault.ExecutionError, true, "line 2)."},
		{4104, 16, fault.ExecutionError, true, "line 2)."},
		{8134, 16, fault.ExecutionError, false, "line 2)."},
		{229, 14, fault.ExecutionError, false, engine.AskForPermission.String()},
		{1222, 16, fault.LockTimeout, false, engine.WaitForLock.String()},
	} {
		conn, _ := reading(t, oneSelect, says(raise(test.number, test.class, "No."), done(more|failed, 0)))
		got := fault.From(conn.Read(t.Context(), parse(t, oneSelect, nil), new(transcript)))
		if got.Code != test.code || got.IsMistake != test.isMistake ||
			!strings.HasSuffix(got.Text.String(), test.ending) {
			t.Errorf("error %d gives %+v", test.number, *got)
		}
	}
}
