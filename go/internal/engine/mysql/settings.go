package mysql

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
)

// purpose is what a session has been set up for.
type purpose uint8

const (
	unused purpose = iota
	// readied is between two calls: reset, and read-only again.
	readied
	reading
	writing
)

// applyOptions sets the variables that the connection string names. Unlike ours, they must hold.
func (c *conn) applyOptions() error {
	if options := c.options(); options != "" {
		return c.exec(options)
	}
	return nil
}

// options returns the statement that does so, if there are any.
func (c *conn) options() string {
	var assignments []string
	for name, value := range c.target.Options.Settings.All() {
		assignments = append(assignments, fmt.Sprintf("SESSION %s = %s", quote(name), constant(value)))
	}
	if c.target.Options.Charset+c.target.Options.Collation != "" {
		assignments = append(assignments, c.names())
	}
	if assignments == nil {
		return ""
	}
	return "SET " + strings.Join(assignments, ", ")
}

// constant spells a value so that it reads the same under any sql_mode.
func constant(value string) string {
	switch {
	case json.Valid([]byte(value)) && strings.Trim(value, "-.0123456789") == "":
		return value
	case strings.Contains(value, `\`):
		return fmt.Sprintf("_utf8mb4 X'%X'", value)
	}
	return "'" + strings.ReplaceAll(value, "'", "''") + "'"
}

func (c *conn) names() string {
	options := c.target.Options
	if options.Collation == "" {
		return "NAMES " + constant(cmp.Or(options.Charset, "utf8mb4"))
	}
	return "NAMES " + constant(cmp.Or(options.Charset, "utf8mb4")) + " COLLATE " + constant(options.Collation)
}

// setUp prepares the session once for a call, before the user's first statement. It also tries any further assignments.
func (c *conn) setUp(ctx context.Context, wanted purpose, further ...string) error {
	if c.purpose == wanted && engine.IsHurried(ctx) && !c.reads.isHurried {
		c.reads.isHurried = true
		return c.exec("SET " + strings.Join(c.limits(ctx), ", "))
	}
	if c.purpose == wanted {
		return nil
	}
	if c.purpose == readied && wanted == reading && len(further) == 0 {
		return c.resume(ctx)
	}
	if c.purpose == reading || c.purpose == readied {
		if err := c.reset(); err != nil {
			return err
		}
	}
	// The server may have ignored the character set in the handshake, and lexing depends on it.
	needed := []string{c.names()}
	optional := append(c.limits(ctx), further...)
	if c.wasReset {
		// The administrator may have changed the default since we read it, and lexing depends on this too.
		needed = append(needed, "sql_mode = "+constant(c.sqlMode))
	}
	if wanted == writing {
		// Unlike START TRANSACTION, this lasts past DDL and leaves LOCK TABLES alone.
		needed, optional = append(needed, "autocommit = 0"), append(optional, rowLockLimit(ctx)...)
	} else if !c.transactionless {
		// DDL would end the read-only transaction and then run. This refuses that too.
		optional = append(optional, c.readOnlyVariable+" = 1")
	}

	err := c.setWithGlance("SET " + strings.Join(append(needed, optional...), ", "))
	if c.hasReadOnlyMode = err == nil && wanted == reading; fault.Is(err, fault.ExecutionError) {
		for _, setting := range optional {
			_ = c.exec("SET " + setting)
		}
		err = nil
		for _, setting := range needed {
			err = cmp.Or(err, c.exec("SET "+setting))
		}
	}
	if err == nil {
		c.purpose = wanted
	}
	return err
}

// setWithGlance sends a look-up that waits behind the settings, and drops its answer if those fail.
func (c *conn) setWithGlance(sql string) (refusal error) {
	if len(c.glance.tables) == 0 || !c.pipelines {
		return c.exec(sql)
	}
	err := c.ahead(comQuery, sql, &engine.Table{}, func(err error) error {
		if refusal = err; err != nil {
			c.glance.answer = nil
		}
		return nil
	})
	err = cmp.Or(err, c.queueGlance(), c.catchUp())
	return cmp.Or(err, refusal)
}

// resume takes up a readied session. The answers to its reset have long arrived, so reading them is no wait.
func (c *conn) resume(ctx context.Context) error {
	if err := c.catchUp(); err != nil {
		c.abandon()
		return engine.Lost(engine.Cause("%s", fault.From(err).Text.WithoutFullStop()))
	}
	c.purpose = reading
	if limits := c.limits(ctx); limits != nil {
		return c.execAhead("SET " + strings.Join(limits, ", "))
	}
	return nil
}

// limits end a statement on the server if this process is killed. They never loosen one that is already set.
func (c *conn) limits(ctx context.Context) []string {
	limit := engine.ServerLimit(ctx)
	if limit == 0 {
		return nil
	}
	atMost := func(variable string, unit time.Duration) string {
		const assignment = "%[1]s = IF(@@%[1]s > 0 AND @@%[1]s < %[2]d, @@%[1]s, CAST(%[2]d AS UNSIGNED))"
		return fmt.Sprintf(assignment, variable, limit/unit)
	}
	if c.isMariaDB() {
		return []string{atMost("max_statement_time", time.Second), atMost("lock_wait_timeout", time.Second)}
	}
	return []string{atMost("max_execution_time", time.Millisecond), atMost("lock_wait_timeout", time.Second)}
}

// rowLockLimit ends a wait for a row just before the call's time does. Only so does an account without PROCESS learn
// that it waited for a lock.
func rowLockLimit(ctx context.Context) []string {
	seconds := engine.ServerLimit(ctx)/time.Second - 2
	if seconds < 1 {
		return nil
	}
	return []string{fmt.Sprintf("innodb_lock_wait_timeout = CAST(LEAST(@@innodb_lock_wait_timeout, %d) AS UNSIGNED)",
		seconds)}
}

// Reset implements engine.Resetter. It also clears what a routine behind a view has left: variables and named locks.
func (c *conn) Reset(ctx context.Context) error {
	defer c.abandonOnCancel(ctx).Finish()
	if !c.pipelines || !c.hasReadOnlyMode {
		return c.reset()
	}
	// The call does not wait for the answers.
	err := c.ahead(comResetConnection, "", &engine.Table{}, mustWork)
	if options := c.options(); options != "" {
		err = cmp.Or(err, c.execAhead(options))
	}
	err = cmp.Or(err, c.execAhead(
		fmt.Sprintf("SET %s, sql_mode = %s, %s = 1", c.names(), constant(c.sqlMode), c.readOnlyVariable)))
	c.flush()
	c.purpose, c.reads, c.wasReset, c.status = readied, reads{}, true, c.status&^statusInTransaction
	return err
}

func (c *conn) reset() error {
	err := c.exchange(func() error {
		c.command(comResetConnection, nil)
		_, err := c.results(request{sink: &engine.Table{}}, nil)
		return err
	})
	if err != nil {
		return err
	}
	c.purpose, c.reads, c.wasReset, c.hasReadOnlyMode = unused, reads{}, true, false
	return c.applyOptions()
}

// Reusable is false where init_connect sets a session up, since a reset does not run that again.
func (c *conn) Reusable() bool { return c.purpose != writing && !c.hasInitConnect }
