package statement_test

import (
	"fmt"
	"testing"

	"dsh-dbhub-live/internal/statement"
)

func firstBatch(t *testing.T, sql string) *statement.Statement {
	t.Helper()
	return parse(t, sqlserver, sql, nil)[0]
}

func TestABatchThatOnlySetsUpItsSession(t *testing.T) {
	t.Parallel()
	for sql, want := range map[string]bool{
		"USE staging": true, "SET NOCOUNT ON; USE [a b];": true, "DECLARE @n int = (SELECT COUNT(*) FROM items)": true,
		"BEGIN TRAN": true, "COMMIT": true, "IF @@TRANCOUNT > 0 ROLLBACK": true, "SAVE TRANSACTION a": true,
		"SET IDENTITY_INSERT items ON": true, "SET IMPLICIT_TRANSACTIONS ON": true, "EXECUTE AS USER = 'guest'": true,
		"SET TRANSACTION ISOLATION LEVEL SERIALIZABLE": true,

		"USE staging SELECT 1": false, "USE staging DELETE items": false, "DECLARE @n int = 1 PRINT @n": false,
		"BEGIN TRAN UPDATE items SET qty = 0 COMMIT": false, "SET NOCOUNT ON EXEC purge": false,
		"UPDATE items SET qty = 0":                false,
		"DECLARE @n int = NEXT VALUE FOR tickets": false, "OPEN c FETCH c": false, "purge_items": false,
	} {
		if got := statement.OnlySetsUp(parse(t, sqlserver, sql, nil)); got != want {
			t.Errorf("%q: got %t", sql, got)
		}
	}
}

func TestABatchThatReadsTheRowCountOfTheOneBefore(t *testing.T) {
	t.Parallel()
	for sql, want := range map[string]bool{
		"SELECT @@ROWCOUNT": true, "IF @@rowcount = 1 COMMIT ELSE ROLLBACK": true, "DECLARE @n bigint = ROWCOUNT_BIG()": true,
		"INSERT log VALUES (@@ROWCOUNT)": true, "INSERT INTO log SELECT @@ROWCOUNT": true,
		"UPDATE log SET n = @@ROWCOUNT": true,

		"SELECT 1": false, "UPDATE a SET n = 1 SELECT @@ROWCOUNT": false, "INSERT a VALUES (1) SELECT @@ROWCOUNT": false,
		"DELETE a IF @@ROWCOUNT = 0 PRINT 1": false, "SELECT * FROM a; PRINT @@ROWCOUNT": false,
		"CREATE PROC p AS RETURN @@ROWCOUNT": false,
	} {
		if got := firstBatch(t, sql).ReadsEarlierRowCount(); got != want {
			t.Errorf("%q: got %t", sql, got)
		}
	}
}

func TestWhatOnlyAnEarlierCallKnewIsRefused(t *testing.T) {
	t.Parallel()
	for sql, refused := range map[string]bool{
		"SELECT SCOPE_IDENTITY()": true, "UPDATE a SET n = @@identity": true, "SELECT @@ROWCOUNT": true,
		"INSERT a VALUES (1) SELECT SCOPE_IDENTITY()": false, "INSERT a VALUES (1)\nGO\nSELECT @@IDENTITY, @@ROWCOUNT": false,
		"SELECT IDENT_CURRENT('a')": false, "CREATE TABLE a (n int IDENTITY(1, 1))": false,
	} {
		script, _ := sqlserver.Parse(sql, nil)
		if err := statement.CheckEarlierCalls(script); (err != nil) != refused {
			t.Errorf("%q: got %v", sql, err)
		}
	}
}

func TestAResultIsNotTheLastIfALaterBatchNeedsWhatFollowsIt(t *testing.T) {
	t.Parallel()
	for sql, want := range map[string]bool{
		"SELECT * FROM a USE other":                   true,
		"SELECT * FROM a USE other\nGO -- end\ngo":    true,
		"USE other SELECT * FROM a\nGO\nSELECT 1":     true,
		"SELECT * FROM a USE other\nGO\nSELECT 1":     false,
		"SELECT * FROM a SET ROWCOUNT 1\nGO\nPRINT 1": false,
	} {
		if got := firstBatch(t, sql).IsLastResult(1); got != want {
			t.Errorf("%q: got %t", sql, got)
		}
	}
}

func TestTheCallsThatMayReachAUsersFunction(t *testing.T) {
	t.Parallel()
	for sql, want := range map[string]string{
		"SELECT COUNT(*), LEN(a), t.b FROM dbo.t WITH (NOLOCK) WHERE c IN (1, ABS(2)) ORDER BY a, ABS(b)": "[]",
		"SELECT * FROM sys.fn_my_permissions(NULL, 'DATABASE'), OPENJSON('[]')":                           "[]",
		"SELECT dbo.f(1), [dbo] . [G h] (2)":                                                              "[{ f} { G h}]",
		"SELECT * FROM f() a JOIN g() b ON 1 = 1, h() CROSS APPLY i(a.x), " +
			"(j() c JOIN t ON 1 = 1)": "[{ f} { g} { h} { i} { j}]",
		"SELECT * FROM (SELECT a, ABS(b) c FROM t) d, f()": "[{ f}]",
		"SELECT Other.dbo.f(), * FROM Other..g()":          "[{Other f} {Other g}]",
		"USE Other SELECT dbo.f() OPTION (USE HINT ('a'))": "[{ f} {Other f}]",
	} {
		if got := fmt.Sprint(firstBatch(t, sql).FunctionCalls()); got != want {
			t.Errorf("%q: got %s, want %s", sql, got, want)
		}
	}
}

func TestAHintGoesBehindEachNamedTableAndItsAlias(t *testing.T) {
	t.Parallel()
	for sql, want := range map[string]string{
		"SELECT carts FROM dbo.Carts WHERE n = 1": "SELECT carts FROM dbo.Carts WITH (H) WHERE n = 1",
		"SELECT * FROM t, [carts] c JOIN carts AS d ON 1 = 1": "SELECT * FROM t, [carts] c WITH (H) " +
			"JOIN carts AS d WITH (H) ON 1 = 1",
		"SELECT * FROM carts FOR JSON AUTO":                "SELECT * FROM carts WITH (H) FOR JSON AUTO",
		"SELECT (SELECT 1 FROM carts) FROM carts WITH (A)": "SELECT (SELECT 1 FROM carts WITH (H)) FROM carts WITH (A)",
		"SELECT a, carts FROM t":                           "",
	} {
		got := ""
		if hinted := firstBatch(t, sql).WithTableHint("H", []string{"carts"}); hinted != nil {
			got = hinted.SQL
		}
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
