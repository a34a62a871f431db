package txn

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/golden"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/engine/enginetest"
	"dsh-dbhub-live/internal/engine/mysql"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/result"
)

type replies = map[string]enginetest.Reply

func TestWhatIsSentAndWhatIsReported(t *testing.T) {
	t.Parallel()
	const a, b = "DELETE FROM a", "DELETE FROM b"
	rejected := enginetest.Reply{Err: fault.New(fault.ExecutionError, "no.")}
	lost := enginetest.Reply{Err: enginetest.ErrLost}
	committed := enginetest.Reply{State: engine.Committed}
	var report strings.Builder
	for _, test := range []struct {
		name    string
		isMySQL bool
		script  []string
		replies replies
	}{
		{"all succeed", false, []string{a, b}, nil},
		{"one fails", false, []string{a, b, a}, replies{b: rejected}},
		{"the commit is rejected", false, []string{a}, replies{"commit": rejected}},
		{"the commit's answer is lost", false, []string{a}, replies{"commit": lost, "rollback": lost}},
		{"the session is lost", false, []string{a}, replies{a: lost, "rollback": lost}},
		{"the session is lost on MySQL", true, []string{a}, replies{a: lost, "rollback": lost}},
		{"a table has no transactions", true, []string{a, b},
			replies{b: rejected, "rollback": {Err: engine.ErrPartialRollback}}},
		{"a failure follows the script's COMMIT", false, []string{a, "COMMIT", b}, replies{b: rejected}},
		{"the script rolls back", false, []string{"BEGIN", a, "ROLLBACK", b}, nil},
		{"BEGIN joins the earlier work", false, []string{a, "BEGIN", b, "COMMIT"}, replies{b: rejected}},
		{"BEGIN is left open", false, []string{"BEGIN", a}, nil},
		{"a savepoint is left open", false, []string{"SAVEPOINT s", a}, nil},
		{"a savepoint is used", false, []string{a, "SAVEPOINT s", b, "ROLLBACK TO s"}, nil},
		{"autocommit is left off", true, []string{"SET autocommit = 0", a}, nil},
		{"a statement needs no transaction", false, []string{a, "VACUUM", b}, replies{"VACUUM": committed}},
		{"DDL commits", true, []string{a, "DROP TABLE t", b}, replies{"DROP TABLE t": committed, b: rejected}},
		{"a procedure keeps the transaction", true, []string{a, "CALL p()", b}, replies{b: rejected}},
		{"a procedure ends it", true, []string{a, "CALL p()", b}, replies{"unmark": rejected, b: rejected}},
	} {
		db := enginetest.New(t)
		if test.isMySQL {
			db.Dialect = mysql.Descriptor.Dialect()
		}
		for request, reply := range test.replies {
			db.On(request, reply)
		}
		ended, partWay := run(t.Context(), t, db, strings.Join(test.script, "; "))
		fmt.Fprintf(&report, "%s: %s\n  sent: %s\n  error: %v\n  outcome: %s\n  warns of a commit part-way: %t\n\n",
			test.name, strings.Join(test.script, "; "), strings.Join(db.Calls()[1:], ", "), ended.Err,
			ended.Outcome.Phrase(), partWay)
	}
	golden.Assert(t, report.String(), "scripts.golden")
}

func TestAStatementThatSucceedsAfterACancelIsNotCommitted(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	db := enginetest.New(t)
	db.On("DELETE FROM a", enginetest.Reply{Before: func(context.Context) { cancel() }})

	ended, _ := run(ctx, t, db, "DELETE FROM a")

	assert.ErrorIs(t, ended.Err, context.Canceled)
	assert.DeepEqual(t, ended.Outcome, result.Outcome{result.RolledBack})
	assert.DeepEqual(t, db.Calls(), []string{"open", "begin", "exec DELETE FROM a", "rollback"})
}

func run(ctx context.Context, t *testing.T, db *enginetest.Database, sql string) (_ Report, commitsPartWay bool) {
	t.Helper()
	conn, err := db.Open(ctx)
	assert.NilError(t, err)
	script, err := db.Dialect.Parse(sql, nil)
	assert.NilError(t, err)
	return Run(ctx, conn, script, &engine.Table{}), CommitsPartWay(script)
}
