package postgres

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"time"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/statement"
)

// setting is one that every session of a connection starts with. A pooler would refuse it at the login.
type setting struct{ name, value string }

func settingsOf(target source.Target, serverEncoding string) (settings []setting) {
	if serverEncoding == "SQL_ASCII" {
		// The server does not know what its bytes mean. Asked for UTF-8, it fails on any that are not.
		settings = append(settings, setting{"client_encoding", serverEncoding})
	}
	if target.SearchPath != "" {
		settings = append(settings, setting{"search_path", target.SearchPath})
	}
	for name, value := range target.Options.Settings.All() {
		settings = append(settings, setting{name, value})
	}
	return settings
}

func (s setting) assignment() string {
	if s.name == "search_path" {
		return "search_path TO " + quoteSchemas(s.value)
	}
	return quoteName(s.name) + " TO " + quoteString(s.value)
}

// CheckOptions implements engine.OptionChecker. It opens and ends a transaction as a read would.
func (c *conn) CheckOptions(ctx context.Context) error {
	if len(c.settings) == 0 {
		return nil
	}
	steps := c.opening(nil)
	for i := range steps {
		steps[i].sink = &engine.Table{} // without one, a rejection would bring a next step of its own
	}
	err := c.runAndEnd(ctx, steps, step{sql: "ROLLBACK"})
	if fault.Is(err, fault.ExecutionError) {
		return engine.OptionRefused(c.target, err)
	}
	return err
}

// restored returns the steps that follow a script's RESET, which would otherwise go back to the server's own value.
func (c *conn) restored(st *statement.Statement, set string) (steps []step) {
	for _, s := range c.settings {
		if st.Restores(s.name) {
			steps = append(steps, step{sql: set + s.assignment()})
		}
	}
	return steps
}

// limits sets ours, unless the administrator or the script has set tighter ones. It takes a snapshot.
func limits(ctx context.Context) []step {
	return limitsWith(ctx, lockLimit(ctx), true)
}

func limitsWith(ctx context.Context, lockWait time.Duration, isLocal bool) []step {
	if engine.ServerLimit(ctx) == 0 {
		return nil
	}
	return []step{{sql: fmt.Sprintf(`SELECT pg_catalog.set_config(name, ours, %t)
FROM (VALUES ('statement_timeout', '%dms'), ('lock_timeout', '%dms')) limits (name, ours)
WHERE pg_catalog.current_setting(name)::interval NOT BETWEEN '1ms' AND ours::interval`,
		isLocal, engine.ServerLimit(ctx).Milliseconds(), lockWait.Milliseconds()), isKept: isLocal}}
}

// lockLimit ends a wait for a lock just before the call's time does, so that the error can name the lock.
func lockLimit(ctx context.Context) time.Duration {
	deadline, _ := ctx.Deadline()
	left := time.Until(deadline)
	if left > 2*time.Second {
		left = left.Truncate(50 * time.Millisecond) // so that it reads the same from one call to the next
	}
	return max(left-min(max(left/20, 100*time.Millisecond), 500*time.Millisecond), time.Millisecond)
}

func quoteName(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

func quoteString(text string) string {
	return "E'" + strings.ReplaceAll(strings.ReplaceAll(text, `\`, `\\`), "'", "''") + "'"
}

// quoteSchemas turns a value of search_path into the list that SET takes. Passing the value
// to set_config instead would take a snapshot, which rules out a script's SET TRANSACTION.
func quoteSchemas(path string) string {
	schemas := regexp.MustCompile(`"(?:[^"]|"")*"|[^",\s]+`).FindAllString(path, -1)
	for i, schema := range schemas {
		if schema == `""` {
			schemas[i] = "''"
		} else if schema[0] != '"' {
			schemas[i] = `"` + statement.LowerASCII(schema) + `"`
		}
	}
	return strings.Join(schemas, ", ")
}
