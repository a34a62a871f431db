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
		runLater: phrasesOf(routines),

		// Any other first word would be run as a procedure's name.
		queries: phrasesOf("select, with, declare, set, print, raiserror, if, while, begin, waitfor"),
		// A statement can start at any token, so every word that starts a write counts wherever it stands.
		writes: phrasesOf(`insert, update, delete, merge, into, truncate, writetext, updatetext, bulk
			create, alter, drop, add, trigger, rename object, rename database, grant, deny, revoke
			exec, execute, setuser, revert, use, set, open symmetric key, open master key
			tran, transaction, commit, rollback, save, backup, restore, dump, load database, load log, dbcc, kill, shutdown
			reconfigure, checkpoint, openrowset, openquery, opendatasource, next value for
			with log, nowait * log, seterror * log
			receive, send on, begin dialog, begin conversation, end conversation, move conversation, get conversation
			updlock, xlock, tablock, tablockx, holdlock, serializable, repeatableread, scroll_locks`),
		exceptions: phrasesOf(`merge join, merge union, use hint (, use plan, with log as, into @, insert @, insert into @
			set @, set statistics, set datefirst, set dateformat, set language, set lock_timeout, set deadlock_priority
			set transaction isolation level read, set transaction isolation level snapshot, ` + switchings(`nocount xact_abort
			ansi_nulls ansi_padding ansi_warnings arithabort concat_null_yields_null numeric_roundabort quoted_identifier`)),

		// Prefixes, since the server ignores spaces at the end of a quoted name.
		sideEffects: strings.Fields(`xp_* sp_* fn_dump_dblog* fn_full_dblog* fn_get_audit_file* fn_trace_gettable*
			fn_xe_file_target_read_file* fn_xe_telemetry_blob_target_read_file* fn_msxe_read_event_stream*
			dm_os_file_exists* dm_os_enumerate_filesystem* ai_generate_embeddings`),

		controls: []controlRule{
			rule(Transactional, routines, ""),
			rule(SelfManaged, "", "begin tran, begin transaction, begin distributed, commit"),
			rule(Alone, "", `create database, alter database, drop database, backup, restore, reconfigure, kill, shutdown
				create fulltext, alter fulltext, drop fulltext, resumable = on`),
			rule(SelfManaged, "", "rollback"), // after ALTER DATABASE, which may end in WITH ROLLBACK IMMEDIATE
		},
	}
})

// switchings spells out SET ON and SET OFF for each option, so that no other, such as NOEXEC, can be listed behind it.
func switchings(options string) string {
	var list string
	for option := range strings.FieldsSeq(options) {
		list += "set " + option + " on, set " + option + " off, "
	}
	return list
}
