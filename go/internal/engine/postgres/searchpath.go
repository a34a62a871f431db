package postgres

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
)

// quoteSchemas turns a value of search_path into the list that SET takes. Passing the value
// to set_config instead would take a snapshot, which rules out a script's SET TRANSACTION.
func quoteSchemas(path string) string {
	if path == "" {
		return ""
	}
	schemas := regexp.MustCompile(`"(?:[^"]|"")*"|[^",\s]+`).FindAllString(path, -1)
	for i, schema := range schemas {
		if schema == `""` {
			schemas[i] = "''"
		} else if schema[0] != '"' {
			schemas[i] = `"` + strings.Map(lowerASCII, schema) + `"`
		}
	}
	return strings.Join(schemas, ", ")
}

// lowerASCII folds an unquoted name as the server does.
func lowerASCII(r rune) rune {
	if 'A' <= r && r <= 'Z' {
		return r + 'a' - 'A'
	}
	return r
}

// opening returns the steps that open a transaction with the target's search path.
func (c *conn) opening(begin step) []step {
	if c.searchPath == "" {
		return []step{begin}
	}
	return []step{begin, {sql: "SET LOCAL search_path TO " + c.searchPath}}
}

// setSessionSearchPath prepares for a statement that runs outside a transaction, where only a session's
// setting holds. It fails behind a pooler, which could give the setting to one client and the statement to another.
func (c *conn) setSessionSearchPath(ctx context.Context) (restore func(), err error) {
	if c.searchPath == "" {
		return func() {}, nil
	}
	differs, pooled, err := c.probeSearchPath(ctx)
	switch {
	case err != nil, !differs:
		return func() {}, err
	case pooled:
		return nil, fault.New(fault.ExecutionError, "the statement runs outside a transaction, where the connection's schema cannot be set through a pooler, "+
			"so it was not run. Put it between BEGIN and COMMIT if it allows that, or use a direct connection.")
	}
	restore = func() {
		cleanup, cancel := context.WithTimeout(context.WithoutCancel(ctx), engine.StopWait)
		defer cancel()
		if c.pipeline(cleanup, []step{{sql: "RESET search_path"}}) != nil {
			c.Close()
		}
	}
	return restore, c.pipeline(ctx, []step{{sql: "SET search_path TO " + c.searchPath}})
}

// probeSearchPath reports whether the target's path names other schemas than the session's own.
func (c *conn) probeSearchPath(ctx context.Context) (differs, pooled bool, err error) {
	var seen engine.Table
	look := step{sql: "SELECT pg_catalog.current_schemas(false), pg_catalog.pg_backend_pid()", sink: &seen}
	steps := slices.Insert(c.opening(step{sql: "BEGIN READ ONLY"}), 1, look)
	if err := c.pipeline(ctx, append(steps, look), []step{{sql: "ROLLBACK"}}); err != nil {
		return false, false, err
	}
	own, wanted := seen.Rows[0], seen.Rows[1]
	// A pooler makes up the process id that it gives at the login.
	return own[0] != wanted[0], own[1] != fmt.Sprint(c.pg.PID()), nil
}
