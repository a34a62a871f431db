package mysql

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"dsh-dbhub-live/internal/statement"
)

// Flavor is the kind of server behind MySQL's protocol.
type Flavor int

// FlavorMySQL8 includes the later versions.
const (
	FlavorMySQL5 Flavor = iota
	FlavorMySQL8
	FlavorMariaDB
)

// The functions that a flavor has in all its versions, as checked on MySQL 5.7.20 and 8.0.19 to 9.6, and MariaDB 10.11.
var (
	//go:embed builtins/mysql.txt
	mysqlBuiltins string
	//go:embed builtins/mysql_8.txt
	addedInMySQL8 string
	//go:embed builtins/mariadb.txt
	mariadbBuiltins string
	// The functions that only some versions have. In the others, the name is free for a stored function.
	//go:embed builtins/mysql_family_at_times.txt
	mysqlFamilyAtTimes string
)

var grammars = [...]func() *statement.Grammar{
	FlavorMySQL5:  sync.OnceValue(func() *statement.Grammar { return grammar(mysqlBuiltins, false) }),
	FlavorMySQL8:  sync.OnceValue(func() *statement.Grammar { return grammar(mysqlBuiltins+addedInMySQL8, false) }),
	FlavorMariaDB: sync.OnceValue(func() *statement.Grammar { return grammar(mariadbBuiltins, true) }),
}

// Dialect returns the dialect of MySQL or MariaDB for a value of sql_mode and a client character set.
// Either may be empty, for the default.
func Dialect(flavor Flavor, sqlMode, charset string) *statement.Dialect {
	modes := strings.Split(sqlMode, ",")
	return &statement.Dialect{Grammar: grammars[flavor](), Syntax: statement.Syntax{
		BackslashEscapes:    !slices.Contains(modes, "NO_BACKSLASH_ESCAPES"),
		DoubleQuotedStrings: !slices.Contains(modes, "ANSI_QUOTES"),
		Backticks:           true,
		Brackets:            flavor == FlavorMariaDB && slices.Contains(modes, "MSSQL"),
		LineEnds:            "\n",
		HashComments:        true,
		DashesNeedSpace:     true,
		ConditionalComments: true,
		LooseNames:          true,
		BareBackslashes:     true, // \N is NULL, and needs no space after it
		SingleByte:          charset != "" && !strings.HasPrefix(charset, "utf8"),
		Variables:           true,
		DottedVariables:     true,
		ClosingCommands:     `\g \G`,
		DelimiterCommand:    true,
		UseEndsAtLine:       true,
		MaxParameters:       65535,
		CastsDecimals:       true,
	}}
}

// In these character sets no byte of a longer character can be taken for a quote or a backslash.
const asciiSafeCharsets = "utf8 utf8mb3 utf8mb4 latin1 ascii binary"

func grammar(builtins string, hasSequences bool) *statement.Grammar {
	return &statement.Grammar{
		Definitions:  "create, alter, begin not atomic",
		Bodies:       "procedure, function, trigger, event, package, begin not atomic",
		Blocks:       "if, case, loop, while, repeat, for",
		NestedBlocks: true,

		Queries:    "select, with, values, table, show, help, checksum table, do",
		Explains:   "explain, describe, desc, analyze",
		Writes:     "into, for update, for share, lock in share mode",
		Exceptions: "into @",

		// With those of TiDB, OceanBase, Doris and StarRocks.
		Verbs: `select insert update delete create alter drop show explain with set use call begin commit rollback
			start savepoint release replace truncate rename describe desc values table do grant revoke lock unlock
			prepare execute deallocate analyze check checksum optimize repair flush reset kill load import handler
			help get signal resignal xa purge change stop install uninstall cache clone restart shutdown binlog
			backup declare if case loop while repeat for admin trace split flashback recover restore batch plan query
			calibrate traffic recommend distribute merge export cancel pause resume refresh sync switch submit build
			clean warm unset add copy`,

		UseCommand:      true,
		AssignmentLists: true,
		SetStatement:    true,

		HarmlessSettings: `time_zone sql_mode autocommit timestamp lc_time_names lc_messages default_week_format
			div_precision_increment group_concat_max_len block_encryption_mode windowing_use_high_precision old_mode
			character_set_results character_set_connection collation_connection default_collation_for_utf8mb4
			optimizer_switch optimizer_trace* optimizer_search_depth optimizer_prune_level
			optimizer_use_condition_selectivity eq_range_index_dive_limit range_optimizer_max_mem_size
			join_cache_level use_stat_tables in_predicate_conversion_threshold explain_format
			explain_json_format_version end_markers_in_json profiling profiling_history_size sort_buffer_size
			join_buffer_size read_buffer_size read_rnd_buffer_size tmp_table_size max_heap_table_size max_sort_length
			max_length_for_sort_data max_join_size max_seeks_for_key max_error_count big_tables
			cte_max_recursion_depth max_recursive_iterations max_sp_recursion_depth standard_compliant_cte
			sql_select_limit sql_big_selects sql_buffer_result sql_safe_updates sql_notes sql_warnings
			sql_auto_is_null sql_quote_show_create show_create_table_verbosity information_schema_stats_expiry
			query_cache_type foreign_key_checks unique_checks transaction_isolation tx_isolation
			system_versioning_asof default_regex_flags max_execution_time max_statement_time lock_wait_timeout
			innodb_lock_wait_timeout net_read_timeout net_write_timeout wait_timeout interactive_timeout
			innodb_parallel_read_threads`,
		LimitedSettings: map[string]statement.Names{
			"names": asciiSafeCharsets, "character_set_client": asciiSafeCharsets,
			"transaction_read_only": "1 on true", "tx_read_only": "1 on true",
		},
		LexerSettings: "sql_mode names character charset",
		QuotingModes:  true,
		GuardSettings: "read_only autocommit in_transaction lock_wait timeout% execution_time statement_time",

		SetUps: `use, set, prepare, deallocate, lock, unlock, create temporary, create or replace temporary
			drop temporary`,
		NotSetUps: "set password, set default role, set statement, set resource, set config",
		Transient: "set transaction, deallocate, unlock, drop temporary",
		Lingering: "get_lock (, with read lock, for export",

		UserVariables:    true,
		SettableInsertID: true,
		InsertIDs:        "last_insert_id identity",
		LastCounts:       "row_count found_rows",
		LooksBack: `row_count, show warnings, show errors, show count, get diagnostics, get current, warning_count
			error_count`,
		LooksFarBack: `found_rows, show status, show session status, show local status, show profile, show profiles
			session_status, profiling, optimizer_trace, events_statements_history`,

		SideEffects: `get_lock release_lock release_all_locks service_get_* service_release_locks
			load_file nextval setval sys_exec sys_eval sys_set sys_bineval spider_* mroonga_command
		group_replication_* asynchronous_connection_failover_* innodb_redo_log_* innodb_set_open_files_limit
		keyring_* version_tokens_* audit_api_* audit_log_* mysql_firewall_* set_firewall_* read_firewall_*
			load_rewrite_rules masking_dictionar* gen_dictionary_drop gen_dictionary_load`,
		AdvancesSequence: "next value for",
		DottedSequences:  hasSequences,
		StrictCalls:      true,
		Builtins:         builtins,
		BuiltinsAtTimes:  mysqlFamilyAtTimes,
		BeforeParenthesis: `against, all, and, any, as, between, binary, by, case, cast, char, columns, datetime
			decimal, distinct, div, else, elseif, except, exists, float, from, having, if, in, index, int, intersect
			interval, join, json_table, key, lateral, like, match, mod, not, on, or, over, partition, regexp, return
			rlike, row, select, some, straight_join, then, union, using, values, varchar, when, where, while, xor`,

		Escapes: `into outfile, into dumpfile, kill, shutdown, flush *, purge, reset master, reset slave, reset replica
			reset persist, reset binary, prepare * from, execute immediate, start transaction, start slave, start replica
			stop slave, stop replica, change master, change replication, commit, xa *, install plugin, install component
			install soname, uninstall *, lock table, lock tables, lock instance, backup stage, backup lock
			set transaction, set * transaction, set names, set character, set charset, set statement, set password, set role
			language javascript, character_set_client`,
		Scopes: "global, session, local, persist, persist_only",

		Changes: statement.ChangeGrammar{
			Modifiers:             []string{"low_priority", "high_priority", "delayed", "quick", "ignore"},
			Returning:             "returning",
			JoinsHoldTarget:       true,
			AssignsInOrder:        true,
			CascadesSkipTriggers:  true,
			CountsCollisions:      true,
			UnionTakesParentheses: true,

			WithSession: []string{"last_insert_id", "connection_id", "lastval"},
			WithTime: []string{"now", "sysdate", "curdate", "curtime", "unix_timestamp", "current_date", "current_time",
				"current_timestamp", "localtime", "localtimestamp", "utc_date", "utc_time", "utc_timestamp"},
			AtRandom: []string{"rand", "uuid", "uuid_short", "uuid_v4", "uuid_v7", "sys_guid", "random_bytes", "sleep",
				"row_count", "found_rows", "rownum"},
		},

		RunLater: "create, alter, grant, revoke",
		Lasting: `set global, set persist, set persist_only, into outfile, into dumpfile, kill, flush *, purge
			reset *`,
		TablesWithoutTransactions: true,
		Controls: []statement.ControlRule{
			{Control: statement.Unsupported, Starts: "xa start, xa begin"},
			{Control: statement.MayCommit, Starts: `begin not atomic, call, execute, if, case, loop, while, repeat
				for, set statement`},
			{Control: statement.Savepoint, Starts: "savepoint"},
			{Control: statement.Release, Starts: "release"},
			{Control: statement.RollbackTo, Starts: "rollback to, rollback work to"},
			{Control: statement.Begin, Starts: "begin, start transaction"},
			{Control: statement.Commit, Starts: "commit"},
			{Control: statement.Rollback, Starts: "rollback"},
			{Control: statement.CommitsImplicitly, Starts: "set password, set default role"},
			{Control: statement.Transactional, Starts: "set"}, // the engine sees for itself if it turns autocommit on
			{Control: statement.Transactional, Starts: `select, with, values, table, show, help, explain, describe
				desc, do, insert, update, delete, replace, load data, load xml, use, prepare, deallocate
				create temporary, create or replace temporary, drop temporary, get, signal, handler`},
			{Control: statement.CommitsImplicitly},
		},
	}
}
