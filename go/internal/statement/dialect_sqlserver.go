package statement

import (
	"strings"
	"sync"
)

// SQLServer returns Transact-SQL's dialect.
func SQLServer() *Dialect {
	return &Dialect{grammar: sqlserverGrammar(), Syntax: Syntax{
		brackets:           true,
		nestedComments:     true,
		lineEnds:           "\n",
		variables:          true,
		variableParameters: true,
		placeholderPrefix:  "@dbhub", // not @p1, which the batch may declare for itself
		batches:            true,
	}}
}

var sqlserverGrammar = sync.OnceValue(func() *grammar {
	const routines = `create proc, create procedure, create function, create trigger, create or alter
		alter proc, alter procedure, alter function, alter trigger`
	return &grammar{
		runLater: sequencesOf(routines),

		// The server takes 2,100, of which sp_executesql needs two.
		maxParameters: 2098,

		// Any other first word would be run as a procedure's name.
		queries: sequencesOf(`select, with, declare, set, print, raiserror, if, while, begin, waitfor
			use, commit, rollback, save, open, fetch, close, deallocate`),
		// A statement can start at any token, so every word that starts a write counts wherever it stands.
		writes: sequencesOf(`insert, update, delete, merge, into, truncate, writetext, updatetext, bulk
			create, alter, drop, add, trigger, rename object, rename database, grant, deny, revoke
			exec, execute, setuser, revert, set, open symmetric key, open master key
			begin distributed, backup, restore, dump, load database, load log, dbcc, kill, shutdown
			reconfigure, checkpoint, openrowset, openquery, opendatasource, next value for
			with log, nowait * log, seterror * log
			receive, send on, begin dialog, begin conversation, end conversation, move conversation, get conversation
			updlock, xlock, tablock, tablockx, holdlock, serializable, repeatableread, scroll_locks
			` + guardOptions),
		exceptions: sequencesOf(`merge join, merge union, with log as, into @, insert @, insert into @
			set @, set transaction isolation level read, set transaction isolation level snapshot, ` + settingsOf(harmlessOptions)),

		insertIDs:     names{"scope_identity", "identity"},
		guardSettings: strings.Fields("@@trancount @@lock_timeout"),
		lingering:     sequencesOf("use, execute as, exec as, set identity_insert, " + settingsOf(harmlessOptions)),

		// Prefixes, since the server ignores spaces at the end of a quoted name.
		sideEffects: strings.Fields(`xp_* sp_* fn_dump_dblog* fn_full_dblog* fn_get_audit_file* fn_trace_gettable*
			fn_xe_file_target_read_file* fn_xe_telemetry_blob_target_read_file* fn_msxe_read_event_stream*
			dm_os_file_exists* dm_os_enumerate_filesystem* ai_generate_embeddings`),

		controls: []controlRule{
			rule(OutsideTransaction, routines, "native_compilation"),
			rule(Transactional, routines, ""),
			rule(SelfManaged, "", "begin tran, begin transaction, begin distributed, commit, save tran, save transaction"),
			rule(OutsideTransaction, "", `create database, alter database, drop database, backup, restore, reconfigure, kill, shutdown
				create fulltext, alter fulltext, drop fulltext, resumable = on, memory_optimized = on
				sp_configure, sp_addlinkedserver, sp_addlinkedsrvlogin, sp_dropserver, dbcc shrinkfile, dbcc shrinkdatabase`),
			rule(SelfManaged, "", "rollback"), // after ALTER DATABASE, which may end in WITH ROLLBACK IMMEDIATE
		},
	}
})

const (
	// harmlessOptions change only how this session reads and reports.
	harmlessOptions = `ansi_null_dflt_off ansi_null_dflt_on ansi_nulls ansi_padding ansi_warnings arithabort arithignore
		concat_null_yields_null cursor_close_on_commit datefirst dateformat deadlock_priority forceplan language
		lock_timeout nocount numeric_roundabort quoted_identifier rowcount showplan_all showplan_text showplan_xml
		statistics textsize xact_abort`
	// guardOptions could keep a read's transaction from being opened. One SET may list them behind a harmless option.
	guardOptions = "noexec, parseonly, fmtonly, implicit_transactions, ansi_defaults, remote_proc_transactions"
)

func settingsOf(options string) string {
	return "set " + strings.Join(strings.Fields(options), ", set ")
}
