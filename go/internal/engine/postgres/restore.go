package postgres

import (
	"context"
	"fmt"
	"strings"

	"dsh-dbhub-live/internal/engine"
)

// Restoring implements engine.Restorer. Only a superuser could suspend foreign keys.
func (c *conn) Restoring() engine.Restoring {
	return engine.Restoring{
		// Under a snapshot, the checks would miss what was committed while they waited for a lock.
		SetUp:  "SET TRANSACTION ISOLATION LEVEL READ COMMITTED; SET CONSTRAINTS ALL DEFERRED",
		Finish: "SET CONSTRAINTS ALL IMMEDIATE", NeedsSavepoints: true, Lock: "FOR UPDATE", MayMute: c.mayMute,
	}
}

// mayMute asks about the replica role, under which only triggers and rules that were enabled for it fire.
// DISABLE TRIGGER would hold up all other writers of the table.
func (c *conn) mayMute(table string) string {
	allowed := "pg_catalog.current_setting('is_superuser') = 'on'"
	var major int
	if _, _ = fmt.Sscanf(c.pg.ParameterStatus("server_version"), "%d", &major); major >= 15 {
		allowed = "pg_catalog.has_parameter_privilege('session_replication_role', 'SET')"
	}
	return fmt.Sprintf(`SELECT 1 WHERE %s AND NOT EXISTS (
		SELECT FROM (SELECT tgrelid, tgenabled FROM pg_catalog.pg_trigger
			UNION ALL SELECT ev_class, ev_enabled FROM pg_catalog.pg_rewrite) g (owner, enabled)
		WHERE enabled IN ('A', 'R')
			AND (owner = %[2]s::regclass OR owner IN (SELECT relid FROM pg_catalog.pg_partition_tree(%[2]s::regclass))))`,
		allowed, quoteString(table))
}

// Shown implements engine.Restorer.
func (c *conn) Shown(field engine.Field, value engine.Cell, bind engine.Bind) string {
	return c.Literal(field, value, bind)
}

// Restore implements engine.Restorer. Foreign keys are checked at the end of a statement, so WITH can close a cycle.
func (c *conn) Restore(ctx context.Context, batches []engine.Batch) error {
	var args engine.Arguments
	var earlier []string
	for i, batch := range batches[:len(batches)-1] {
		earlier = append(earlier, fmt.Sprintf("dbhub_%d AS (%s)", i, c.restoring(batch, args.Bind)))
	}
	sql := c.restoring(batches[len(batches)-1], args.Bind)
	if earlier != nil {
		sql = "WITH " + strings.Join(earlier, ", ") + " " + sql
	}
	if !batches[0].IsMuted {
		return args.Run(ctx, c, sql)
	}
	const setRole = "SET LOCAL session_replication_role = "
	if err := new(engine.Arguments).Run(ctx, c, setRole+"replica"); err != nil {
		return err
	}
	if err := args.Run(ctx, c, sql); err != nil {
		return err
	}
	return new(engine.Arguments).Run(ctx, c, setRole+"DEFAULT")
}

func (c *conn) restoring(b engine.Batch, bind engine.Bind) string {
	switch {
	case b.Values == nil:
		return "DELETE FROM " + b.Only + " WHERE " + c.Among(b.Key, "", b.Keys, bind)
	case b.Keys == nil:
		columns := engine.Spell(b.Columns, ", ", func(_ int, field engine.Field) string { return quoteName(field.Name) })
		return fmt.Sprintf("INSERT INTO %s (%s) OVERRIDING SYSTEM VALUE VALUES (%s)",
			b.Table, columns, engine.Tuples(c, b.Columns, b.Values, "), (", bind))
	}
	set := engine.Spell(b.Columns, ", ", func(i int, field engine.Field) string {
		return quoteName(field.Name) + " = v." + engine.SourceColumn(len(b.Key)+i)
	})
	// ANY rules out a hash join, so the rows are visited in the order of VALUES. Unique values may depend on that.
	where := engine.Spell(b.Key, " AND ", func(i int, field engine.Field) string {
		if field.Form == "array_send" {
			return "t." + quoteName(field.Name) + " = v." + engine.SourceColumn(i)
		}
		return "t." + quoteName(field.Name) + " = ANY (ARRAY[v." + engine.SourceColumn(i) + "])"
	})
	fields, rows := b.Source()
	return fmt.Sprintf("UPDATE %s t SET %s FROM (VALUES (%s)) v WHERE %s",
		b.Only, set, engine.Tuples(c, fields, rows, "), (", bind), where)
}
