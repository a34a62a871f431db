package statement

import (
	_ "embed"
	"strings"
	"sync"
)

// Every function that pg_catalog declares stable or immutable, and the volatile
// ones, there and in common extensions, that only report or compute. Any other
// volatile function without a readable body is a write.
//
//go:embed builtins/postgres.txt
var postgresBuiltins string

// Postgres returns PostgreSQL's dialect for a value of standard_conforming_strings.
func Postgres(standardStrings bool) *Dialect {
	return &Dialect{grammar: postgresGrammar(), Syntax: Syntax{
		backslashEscapes:  !standardStrings,
		dollarQuotes:      true,
		nestedComments:    true,
		lineEnds:          "\r\n",
		dollarParameters:  true,
		questionOperator:  true,
		placeholderPrefix: "$",
	}}
}

var postgresGrammar = sync.OnceValue(func() *grammar {
	return &grammar{
		definitions:   sequencesOf("create"),
		bodies:        sequencesOf("begin atomic * *"), // not an empty one, which ends in the same piece
		lexerSettings: []string{"standard_conforming_strings", "client_encoding", "names"},

		maxParameters: 65535,

		queries:    sequencesOf("select, with, values, table, show"),
		explains:   sequencesOf("explain"),
		writes:     sequencesOf("into, for update, for no key update, for share, for key share"),
		exceptions: sequencesOf("as *"), // any keyword may be a column's label

		// With those of the servers that speak PostgreSQL's protocol.
		verbs: strings.Fields(`select insert update delete create alter drop show explain with set call begin commit rollback
			start end abort savepoint release reset truncate merge values table do grant revoke lock prepare execute
			deallocate declare fetch move close copy comment analyze analyse vacuum reindex cluster refresh discard listen
			unlisten notify load checkpoint import reassign security repack wait upsert unload backup restore export cancel`),

		insertIDs:        names{"lastval", "currval"},
		judgeSession:     postgresSession,
		harmlessSettings: strings.Fields(postgresHarmlessSettings),
		limitedSettings:  postgresLimitedSettings,
		guardSettings:    strings.Fields("read_only statement_timeout lock_timeout timeout%"),
		setUps: sequencesOf(`set, reset, prepare, deallocate, declare, close, listen, unlisten, lock, load, discard, create temp
			create temporary, create local, create global, create or replace temp, create or replace temporary`),
		passing: sequencesOf("set local, set transaction, set constraints, reset, deallocate, close, unlisten, lock, discard"),
		lingering: sequencesOf(`set_config, create temp, create temporary, into temp, into temporary, pg_advisory_lock, pg_try_advisory_lock
			pg_advisory_lock_shared, pg_try_advisory_lock_shared`),

		sideEffects: strings.Fields(`nextval setval set_config pg_notify pg_advisory_* pg_try_advisory_*
			pg_cancel_backend pg_terminate_backend pg_reload_conf pg_stat_reset* pg_stat_statements_reset
			lo_creat lo_create lo_from_bytea lo_put lo_unlink lo_truncate* lowrite lo_import lo_export
			pg_read_file* pg_read_binary_file pg_stat_file pg_ls_dir pg_file_*
			query_to_xml* cursor_to_xml* ts_stat ts_rewrite crosstab* connectby xpath_table dblink*`),
		runsSQL:  strings.Fields("crosstab* query_to_xml* ts_stat"),
		builtins: postgresBuiltins,
		beforeParenthesis: sequencesOf(`all, and, any, array, as, asymmetric, between, bigint, bit, case, cast, char, character
			coalesce, dec, decimal, distinct, else, except, exists, extract, float, for, from, greatest, group, grouping
			having, in, intersect, interval, lateral, least, limit, nchar, not, nullif, numeric, offset, on, only, or
			overlay, position, row, select, some, substring, symmetric, then, time, timestamp, to, trim, union, using
			values, varchar, variadic, when, where, current_time, current_timestamp, localtime, localtimestamp
			returning, xmlattributes, xmlconcat, xmlelement, xmlforest, xmlparse, xmlserialize, xmltable`),
		builtinSchema: "pg_catalog",
		overloading:   true,

		escapingCommands: sequencesOf(`copy, set, reset, lock, load, do, notify, listen, unlisten, checkpoint, cluster
			reindex, vacuum, analyze, analyse, explain, discard, prepare, deallocate`),
		harmlessCommands: sequencesOf(`set local search_path, set local work_mem, set local time zone, set local timezone
			set search_path, set work_mem, set time zone, set timezone`),
		anonymousBlocks: true,

		runLater: sequencesOf("create, alter, grant, revoke"),
		lasting:  sequencesOf("copy"),
		controls: []controlRule{
			rule(Unsupported, "prepare transaction", ""),
			rule(Transactional, "cluster *", ""),
			rule(OutsideTransaction, `commit prepared, rollback prepared, vacuum, cluster, discard all, alter system, create database
				drop database, create tablespace, drop tablespace, create subscription, alter subscription, drop subscription`, ""),
			rule(OutsideTransaction, "create index, create unique index, drop index, alter table", "concurrently"),
			rule(OutsideTransaction, "reindex", "concurrently, schema, database, system"),
			rule(OutsideTransaction, "alter database", "set tablespace"),
			rule(Savepoint, "savepoint", ""),
			rule(Release, "release", ""),
			rule(RollbackTo, "rollback to, rollback * to", ""),
			rule(Begin, "begin, start transaction", ""),
			rule(Commit, "commit, end", ""),
			rule(Rollback, "rollback, abort", ""),
			rule(MayCommitOutside, "call, do", ""),
		},
	}
})
