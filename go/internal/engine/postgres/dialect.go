package postgres

import (
	_ "embed"
	"sync"

	"dsh-dbhub-live/internal/statement"
)

// Every function that pg_catalog declares stable or immutable, and the volatile
// ones, there and in common extensions, that only report or compute. Any other
// volatile function without a readable body is a write.
//
//go:embed builtins.txt
var builtins string

// Dialect returns PostgreSQL's dialect for a value of standard_conforming_strings, which is on by default.
func Dialect(standardStrings bool) *statement.Dialect {
	return &statement.Dialect{Grammar: grammar(), Syntax: statement.Syntax{
		BackslashEscapes:    !standardStrings,
		DollarQuotes:        true,
		PrefixedQuotes:      true,
		QuotedNamesKeepCase: true,
		LineEnds:            "\r\n",
		NestedComments:      true,
		ClosingCommands:     `\g \G \gx`,
		PsqlScripts:         true,
		PlaceholderPrefix:   "$",
		MaxParameters:       65535,
		DollarNumbers:       true,
		QuestionOperator:    true,
		ArrayParameters:     true,
	}}
}

var grammar = sync.OnceValue(func() *statement.Grammar {
	return &statement.Grammar{
		Definitions: "create",
		Bodies:      "begin atomic * *", // not an empty one, which ends in the same piece

		Queries:    "select, with, values, table, show",
		Explains:   "explain",
		Writes:     "into, for update, for no key update, for share, for key share",
		Exceptions: "as *", // any keyword may be a column's label

		// With those of the servers that speak PostgreSQL's protocol.
		Verbs: `select insert update delete create alter drop show explain with set call begin commit rollback start
			end abort savepoint release reset truncate merge values table do grant revoke lock prepare execute
			deallocate declare fetch move close copy comment analyze analyse vacuum reindex cluster refresh discard
			listen unlisten notify load checkpoint import reassign security repack wait upsert unload backup restore
			export cancel`,

		NamedSettings:   true,
		SetConfig:       true,
		Cursors:         true,
		PreparedQueries: true,

		HarmlessSettings: `search_path timezone datestyle intervalstyle timezone_abbreviations extra_float_digits
			bytea_output xmloption xmlbinary lc_monetary lc_numeric lc_time default_text_search_config
			application_name client_min_messages role session_authorization row_security array_nulls
			transform_null_equals quote_all_identifiers escape_string_warning check_function_bodies
			default_tablespace default_table_access_method enable_* jit jit_above_cost jit_inline_above_cost
			jit_optimize_above_cost geqo* cpu_* parallel_* max_parallel_workers* min_parallel_* seq_page_cost
			random_page_cost effective_cache_size effective_io_concurrency from_collapse_limit join_collapse_limit
			constraint_exclusion cursor_tuple_fraction plan_cache_mode recursive_worktable_factor force_parallel_mode
			debug_parallel_query work_mem maintenance_work_mem hash_mem_multiplier temp_buffers
			gin_fuzzy_search_limit synchronize_seqscans default_statistics_target stats_fetch_consistency
			track_io_timing synchronous_commit statement_timeout lock_timeout transaction_timeout
			idle_in_transaction_session_timeout transaction_isolation default_transaction_isolation
			transaction_deferrable default_transaction_deferrable`,
		LimitedSettings: map[string]statement.Names{
			"transaction_read_only": "1 on true", "default_transaction_read_only": "1 on true",
			"client_encoding": "utf8 utf-8 unicode",
		},
		// These extensions audit or protect the data. Other names with a dot are an application's own.
		ReservedSettings: "pgaudit.* pg_stat_statements.* sepgsql.* anon.* set_user.* supautils.* rds.*",
		SpelledSettings: map[string]string{
			"time": "timezone", "schema": "search_path", "names": "client_encoding", "xml": "xmloption",
			"authorization": "session_authorization",
		},
		NoEscapesSetting: "standard_conforming_strings",
		LexerSettings:    "standard_conforming_strings client_encoding names",
		SearchPath:       true,
		GuardSettings:    "read_only statement_timeout lock_timeout timeout%",

		SetUps: `set, reset, prepare, deallocate, declare, close, listen, unlisten, lock, load, discard, create temp
			create temporary, create local, create global, create or replace temp, create or replace temporary`,
		Transient: "set local, set transaction, set constraints, reset, deallocate, close, unlisten, lock, discard",
		Lingering: `set_config, create temp, create temporary, into temp, into temporary, pg_advisory_lock
			pg_try_advisory_lock, pg_advisory_lock_shared, pg_try_advisory_lock_shared`,
		Leftovers: []statement.Leftover{
			{Marks: "temp temporary pg_temp", Cleanup: []string{"DISCARD TEMP"}},
			{Marks: "hold", Cleanup: []string{"CLOSE ALL"}},
			{Marks: "listen", Cleanup: []string{"UNLISTEN *"}},
			{Marks: "pg_advisory_lock* pg_try_advisory_lock*",
				Cleanup: []string{"SELECT pg_catalog.pg_advisory_unlock_all()"}},
			{Marks: "set_config", Cleanup: []string{"RESET ALL", "RESET ROLE", "RESET SESSION AUTHORIZATION"}},
		},

		InsertIDs:        "lastval currval",
		IDsFromSequences: true,

		SideEffects: `nextval setval set_config pg_notify pg_advisory_* pg_try_advisory_*
			pg_cancel_backend pg_terminate_backend pg_reload_conf pg_stat_reset* pg_stat_statements_reset
			lo_creat lo_create lo_from_bytea lo_put lo_unlink lo_truncate* lowrite lo_import lo_export
			pg_read_file* pg_read_binary_file pg_stat_file pg_ls_dir pg_file_*
			query_to_xml* cursor_to_xml* ts_stat ts_rewrite crosstab* connectby xpath_table dblink*`,
		RunsSQL:       "crosstab* query_to_xml* ts_stat",
		RunsSecondSQL: "crosstab*",
		Builtins:      builtins,
		BeforeParenthesis: `all, and, any, array, as, asymmetric, between, bigint, bit, case, cast, char, character
			coalesce, dec, decimal, distinct, else, except, exists, extract, float, for, from, greatest, group, grouping
			having, in, intersect, interval, lateral, least, limit, nchar, not, nullif, numeric, offset, on, only, or
			overlay, position, row, select, some, substring, symmetric, then, time, timestamp, to, trim, union, using
			values, varchar, variadic, when, where, current_time, current_timestamp, localtime, localtimestamp
			returning, xmlattributes, xmlconcat, xmlelement, xmlforest, xmlparse, xmlserialize, xmltable`,
		BuiltinSchema: "pg_catalog",
		Overloading:   true,
		MemberCalls:   true,

		EscapingCommands: `copy, set, reset, lock, load, do, notify, listen, unlisten, checkpoint, cluster
			reindex, vacuum, analyze, analyse, explain, discard, prepare, deallocate`,
		HarmlessCommands: `set local search_path, set local work_mem, set local time zone, set local timezone
			set search_path, set work_mem, set time zone, set timezone`,
		AnonymousBlocks: true,

		Changes: statement.ChangeGrammar{
			Returning:         "returning",
			Only:              true,
			AliasNamesColumns: true,

			WithSession: []string{"lastval", "currval", "pg_backend_pid"},
			WithTransaction: []string{"now", "transaction_timestamp", "current_date", "current_time",
				"current_timestamp", "localtime", "localtimestamp", "age", "'now'", "'today'", "'tomorrow'", "'yesterday'"},
			WithTime: []string{"clock_timestamp", "statement_timestamp", "timeofday"},
			AtRandom: []string{"random", "random_normal", "gen_random_uuid", "gen_random_bytes", "gen_salt", "uuidv4",
				"uuidv7", "uuid_generate_v1", "uuid_generate_v1mc", "uuid_generate_v4", "array_sample", "array_shuffle",
				"pg_sleep", "txid_current", "pg_current_xact_id"},
		},

		RunLater: "create, alter, grant, revoke",
		Lasting:  "copy",
		Controls: []statement.ControlRule{
			{Control: statement.Unsupported, Starts: "prepare transaction"},
			{Control: statement.Transactional, Starts: "cluster *"},
			{Control: statement.OutsideTransaction, Starts: `commit prepared, rollback prepared, vacuum, cluster
				discard all, alter system, create database, drop database, create tablespace, drop tablespace
				create subscription, alter subscription, drop subscription`},
			{Control: statement.OutsideTransaction, Starts: "create index, create unique index, drop index, alter table",
				Contains: "concurrently"},
			{Control: statement.OutsideTransaction, Starts: "reindex",
				Contains: "concurrently, schema, database, system"},
			{Control: statement.OutsideTransaction, Starts: "alter database", Contains: "set tablespace"},
			{Control: statement.Savepoint, Starts: "savepoint"},
			{Control: statement.Release, Starts: "release"},
			{Control: statement.RollbackTo, Starts: "rollback to, rollback * to"},
			{Control: statement.Begin, Starts: "begin, start transaction"},
			{Control: statement.Commit, Starts: "commit, end"},
			{Control: statement.Rollback, Starts: "rollback, abort"},
			{Control: statement.MayCommitOutside, Starts: "call, do"},
		},
	}
})
