package statement

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
)

// Flavor is the kind of server behind MySQL's protocol.
type Flavor int

// MySQL8 includes the later versions.
const (
	MySQL5 Flavor = iota
	MySQL8
	MariaDB
)

// The functions that a flavor has in all its versions, as checked on MySQL 5.7.20 and 8.0.19 to 9.6, and MariaDB 10.11.
var (
	//go:embed builtins/mysql.txt
	mysqlBuiltins string
	//go:embed builtins/mysql_8.txt
	addedInMySQL8 string
	//go:embed builtins/mariadb.txt
	mariadbBuiltins string
)

// The functions that only some versions have. In the others, the name is free for a stored function.
//
//go:embed builtins/mysql_family_at_times.txt
var mysqlFamilyAtTimes string

var mysqlGrammars = [...]func() *grammar{
	MySQL5:  sync.OnceValue(func() *grammar { return mysqlFamily(mysqlBuiltins) }),
	MySQL8:  sync.OnceValue(func() *grammar { return mysqlFamily(mysqlBuiltins + addedInMySQL8) }),
	MariaDB: sync.OnceValue(func() *grammar { return mysqlFamily(mariadbBuiltins) }),
}

// MySQL returns the dialect of MySQL or MariaDB for a value of sql_mode.
func MySQL(flavor Flavor, sqlMode string) *Dialect {
	modes := strings.Split(sqlMode, ",")
	return &Dialect{grammar: mysqlGrammars[flavor](), Syntax: Syntax{
		backslashEscapes:    !slices.Contains(modes, "NO_BACKSLASH_ESCAPES"),
		doubleQuotedStrings: !slices.Contains(modes, "ANSI_QUOTES"),
		backticks:           true,
		brackets:            flavor == MariaDB && slices.Contains(modes, "MSSQL"),
		lineEnds:            "\n",
		variables:           true,
		castsDecimals:       true,
		mysqlWords:          true,
	}}
}

func mysqlFamily(builtins string) *grammar {
	return &grammar{
		definitions:   sequencesOf("create, alter, begin not atomic"),
		bodies:        sequencesOf("procedure, function, trigger, event, package, begin not atomic"),
		blocks:        sequencesOf("if, case, loop, while, repeat, for"),
		nestedBlocks:  true,
		lexerSettings: []string{"sql_mode", "names", "character", "charset"},

		maxParameters: 65535,

		queries:    sequencesOf("select, with, values, table, show, help, checksum table, do"),
		explains:   sequencesOf("explain, describe, desc, analyze"),
		writes:     sequencesOf("into, for update, for share, lock in share mode"),
		exceptions: sequencesOf("into @"),

		// With those of TiDB, OceanBase, Doris and StarRocks.
		verbs: strings.Fields(`select insert update delete create alter drop show explain with set use call begin commit
			rollback start savepoint release replace truncate rename describe desc values table do grant revoke lock unlock
			prepare execute deallocate analyze check checksum optimize repair flush reset kill load import handler help get
			signal resignal xa purge change stop install uninstall cache clone restart shutdown binlog backup declare if case
			loop while repeat for admin trace split flashback recover restore batch plan query calibrate traffic recommend
			distribute merge export cancel pause resume refresh sync switch submit build clean warm unset add copy`),
		takesClientFile: sequencesOf("load data local, load data * local, load xml local, load xml * local"),

		judgeSession:     mysqlSession,
		harmlessSettings: strings.Fields(mysqlHarmlessSettings),
		limitedSettings:  mysqlLimitedSettings,
		guardSettings:    strings.Fields("read_only autocommit in_transaction lock_wait timeout% execution_time statement_time"),
		setUps:           sequencesOf("use, set, prepare, deallocate, lock, unlock, create temporary, create or replace temporary, drop temporary"),
		notSetUps:        sequencesOf("set password, set default role, set statement, set resource, set config"),
		passing:          sequencesOf("set transaction, deallocate, unlock, drop temporary"),
		lingering:        sequencesOf("get_lock (, with read lock, for export"),
		insertIDs:        names{"last_insert_id", "identity"},
		lastCounts:       names{"row_count", "found_rows"},
		looksBack:        sequencesOf("row_count, show warnings, show errors, show count, get diagnostics, get current, warning_count, error_count"),
		looksFarBack: sequencesOf(`found_rows, show status, show session status, show local status, show profile, show profiles
			session_status, profiling, optimizer_trace, events_statements_history`),

		sideEffects: strings.Fields(`get_lock release_lock release_all_locks service_get_* service_release_locks
			load_file nextval setval sys_exec sys_eval sys_set sys_bineval spider_* mroonga_command
			group_replication_* asynchronous_connection_failover_* innodb_redo_log_* innodb_set_open_files_limit
			keyring_* version_tokens_* audit_api_* audit_log_* mysql_firewall_* set_firewall_* read_firewall_*
			load_rewrite_rules masking_dictionar* gen_dictionary_drop gen_dictionary_load`),
		advancesSequence: sequencesOf("next value for"),
		dottedSequences:  builtins == mariadbBuiltins,
		strictCalls:      true,
		builtins:         builtins,
		builtinsAtTimes:  mysqlFamilyAtTimes,
		beforeParenthesis: sequencesOf(`against, all, and, any, as, between, binary, by, case, cast, char, columns, datetime
			decimal, distinct, div, else, elseif, except, exists, float, from, having, if, in, index, int, intersect
			interval, join, json_table, key, lateral, like, match, mod, not, on, or, over, partition, regexp, return
			rlike, row, select, some, straight_join, then, union, using, values, varchar, when, where, while, xor`),

		escapes: sequencesOf(`into outfile, into dumpfile, kill, shutdown, flush *, purge, reset master, reset slave, reset replica
			reset persist, reset binary, prepare * from, execute immediate, start transaction, start slave, start replica
			stop slave, stop replica, change master, change replication, commit, xa *, install plugin, install component
			install soname, uninstall *, lock table, lock tables, lock instance, backup stage, backup lock
			set transaction, set * transaction, set names, set character, set charset, set statement, set password, set role
			language javascript, character_set_client`),
		scopes: sequencesOf("global, session, local, persist, persist_only"),

		runLater:                     sequencesOf("create, alter, grant, revoke"),
		lasting:                      sequencesOf("set global, set persist, set persist_only, into outfile, into dumpfile, kill, flush *, purge, reset *"),
		plansRunSubqueries:           true,
		hasTablesWithoutTransactions: true,
		controls: []controlRule{
			rule(Unsupported, "xa start, xa begin", ""),
			rule(MayCommit, "begin not atomic, call, execute, if, case, loop, while, repeat, for, set statement", ""),
			rule(Savepoint, "savepoint", ""),
			rule(Release, "release", ""),
			rule(RollbackTo, "rollback to, rollback work to", ""),
			rule(Begin, "begin, start transaction", ""),
			rule(Commit, "commit", ""),
			rule(Rollback, "rollback", ""),
			rule(CommitsImplicitly, "set password, set default role", ""),
			rule(Transactional, "set", ""), // the engine sees for itself if it turns autocommit on
			rule(Transactional, `select, with, values, table, show, help, explain, describe, desc, do, insert, update, delete
				replace, load data, load xml, use, prepare, deallocate, create temporary, create or replace temporary
				drop temporary, get, signal, handler`, ""),
			rule(CommitsImplicitly, "", ""),
		},
	}
}
