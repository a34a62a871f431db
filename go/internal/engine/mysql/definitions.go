package mysql

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
)

// Define implements engine.Definer. It takes one round trip, and opens no transaction.
func (c *conn) Define(ctx context.Context, wanted engine.Wanted, found *engine.Table) error {
	defer c.killOnCancel(ctx).Finish()
	err := c.define(ctx, wanted, found, true)
	// In read-only mode the server does not even describe a view whose function writes.
	if fault.Is(err, fault.ReadOnlyViolation) && (c.purpose == reading || c.purpose == readied) {
		if found.Rows, err = nil, c.reset(); err == nil {
			err = c.define(ctx, wanted, found, false)
		}
	}
	return c.explainStop(err)
}

func (c *conn) define(ctx context.Context, wanted engine.Wanted, found *engine.Table, mayShow bool) error {
	tables := slices.DeleteFunc(slices.Clone(wanted.Tables), isServersOwn)
	isOnlyTables := len(tables) > 0 && len(wanted.Routines) == 0 && !wanted.Triggers && !wanted.Anywhere
	if isOnlyTables && mayShow && c.canShow(tables) {
		if isWhole, err := c.showCreate(ctx, tables, found); isWhole || err != nil {
			return err
		}
	}

	queries := slices.Concat(c.inEachSchema("defined_columns", tables), c.inEachSchema("defined_views", tables),
		c.inEachSchema("defined_routines", wanted.Routines))
	if wanted.Triggers {
		tables = slices.DeleteFunc(tables, func(table engine.Name) bool {
			return table.Schema == engine.AnySchema || table.Name == engine.AnyTable
		})
		queries = append(queries, c.inEachSchema("defined_triggers", tables)...)
	}
	if len(queries) == 0 {
		return nil
	}
	wasOpen := c.status&statusInTransaction != 0
	_, err := c.query(request{sql: strings.Join(queries, "UNION ALL\n") + "ORDER BY 11" + allRows, sink: found})
	if err == nil && !wasOpen && c.status&statusInTransaction != 0 {
		err = c.exec("ROLLBACK") // the server's autocommit is off
	}
	return err
}

// showCreate finds nothing unless the server shows all the tables.
func (c *conn) showCreate(ctx context.Context, tables []engine.Name, found *engine.Table) (isWhole bool, err error) {
	c.glance = glance{tables: tables, answer: func(rows [][]string) ([]engine.Name, bool) {
		if isWhole = c.canShow(tables); isWhole {
			found.Rows = append(found.Rows, rows...)
		}
		return nil, true
	}}
	if err = c.setUp(ctx, reading); err == nil {
		err = cmp.Or(c.queueGlance(), c.catchUp())
	}
	c.glance = glance{}
	return isWhole, err
}

// inEachSchema repeats a catalog query for each schema of the names, since before MySQL 8 a list of schemas makes the
// server look into all that there are. The names are written out, which saves the round trip that prepares.
func (c *conn) inEachSchema(query string, names []engine.Name) (queries []string) {
	const current = "DATABASE()"
	namesIn := map[string][]string{}
	for _, name := range names {
		schema := current
		if name.Schema == engine.AnySchema {
			schema = "table_schema"
		} else if name.Schema != "" && name.Schema != c.target.Database {
			schema = text(name.Schema)
		}
		if name.Name == engine.AnyTable {
			namesIn[schema] = append(namesIn[schema], "table_name")
		} else {
			namesIn[schema] = append(namesIn[schema], text(name.Name))
		}
	}
	sql, _ := engine.CatalogFile(catalog, query)
	for _, schema := range slices.Sorted(maps.Keys(namesIn)) {
		filled := strings.NewReplacer(":schema", schema, ":current", strconv.FormatBool(schema == current),
			":names", strings.Join(namesIn[schema], ", "))
		queries = append(queries, filled.Replace(string(sql)))
	}
	return queries
}

// text spells a string so that it reads the same under any sql_mode and character set.
func text(value string) string { return fmt.Sprintf("_utf8mb4 X'%X'", value) }

// Sample implements engine.Definer.
func (c *conn) Sample(ctx context.Context, sample engine.Sample, sink engine.Sink) error {
	return sampling.First(ctx, c, quote, sample, sink)
}

// Sampling implements engine.Definer.
func (*conn) Sampling() engine.Sampling { return sampling }

// Echoes implements engine.Definer.
func (*conn) Echoes() []engine.Echo {
	return []engine.Echo{
		{Kind: engine.AsSample, Sources: "column_stats", Columns: "histogram min_value max_value",
			TableColumn: "table_name", NameColumn: "column_name"},
		// Its strings are in Base64, where a secret part of an ordinary column would not be found.
		{Kind: engine.AsSample, Sources: "column_statistics", Columns: "histogram"},
		{Kind: engine.AsSample, Sources: "data_locks", Columns: "lock_data", TableColumn: "object_name"},
		{Kind: engine.AsSample, Sources: "innodb_locks user_variables*", Columns: "lock_data variable_value"},
		{Kind: engine.InSQL, Sources: "processlist x$processlist session x$session threads binlog relaylog",
			Columns: "info info_binary processlist_info current_statement last_statement"},
		{Kind: engine.InSQL, Sources: "events_statements_* prepared_statements_instances general_log slow_log",
			Columns: "sql_text query_sample_text message_text argument"},
		{Kind: engine.InSQL, Sources: "innodb_trx *_lock_waits", Columns: "trx_query waiting_query blocking_query"},
		// The report on a deadlock dumps whole rows.
		{Kind: engine.AsSample, Sources: "engine", Columns: "status"},
		{Kind: engine.InSQL, Sources: "slave replica slaves replicas replication_applier_status*",
			Columns: "last_error last_sql_error last_error_message"},
		{Kind: engine.InMessage, Sources: "warnings errors", Columns: "message"},
		{Kind: engine.InPlan, Sources: "optimizer_trace", Columns: "trace"},
	}
}
