package statement_test

import (
	"strings"
	"testing"

	"dsh-dbhub-live/internal/statement"
)

func parseTransactSQL(t *testing.T, sql string) []*statement.Statement {
	t.Helper()
	script, err := sqlserver.Parse(sql, nil)
	if err != nil {
		t.Fatalf("%q: %v", sql, err)
	}
	return script
}

// whyTransactSQLWrites is empty if every batch is a read.
func whyTransactSQLWrites(t *testing.T, sql string) (reasons string) {
	t.Helper()
	for _, batch := range parseTransactSQL(t, sql) {
		reasons += batch.Write.String()
	}
	return reasons
}

func TestSQLServerLetsHarmlessReadsPass(t *testing.T) {
	t.Parallel()
	for _, sql := range []string{
		// Queries.
		"SELECT TOP (5) WITH TIES * FROM items ORDER BY qty",
		"SELECT * FROM items ORDER BY id OFFSET 1 ROWS FETCH NEXT 2 ROWS ONLY",
		";WITH c AS (SELECT 1 n UNION ALL SELECT n + 1 FROM c WHERE n < 9) SELECT * FROM c OPTION (MAXRECURSION 10)",
		"WITH log AS (SELECT 1 n) SELECT LOG(n) FROM log",
		"(SELECT 1) UNION (SELECT 2)",
		"SELECT 1 SELECT 2",
		"SELECT 1\nGO\nSELECT 2\ngo -- done",
		"SELECT * FROM items i CROSS APPLY STRING_SPLIT(i.note, ';')",
		"SELECT * FROM (SELECT name, qty FROM items) s PIVOT (SUM(qty) FOR name IN ([bolt], [nut])) p",
		"SELECT * FROM items FOR SYSTEM_TIME AS OF '2024-03-01'",
		"SELECT name FROM items FOR JSON PATH",
		"SELECT STUFF((SELECT ',' + name FROM items FOR XML PATH(''), TYPE).value('.', 'nvarchar(max)'), 1, 1, '')",
		"SELECT * FROM OPENJSON('[1]') WITH (n int '$')",
		"SELECT PERCENTILE_CONT(0.5) WITHIN GROUP (ORDER BY qty) OVER () FROM items",
		"SELECT name FROM items GROUP BY name WITH ROLLUP",
		"SELECT geography::Point(1, 2, 4326).STAsText(), hierarchyid::GetRoot()",
		"SELECT $1.50, 0xDEADBEEF, 1e3, 1.5E-2, $IDENTITY FROM items",
		"SELECT 编号 FROM 订单 WHERE 客户 = N'张三'",
		"SELECT * FROM other.dbo.items, #scratch",

		// Words that only look like writes.
		"SELECT [update], [delete], \"into\", last_update FROM flags",
		"SELECT [a]]; DELETE FROM items --] FROM flags",
		"SELECT * FROM items WHERE note = 'it''s; DELETE FROM items'",
		`SELECT 'c:\', 'DROP TABLE items'`,
		"SELECT 1 -- DELETE FROM items\r\n",
		"SELECT 1 /* a /* nested */ DELETE FROM items */",
		"DECLARE @delete int = 1, @exec int SELECT @delete, @@TRANCOUNT",
		"SELECT created, updated_at, deleted, inserted, execution_count, transaction_id FROM audit",
		"SELECT REPLACE(name, 'a', 'b'), sp_name, xp_total FROM items",

		// Hints that hold no lock.
		"SELECT * FROM items WITH (NOLOCK)",
		"SELECT * FROM items WITH (READPAST, ROWLOCK, NOWAIT, INDEX(1))",
		"SELECT * FROM items i INNER MERGE JOIN orders o ON o.item_id = i.id",
		"SELECT 1 UNION SELECT 2 OPTION (MERGE UNION, RECOMPILE)",
		"SELECT * FROM items OPTION (USE HINT ('DISABLE_PARAMETER_SNIFFING'))",
		"SELECT * FROM items OPTION (USE PLAN N'<ShowPlanXML/>')",

		// Built-ins that only report.
		"SELECT NEWID(), RAND(), SYSDATETIMEOFFSET(), IDENT_CURRENT('items'), SESSION_CONTEXT(N'k')",
		"SELECT APPLOCK_TEST('public', 'a', 'Shared', 'Session'), OBJECT_DEFINITION(OBJECT_ID('v'))",
		"SELECT t.text FROM sys.dm_exec_requests r CROSS APPLY sys.dm_exec_sql_text(r.sql_handle) t",
		"SELECT * FROM sys.fn_my_permissions(NULL, 'DATABASE')",
		"SELECT * FROM CHANGETABLE(CHANGES items, 0) c",

		// Variables, control flow and the session's own settings.
		"DECLARE @n int SET @n = 1 SET @n += 1 SELECT @n = COUNT(*) FROM items PRINT @n",
		"DECLARE @t TABLE (n int) INSERT INTO @t SELECT id FROM items INSERT @t VALUES (9) SELECT * FROM @t",
		"DECLARE @n int DECLARE c CURSOR FAST_FORWARD FOR SELECT id FROM items OPEN c " +
			"FETCH NEXT FROM c INTO @n CLOSE c DEALLOCATE c",
		"IF EXISTS (SELECT 1 FROM items) SELECT 1 ELSE SELECT 0",
		"WHILE 1 = 0 BEGIN PRINT 'a' BREAK END",
		"BEGIN TRY SELECT 1 / 0 END TRY BEGIN CATCH SELECT ERROR_MESSAGE(); THROW END CATCH",
		"RAISERROR('step', 0, 1) WITH NOWAIT",
		"WAITFOR DELAY '00:00:01'",
		"SET NOCOUNT ON; SET XACT_ABORT ON; SET ANSI_NULLS OFF; SELECT 1",
		"SET STATISTICS IO, TIME ON SELECT * FROM items",
		"SET DATEFORMAT dmy SET LANGUAGE us_english SET LOCK_TIMEOUT 100 SET DEADLOCK_PRIORITY LOW SELECT 1",
		"SET TRANSACTION ISOLATION LEVEL READ UNCOMMITTED SELECT * FROM items",
		"SET TRANSACTION ISOLATION LEVEL SNAPSHOT SELECT * FROM items",
		"SET ANSI_NULLS, QUOTED_IDENTIFIER ON SET ROWCOUNT 5 SET TEXTSIZE 100 SELECT * FROM items",
		"SET SHOWPLAN_XML ON\nGO\nSELECT * FROM items\nGO\nSET SHOWPLAN_XML OFF",
		"USE shop; SELECT * FROM items",
		"USE [my shop]\nGO\nSELECT * FROM items",
		"BEGIN TRAN; SELECT * FROM items; COMMIT",
		"BEGIN TRANSACTION a\nGO\nSAVE TRAN b SELECT * FROM items\nGO\nROLLBACK TRANSACTION a",
		"DECLARE c CURSOR FOR SELECT id FROM items\nGO\nOPEN c\nGO\nFETCH NEXT FROM c\nGO\nCLOSE c\nGO\nDEALLOCATE c",
	} {
		if reason := whyTransactSQLWrites(t, sql); reason != "" {
			t.Errorf("%q is refused: %s", sql, reason)
		}
	}
}

// Each statement is tried alone and, since it needs no semicolon, behind a read.
func TestSQLServerCatchesAWriteWhereverItStarts(t *testing.T) {
	t.Parallel()
	for _, sql := range []string{
		// Data and schema.
		"INSERT items VALUES (4, 'a', 1, NULL)",
		"UPDATE items SET qty = 0",
		"DELETE items",
		"MERGE items t USING orders o ON 1 = 0 WHEN NOT MATCHED BY SOURCE THEN DELETE;",
		"TRUNCATE TABLE items",
		"BULK INSERT items FROM 'items.csv'",
		"COPY INTO items FROM 'items.csv'",
		"WRITETEXT items.note @pointer 'a'",
		"UPDATETEXT items.note @pointer 0 1 'a'",
		"CREATE TABLE #t (n int)",
		"ALTER TABLE items ADD n int",
		"DROP TABLE items",
		"DISABLE TRIGGER ALL ON items",
		"ENABLE TRIGGER ALL ON items",
		"UPDATE STATISTICS items",
		"RENAME OBJECT items TO things",
		"RENAME DATABASE shop TO store",
		"ADD SIGNATURE TO purge BY CERTIFICATE c",

		// Rights and the session.
		"GRANT SELECT ON items TO guest",
		"DENY SELECT ON items TO guest",
		"REVOKE SELECT ON items FROM guest",
		"EXECUTE AS USER = 'dbo'",
		"SETUSER 'guest'",
		"REVERT",
		"OPEN SYMMETRIC KEY k DECRYPTION BY CERTIFICATE c",
		"OPEN MASTER KEY DECRYPTION BY PASSWORD = 'a'",
		"SET IDENTITY_INSERT items ON",
		"SET CONTEXT_INFO 0x01",

		// What would defeat the rollback.
		"BEGIN DISTRIBUTED TRANSACTION",
		"SET NOEXEC ON",
		"SET NOCOUNT, NOEXEC ON",
		"SET ANSI_NULLS, IMPLICIT_TRANSACTIONS ON",
		"SET ROWCOUNT 1 SET NOCOUNT, PARSEONLY ON",
		"SET NOCOUNT, FMTONLY ON",
		"SET NOCOUNT, ANSI_DEFAULTS OFF",
		"SET QUERY_GOVERNOR_COST_LIMIT 1",

		// SQL from a string, and procedures.
		"EXEC('DELETE FROM items')",
		"EXEC sp_executesql N'DELETE FROM items'",
		"EXECUTE @procedure",
		"EXEC sp_getapplock 'a', 'Exclusive'",

		// The server.
		"BACKUP DATABASE shop TO DISK = 'shop.bak'",
		"RESTORE DATABASE shop FROM DISK = 'shop.bak'",
		"DBCC FREEPROCCACHE",
		"KILL 55",
		"SHUTDOWN",
		"RECONFIGURE",
		"CHECKPOINT",
		"RAISERROR('a', 10, 1) WITH LOG",
		"RAISERROR('a', 10, 1) WITH NOWAIT, LOG",
		"RAISERROR('a', 10, 1) WITH NOWAIT, SETERROR, LOG",

		// Service Broker.
		"RECEIVE * FROM inbox",
		"WAITFOR (RECEIVE TOP (1) * FROM inbox)",
		"SEND ON CONVERSATION @dialog",
		"BEGIN DIALOG @dialog FROM SERVICE a TO SERVICE 'b'",
		"BEGIN CONVERSATION TIMER (@dialog) TIMEOUT = 1",
		"END CONVERSATION @dialog",
		"MOVE CONVERSATION @dialog TO @group",
		"GET CONVERSATION GROUP @group FROM inbox",
	} {
		for _, before := range []string{"", "SELECT 1 ", "SELECT 'a'", "PRINT 1;", "IF 1 = 1\n", "SELECT 1\nGO\n"} {
			if whyTransactSQLWrites(t, before+sql) == "" {
				t.Errorf("%q passes as a read", before+sql)
			}
		}
	}
}

func TestSQLServerCatchesWritesThatLookLikeReads(t *testing.T) {
	t.Parallel()
	for sql, reason := range map[string]string{
		"SELECT * INTO backup_items FROM items":                                "INTO",
		"SELECT * INTO #t FROM items":                                          "INTO",
		"WITH c AS (SELECT * FROM items) DELETE c":                             "DELETE",
		"SELECT NEXT VALUE FOR tickets":                                        "NEXT VALUE FOR",
		"SELECT NEXT/**/VALUE\nFOR tickets":                                    "NEXT VALUE FOR",
		"DECLARE @t TABLE (n int) INSERT @t EXEC purge":                        "EXEC",
		"DECLARE @t TABLE (n int) INSERT @t OUTPUT 1 INTO flags VALUES (1)":    "INTO",
		"DECLARE @t TABLE (n int) INSERT @t SELECT n FROM (DELETE a) d":        "DELETE",
		"DECLARE c CURSOR FOR SELECT qty FROM items FOR UPDATE":                "UPDATE",
		"DECLARE c CURSOR SCROLL_LOCKS FOR SELECT qty FROM items":              "SCROLL_LOCKS",
		"SELECT * FROM items WITH (UPDLOCK)":                                   "UPDLOCK",
		"SELECT * FROM items (XLOCK)":                                          "XLOCK",
		"SELECT * FROM items WITH (NOWAIT, TABLOCKX)":                          "TABLOCKX",
		"SELECT * FROM items WITH (TABLOCK)":                                   "TABLOCK",
		"SELECT * FROM items HOLDLOCK":                                         "HOLDLOCK",
		"SELECT * FROM items WITH (SERIALIZABLE)":                              "SERIALIZABLE",
		"SELECT * FROM items OPTION (TABLE HINT (items, REPEATABLEREAD))":      "REPEATABLEREAD",
		"SET TRANSACTION ISOLATION LEVEL REPEATABLE READ SELECT * FROM items":  "SET",
		"SELECT * FROM OPENQUERY(other, 'DELETE FROM items')":                  "OPENQUERY",
		"SELECT * FROM OPENROWSET(BULK 'a.txt', SINGLE_CLOB) f":                "OPENROWSET",
		"SELECT * FROM OPENDATASOURCE('MSOLEDBSQL', 'Server=a').d.dbo.items":   "OPENDATASOURCE",
		"SELECT * FROM sys.fn_get_audit_file_v2('a', DEFAULT, DEFAULT)":        "fn_get_audit_file_v2",
		"SELECT * FROM sys.fn_xe_file_target_read_file('a', NULL, NULL, NULL)": "fn_xe_file_target_read_file",
		"SELECT * FROM sys.fn_MSxe_read_event_stream('a', 1)":                  "fn_msxe_read_event_stream",
		"SELECT * FROM master..[FN_TRACE_GETTABLE ] ('a', 1)":                  "FN_TRACE_GETTABLE",
		"SELECT * FROM ::fn_trace_gettable('a', 1)":                            "fn_trace_gettable",
		"SELECT * FROM sys.dm_os_enumerate_filesystem('a', '*')":               "dm_os_enumerate_filesystem",
		"SELECT AI_GENERATE_EMBEDDINGS(name USE MODEL m) FROM items":           "ai_generate_embeddings",

		// A batch's first word may be a procedure.
		"purge_items":            "PURGE_ITEMS",
		"xp_cmdshell 'dir'":      "XP_CMDSHELL",
		"[dbo].[purge_items]":    "keyword",
		"SELECT 1\nGO\nsp_who 1": "SP_WHO",

		// The server finds a keyword where a careless lexer would not.
		"SELECT 1DELETE items":                 "number",
		"SELECT 1.DELETE items":                "number",
		"SELECT 1eEXEC purge":                  "number",
		"SELECT 0xTRUNCATE TABLE items":        "number",
		"SELECT $DELETE items":                 "DELETE",
		"SELECT 1 [a]DELETE items":             "DELETE",
		"SELECT 1\u00a0DELETE\u3000items":      "DELETE",
		"SELECT 1 a\x01DELETE items":           "DELETE",
		`SELECT 'a\' DELETE items --'`:         "DELETE",
		"SELECT 1 /* /* */ ' */ DELETE a -- '": "DELETE",
		"SELECT 1 again: DELETE items":         "DELETE",
	} {
		if got := whyTransactSQLWrites(t, sql); !strings.Contains(got, reason) {
			t.Errorf("%q: got the reason %q, want one with %q", sql, got, reason)
		}
	}
}

func TestSQLServerKnowsWhichBatchesCanEndATransaction(t *testing.T) {
	t.Parallel()
	for sql, want := range map[string]struct {
		control        statement.Control
		callsProcedure bool
	}{
		"UPDATE items SET note = 'COMMIT'":               {statement.Transactional, false},
		"CREATE PROCEDURE p AS BEGIN TRAN EXEC q COMMIT": {statement.Transactional, false},
		"INSERT items EXEC list_items":                   {statement.Transactional, true},
		"dbo.purge_items 1":                              {statement.Transactional, true},
		"BEGIN TRAN DELETE items COMMIT":                 {statement.SelfManaged, false},
		"IF @@TRANCOUNT > 0 ROLLBACK":                    {statement.SelfManaged, false},
		"SAVE TRAN a DELETE items":                       {statement.SelfManaged, false},
		"CREATE TABLE m (n int PRIMARY KEY NONCLUSTERED) WITH (MEMORY_OPTIMIZED = ON)": {statement.OutsideTransaction, false},
		"IF DB_ID('d') IS NULL CREATE DATABASE d":                                      {statement.OutsideTransaction, false},
		"ALTER DATABASE d SET SINGLE_USER WITH ROLLBACK IMMEDIATE":                     {statement.OutsideTransaction, false},
		"ALTER INDEX i ON items REBUILD WITH (RESUMABLE = ON)":                         {statement.OutsideTransaction, false},
		"EXEC sp_configure 'max degree of parallelism', 2 RECONFIGURE":                 {statement.OutsideTransaction, true},
	} {
		batch := parseTransactSQL(t, sql)[0]
		if batch.Control() != want.control || batch.CallsProcedure() != want.callsProcedure {
			t.Errorf("%q: got control %d and a call %t, want %+v", sql, batch.Control(), batch.CallsProcedure(), want)
		}
	}
}
