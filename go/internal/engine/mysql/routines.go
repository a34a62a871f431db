package mysql

import (
	"context"
	"fmt"
	"strings"

	"dsh-dbhub-live/internal/engine"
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

// Suspects implements engine.RoutineReader. Every call shows in the text.
func (c *conn) Suspects(context.Context, statement.Verdict) ([]statement.Routine, error) {
	return nil, nil
}

func quote(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }
