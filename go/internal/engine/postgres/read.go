package postgres

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/statement"
)

// reads is the state of a call's reads. Each runs in a read-only transaction of its own, as under autocommit, unless
// the script has said BEGIN. Every transaction is rolled back, so what the script has set is set again in the next.
// That also keeps it from a pooler's other clients.
type reads struct {
	open bool
	// settings are the statements to repeat.
	settings []*statement.Statement
	// begin is the script's own BEGIN, while its block lasts. Marks are that BEGIN and the savepoints since.
	begin *statement.Statement
	marks []mark
	// hasLocals and hasCursor keep a transaction open outside a block, so that a SET LOCAL or a cursor has an effect.
	hasLocals, hasCursor bool
}

// mark is a point that the script can roll back to, which takes the settings back too.
type mark struct {
	savepoint string
	settings  int
}

func (c *conn) Read(ctx context.Context, st *statement.Statement, sink engine.Sink) error {
	if st.Session || strings.Contains(strings.ToLower(st.SQL), "prepared_statement") {
		c.kept.drop(c.pg.Frontend())
	}
	control := st.Control()
	if control == statement.Begin || control == statement.Commit || control == statement.Rollback {
		err := c.controlReads(ctx, st)
		if err == nil {
			sink.Done(-1)
		}
		return err
	}
	args := slices.Clone(st.Args)
	for canRepeat := !c.reads.open; ; {
		// Nothing has run when the server cannot type a parameter, as in ? IS NULL. A literal would be text there.
		err := c.read(ctx, st, args, sink)
		if errors.Is(err, errGlance) && ctx.Err() == nil {
			continue
		}
		untyped, ok := errors.AsType[*untypedParameter](err)
		if !ok || !canRepeat || untyped.index >= len(args) {
			return err
		}
		if _, triedAlready := args[untyped.index].(text); triedAlready {
			return err
		}
		args[untyped.index] = text{args[untyped.index]}
	}
}

func (c *conn) read(ctx context.Context, st *statement.Statement, args []any, sink engine.Sink) (err error) {
	r := &c.reads
	declares, withHold := st.DeclaresCursor()
	r.hasCursor = r.hasCursor || declares && (withHold || r.begin == nil)
	r.hasLocals = r.hasLocals || st.SetsLocal()
	staysOpen := r.begin != nil || r.hasCursor || r.hasLocals

	var steps []step
	if !r.open {
		steps = c.opening(nil)
	}
	if st.TakesSnapshot() {
		steps = slices.Concat(steps, limits(ctx), c.glance, suspectCheck(st.Verdict))
	}
	c.glance = nil
	// A cancellation would abort the transaction. A row limit does not, but it rules out a parallel plan.
	query := step{sql: st.SQL, args: args, sink: sink, interruptible: !staysOpen}
	if sink.MaxRows() > 0 && (staysOpen || !st.Reduces()) {
		query.maxRows = sink.MaxRows() + 1
	}
	steps = append(append(steps, query), c.restored(st, "SET LOCAL ")...)
	if st.Session && st.SetsSession() == "" {
		c.remember(st.Cleanup()) // no rollback drops a prepared statement
	}

	if r.open = true; staysOpen {
		err = c.run(ctx, steps)
	} else {
		var unlocked engine.Table
		err = c.runAndEnd(ctx, steps, step{sql: "ROLLBACK"}, c.unlock(&unlocked))
		c.kept.isDirect = c.kept.isDirect || st.EndsSession && len(unlocked.Rows) == 1
	}
	if err == nil {
		r.note(st)
	} else {
		r.begin, r.marks, r.hasCursor, r.hasLocals = nil, nil, false, false
	}
	if err != nil || !staysOpen {
		c.endRead()
	}
	return err
}

var settingsThatAdd = []string{"role", "session_authorization", "characteristics"}

// note keeps track of what a statement that has run did to the settings.
func (r *reads) note(st *statement.Statement) {
	switch control := st.Control(); {
	case st.SetsSession() != "":
		// An earlier value need not be set again, unless it can be rolled back to or lets other settings be made.
		if name := st.SetsSession(); len(r.marks) == 0 && !slices.Contains(settingsThatAdd, name) {
			r.settings = slices.DeleteFunc(r.settings, func(earlier *statement.Statement) bool {
				return earlier.SetsSession() == name
			})
		}
		r.settings = append(r.settings, st)
	case control == statement.Savepoint:
		r.marks = append(r.marks, mark{st.SavepointName(), len(r.settings)})
	case control == statement.Release, control == statement.RollbackTo:
		for i, m := range slices.Backward(r.marks) {
			if m.savepoint == st.SavepointName() && control == statement.Release {
				r.marks = r.marks[:i]
				return
			} else if m.savepoint == st.SavepointName() {
				r.marks, r.settings = r.marks[:i+1], r.settings[:m.settings]
				return
			}
		}
	}
}

// controlReads carries out the script's BEGIN, COMMIT or ROLLBACK, without ever committing.
func (c *conn) controlReads(ctx context.Context, st *statement.Statement) error {
	r, control := &c.reads, st.Control()
	begin := r.begin
	switch {
	case control == statement.Begin && r.begin != nil:
		return nil // the server would only warn
	case control == statement.Begin:
		begin = st
	case control == statement.Rollback && r.begin != nil:
		r.settings, r.hasCursor = r.settings[:r.marks[0].settings], false
	}
	if r.begin, r.marks, r.hasLocals = nil, nil, false; !r.hasCursor {
		c.endRead()
	}
	if control != statement.Begin && (begin == nil || !st.Chains()) {
		return nil
	}
	steps := []step{{sql: begin.SQL}}
	if !r.open {
		steps = c.opening(begin)
	}
	r.open, r.begin, r.marks = true, begin, []mark{{settings: len(r.settings)}}
	return c.run(ctx, steps)
}

// opening returns the steps that open a read-only transaction with the call's settings. Begin may be nil.
func (c *conn) opening(begin *statement.Statement) []step {
	steps := []step{{sql: "BEGIN READ ONLY"}}
	if begin != nil {
		steps = []step{{sql: begin.SQL}, {sql: "SET TRANSACTION READ ONLY"}}
	}
	// A default for later transactions comes too late inside this one.
	if level := c.defaultIsolation(); level != "" && (begin == nil || !begin.HasWord("isolation")) {
		steps = append(steps, step{sql: "SET LOCAL transaction_isolation TO " + quoteString(level)})
	}
	// Repeating a set_config takes a snapshot, after which these could only confirm what is already set.
	if begin != nil {
		for _, sql := range begin.FollowingModes() {
			steps = append(steps, step{sql: sql})
		}
	}
	for _, s := range c.settings {
		steps = append(steps, step{sql: "SET LOCAL " + s.assignment()})
	}
	for _, st := range c.reads.settings {
		steps = append(append(steps, step{sql: st.SQL, args: st.Args}), c.restored(st, "SET LOCAL ")...)
	}
	return steps
}

func (c *conn) defaultIsolation() (level string) {
	for _, s := range c.settings {
		if s.name == "default_transaction_isolation" {
			level = s.value
		}
	}
	for _, st := range c.reads.settings {
		if chosen := st.DefaultIsolation(); chosen != "" || st.Restores("default_transaction_isolation") {
			level = chosen
		}
	}
	return level
}

// endRead rolls back, unless the statement's own ROLLBACK has done so. A late cancel request can hit that one.
func (c *conn) endRead() {
	c.reads.open = false
	if !c.inTransaction() {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), engine.InterruptWait)
	defer cancel()
	if c.Rollback(ctx) != nil {
		c.hangUp()
	}
}

// unlock frees the advisory locks that a view took, which outlive the rollback. Behind a pooler the
// process has another number, and its locks may be other people's.
func (c *conn) unlock(ifDirect engine.Sink) step {
	const sql = "SELECT pg_catalog.pg_advisory_unlock_all() WHERE pg_catalog.pg_backend_pid() = %d"
	return step{sql: fmt.Sprintf(sql, c.pg.PID()), sink: ifDirect, isKept: true}
}
