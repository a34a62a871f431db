package sqlite

import (
	"context"
	"fmt"
	"slices"
	"strings"

	lib "modernc.org/sqlite/lib"

	"dsh-dbhub-live/internal/engine"
)

// Restoring implements engine.Restorer. A write locks the whole file, and so needs no lock on rows.
func (c *conn) Restoring() engine.Restoring {
	return engine.Restoring{
		SetUp: "PRAGMA foreign_keys = off", SuspendsForeignKeys: true, NeedsSavepoints: true,
		MayMute: func(string) string { return "SELECT 1" },
	}
}

// Shown implements engine.Restorer.
func (c *conn) Shown(field engine.Field, value engine.Cell, bind engine.Bind) string {
	return c.Literal(field, value, bind)
}

// Restore implements engine.Restorer. It updates row by row, since UPDATE FROM would choose an order of its own.
func (c *conn) Restore(ctx context.Context, batches []engine.Batch) error {
	return c.writer.do(ctx, func() error {
		for _, b := range batches {
			if err := c.restore(b); err != nil {
				return err
			}
		}
		return nil
	})
}

func (c *conn) restore(b engine.Batch) error {
	if b.IsMuted {
		c.writer.turn(lib.SQLITE_DBCONFIG_ENABLE_TRIGGER, false)
		defer c.writer.turn(lib.SQLITE_DBCONFIG_ENABLE_TRIGGER, true)
	}
	var args []any
	bind := func(value any) string { args = append(args, value); return "?" }
	run := func(sql string) error {
		_, err := c.writer.query(sql, args...)
		args = nil
		return err
	}
	if b.Values == nil {
		return run("DELETE FROM " + b.Table + " WHERE " + c.Among(b.Key, "", b.Keys, bind))
	}
	policy, err := c.conflictPolicy(b.Table)
	if err != nil {
		return err
	}
	if b.Keys == nil {
		columns := engine.Spell(b.Columns, ", ", func(_ int, field engine.Field) string { return quoteName(field.Name) })
		return run(fmt.Sprintf("INSERT %s INTO %s (%s) VALUES (%s)",
			policy, b.Table, columns, engine.Tuples(c, b.Columns, b.Values, "), (", bind)))
	}
	equate := func(fields []engine.Field, values []engine.Cell, separator string) string {
		return engine.Spell(fields, separator, func(i int, field engine.Field) string {
			return quoteName(field.Name) + " = " + c.Literal(field, values[i], bind)
		})
	}
	for i := 0; i < len(b.Keys) && err == nil; i++ {
		err = run(fmt.Sprintf("UPDATE %s %s SET %s WHERE %s",
			policy, b.Table, equate(b.Columns, b.Values[i], ", "), equate(b.Key, b.Keys[i], " AND ")))
	}
	return err
}

// conflictPolicy overrules a table's ON CONFLICT REPLACE, which would delete a row that has taken a unique value. It
// would overrule the policies within triggers too, so a table that needs none gets none.
func (c *conn) conflictPolicy(table string) (string, error) {
	schemas, err := c.writer.query("SELECT name FROM pragma_database_list")
	for _, row := range schemas {
		schema := c.Dialect().QuoteName(row[0]) + "."
		if !strings.HasPrefix(table, schema) {
			continue
		}
		rows, err := c.writer.query("SELECT name FROM " + schema +
			"sqlite_schema WHERE type = 'table' AND sql LIKE '%conflict%'")
		isIt := func(row []string) bool { return table == schema+c.Dialect().QuoteName(row[0]) }
		if err != nil || slices.ContainsFunc(rows, isIt) {
			return "OR ABORT", err
		}
	}
	return "", err
}

// Attach implements engine.Attacher. A writer gets a protected file as a script would, which is read-only.
func (c *conn) Attach(ctx context.Context, schema, path string, isWriting bool) error {
	h := c.reader
	if isWriting {
		h = c.writer
	} else {
		path = fileURI(path, "mode=ro")
	}
	return h.do(ctx, func() error {
		return h.attach(func() error {
			_, err := h.query("ATTACH ? AS ?", path, schema)
			return err
		})
	})
}

// Triggers implements engine.Attacher.
func (c *conn) Triggers(schema, table string, bind engine.Bind) string {
	return "SELECT name, sql FROM " + quoteName(schema) + ".sqlite_schema WHERE type = 'trigger' AND tbl_name = " +
		bind(table) + " COLLATE NOCASE"
}
