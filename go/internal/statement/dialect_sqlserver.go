package statement

import (
	"strings"
	"sync"
)

// SQLServer returns Transact-SQL's dialect.
func SQLServer() *Dialect {
	return &Dialect{grammar: sqlserverGrammar(), Syntax: Syntax{
		brackets:          true,
		nestedComments:    true,
		lineEnds:          "\n",
		variables:         true,
		placeholderPrefix: "@dbhub", // not @p1, which the batch may declare for itself
		batches:           true,
	}}
}

var sqlserverGrammar = sync.OnceValue(func() *grammar {
	const routines = `create proc, create procedure, create function, create trigger, create or alter
		alter proc, alter procedure, alter function, alter trigger`
	return &grammar{
		definitions: phrasesOf(routines),

		// Any other first word would be run as a procedure's name.
		queries: phrasesOf("select, with, declare, set, print, if, while, begin, waitfor"),
		// A statement can start at any token, so every word that starts a write counts wherever it stands.
		writes: phrasesOf(`insert, update, delete, merge, into, truncate, writetext, updatetext, bulk
			create, alter, drop, add, trigger, rename object, grant, deny, revoke, exec, execute, setuser, revert, use, set
			tran, transaction, commit, rollback, save, backup, restore, dump, load database, load log, dbcc, kill, shutdown
			reconfigure, checkpoint, openrowset, openquery, opendatasource, next value for, with log
			receive, send on, begin dialog, begin conversation, end conversation, move conversation, get conversation
			updlock, xlock, tablock, tablockx, holdlock`),
		exceptions: phrasesOf(`merge join, merge union, use hint, use plan, into @, set @, set nocount, set statistics
			set transaction isolation level, set datefirst, set dateformat, set language, set lock_timeout
			set ansi_nulls, set ansi_warnings, set arithabort, set quoted_identifier`),

		sideEffects: strings.Fields(`xp_* sp_* fn_dump_dblog fn_get_audit_file* fn_trace_gettable fn_xe_file_target_read_file
			dm_os_file_exists dm_os_enumerate_filesystem`),

		controls: []controlRule{
			rule(Transactional, routines, ""),
			rule(SelfManaged, "", "begin tran, begin transaction, begin distributed, commit, rollback"),
			rule(Alone, "", `create database, alter database, drop database, backup, restore, reconfigure, kill
				create fulltext, alter fulltext, drop fulltext`),
		},
	}
})

// sqlserverStatements are the common first words that cannot be a procedure's name, which needs no EXEC there.
var sqlserverStatements = phrasesOf("select, with, declare, set, print, if, while, begin, insert, update, delete, merge, truncate, create, alter, drop, grant, deny, revoke, use")

// CallsProcedure reports whether a batch may run a procedure or SQL from a string, and so may commit unseen.
func (s *Statement) CallsProcedure() bool {
	return !s.dialect.definitions.starts(s.code) && (s.code.has("exec", "execute") || !sqlserverStatements.starts(s.code.head()))
}
