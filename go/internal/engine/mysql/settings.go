package mysql

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/statement"
)

// prepareSession sets, in one round trip and only when they change, the character set, the limits and,
// for reads, that every statement starts a read-only transaction. A server may lack any of them.
func (c *conn) prepareSession(ctx context.Context, maxRows int) error {
	timeout, timeoutUnit, readOnly := "max_execution_time", time.Millisecond, "transaction_read_only"
	if c.flavor == statement.MariaDB {
		timeout, timeoutUnit, readOnly = "max_statement_time", time.Second, "tx_read_only"
	}
	// The server may have ignored the character set in the handshake, and lexing depends on it.
	settings := []string{"NAMES utf8mb4", "sql_select_limit = 18446744073709551615"}
	if maxRows > 0 {
		settings[1] = "sql_select_limit = " + strconv.Itoa(maxRows+1)
	}
	if limit := engine.ServerLimit(ctx); limit > 0 {
		settings = append(settings, atMost(timeout, int64(limit/timeoutUnit)), atMost("lock_wait_timeout", int64(limit/time.Second)))
	}
	guard := "autocommit = 0, " + readOnly + " = 1"
	switch {
	case !c.writing && !c.transactionless:
		settings = append(settings, guard)
	case c.readOnly:
		settings = append(settings, readOnly+" = DEFAULT")
	}

	all := "SET " + strings.Join(settings, ", ")
	if all == c.settings {
		return nil
	}
	err := c.exec(all)
	c.settings, c.readOnly = all, err == nil && slices.Contains(settings, guard)
	if !fault.Is(err, fault.ExecutionError) {
		return err
	}
	for _, setting := range settings {
		if c.exec("SET "+setting) == nil && setting == guard {
			c.readOnly = true
		}
	}
	return nil
}

// atMost sets a limit without loosening one that the administrator has set.
func atMost(variable string, limit int64) string {
	return fmt.Sprintf("%[1]s = IF(@@GLOBAL.%[1]s > 0 AND @@GLOBAL.%[1]s < %[2]d, @@GLOBAL.%[1]s, CAST(%[2]d AS UNSIGNED))", variable, limit)
}
