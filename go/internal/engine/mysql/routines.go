package mysql

import (
	"context"
	"fmt"
	"strings"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/statement"
)

// Routines implements engine.RoutineReader.
func (c *conn) Routines(ctx context.Context, call statement.Routine, caller string) ([]engine.Routine, error) {
	rows, err := engine.FindRoutines(ctx, c, call, caller)
	if err != nil {
		return nil, err
	}
	defer c.arm(ctx).Release()
	routines := make([]engine.Routine, len(rows))
	for i, row := range rows {
		// The catalog's own copy of the body has lost the escapes in its strings.
		var shown engine.Table
		if err := c.query(fmt.Sprintf("SHOW CREATE %s %s.%s", row[0], quote(row[1]), quote(row[2])), nil, &shown, nil); err != nil {
			return nil, err
		}
		routines[i].Schema = row[1]
		for _, definition := range shown.Rows {
			sqlMode, text := definition[1], definition[2]
			routines[i].Verdict = statement.MySQL(c.flavor, sqlMode).JudgeBody(text)
		}
	}
	return routines, nil
}

// Suspects implements engine.RoutineReader. Routines tells which of them exist.
func (c *conn) Suspects(_ context.Context, verdict statement.Verdict) (suspects []statement.Routine, _ error) {
	for _, name := range verdict.Builtins {
		suspects = append(suspects, statement.Routine{Name: name})
	}
	return suspects, nil
}

// checkSuspects fails if a stored function may answer to one of the built-ins, whose names are from our own list.
func (c *conn) checkSuspects(builtins []string) error {
	if len(builtins) == 0 {
		return nil
	}
	var found engine.Table
	err := c.query(`SELECT 1 FROM information_schema.routines
WHERE routine_name IN ('`+strings.Join(builtins, "', '")+`') AND LOWER(routine_schema) = LOWER(DATABASE())`, nil, &found, nil)
	if len(found.Rows) == 0 && !fault.Is(err, fault.ExecutionError) {
		return err
	}
	c.hasSuspects = true
	return engine.ErrSuspects
}

func quote(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }
