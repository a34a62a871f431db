package sqlite

import (
	"slices"

	lib "modernc.org/sqlite/lib"

	"dsh-dbhub-live/internal/engine"
)

// SQLite raises a number in the file with each change of the schema, and compares it in every statement's first step.
// So a read shows, at no cost, whether what an earlier call looked up still holds.

// defined holds what has been looked up under one version of the schema.
type defined struct {
	version int32
	rows    map[engine.Name][][]string
}

// schemaVersion is the one that the last statement ran under.
func (d *database) schemaVersion() int32 {
	main := at[lib.TDb](at[lib.Tsqlite3](d.db).FaDb)
	return at[lib.TSchema](main.FpSchema).Fschema_cookie
}

// keep notes the rows that the last statement gave for the tables.
func (c *conn) keep(tables []engine.Name, rows [][]string) {
	if version := c.reader.schemaVersion(); c.defined.rows == nil || version != c.defined.version {
		c.defined = defined{version, map[engine.Name][][]string{}}
	}
	for _, table := range tables {
		own := slices.DeleteFunc(slices.Clone(rows), func(row []string) bool { return fold(row[2]) != fold(table.Name) })
		if len(own) > 0 {
			c.defined.rows[table] = own
		}
	}
}

// Glance implements engine.Glancer.
func (c *conn) Glance(tables []engine.Name, answer engine.Answer) bool {
	if !c.hasKept(tables) {
		return false
	}
	c.glance = func() {
		isOpen := c.reader.schemaVersion() == c.defined.version
		for ; isOpen && c.hasKept(tables); isOpen = len(tables) > 0 {
			var rows [][]string
			for _, table := range tables {
				rows = append(rows, c.defined.rows[table]...)
			}
			asked := tables
			if tables, _ = answer(rows); slices.Equal(tables, asked) {
				return
			}
		}
	}
	return true
}

func (c *conn) hasKept(tables []engine.Name) bool {
	return !slices.ContainsFunc(tables, func(table engine.Name) bool { return c.defined.rows[table] == nil })
}

// glancingSink answers a glance once the read has taken its first step.
type glancingSink struct {
	engine.Sink
	glance func()
}

func (s glancingSink) Columns(columns []engine.Column) {
	s.glance()
	s.Sink.Columns(columns)
}
