package sqlserver

import (
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"dsh-dbhub-live/internal/capture"
	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/relation"
	"dsh-dbhub-live/internal/statement"
)

// describeShop answers for any table, of which orders cascades to lines, logged has a trigger and v is a view.
func describeShop(request seenRequest) answer {
	table := "other"
	for _, name := range []string{"orders", "lines", "logged", "v"} {
		if slices.ContainsFunc(request.values, func(value string) bool { return strings.HasSuffix(value, "="+name) }) {
			table = name
		}
	}
	fact := func(sort, of string, cells ...string) []string {
		return slices.Concat([]string{sort, "dbo", of, "1"}, cells, make([]string, 6-len(cells)))
	}
	facts := [][]string{
		fact("table", table, map[string]string{"v": "view"}[table], "named"),
		fact("unique", table, "key", "primary", "id"),
		fact("reference", "lines", "fk", "CASCADE,NO ACTION", "parent", "dbo", "orders", "id"),
		fact("trigger", "logged", "logs", "after update"),
	}
	for _, column := range []string{"id", "parent", "a", "b"} {
		facts = append(facts, fact("column", table, column, "", "int", "int"))
	}
	return says(texts(facts...))
}

func TestABatchHoldsItsTablesWholeIfOneChangeDecidesWhatTheNextFinds(t *testing.T) {
	t.Parallel()
	const kept, dependent, tooMuch = "undone", "all that it might change are locked", "also runs a procedure"
	const both = "DELETE orders WHERE id = 1; DELETE other"
	conn, _ := sessionOn(t, &responder{catalog: describeShop})
	catalog := relation.NewCatalog(conn)
	for sql, want := range map[string]string{
		"UPDATE orders SET a = 1 WHERE id = 1 UPDATE orders SET a = 2 WHERE id = 2":             kept,
		"SET NOCOUNT ON; UPDATE orders SET a = 1; SELECT @@ROWCOUNT":                            kept,
		"DELETE lines WHERE parent IN (SELECT id FROM orders WHERE a = 1); DELETE orders":       kept,
		"INSERT orders (id) VALUES (1); INSERT lines (id, parent) VALUES (1, 1)":                kept,
		"UPDATE orders SET a = 1; DELETE orders WHERE a = 1":                                    dependent,
		"UPDATE lines SET parent = 1; DELETE orders WHERE id = 1":                               dependent,
		"INSERT orders (id) VALUES (1); UPDATE orders SET a = 1":                                dependent,
		"DELETE orders; DELETE other WHERE NOT EXISTS (SELECT 1 FROM lines)":                    dependent,
		"DELETE orders; DELETE other WHERE id IN (SELECT id FROM v)":                            dependent,
		"DELETE orders WHERE id = 1; DELETE TOP (1) FROM orders":                                dependent,
		"UPDATE logged SET a = 1; DELETE other":                                                 dependent,
		"DELETE #t; DELETE other":                                                               dependent,
		"SET DATEFORMAT dmy; " + both:                                                           dependent,
		"IF 1 = 1 " + both:                                                                      dependent,
		"DECLARE @n int = 0; WHILE @n < 3 BEGIN INSERT other (id) VALUES (@n); SET @n += 1 END": dependent,
		"BEGIN TRY UPDATE orders SET id = 2 END TRY BEGIN CATCH DELETE other END CATCH":         dependent,
		"BEGIN TRAN; " + both + "; COMMIT":                                                      tooMuch,
		"p; " + both:                                                                            tooMuch,
		both + "; RECEIVE * FROM q":                                                             tooMuch,
		both + "; FETCH c INTO @a":                                                              dependent,
		both + "; FETCH c INTO @a; SELECT 1 AS a INTO t":                                        tooMuch,
		both + "; EXEC p": tooMuch,
	} {
		verdict := capture.Judge(t.Context(), catalog, []*statement.Statement{parse(t, sql, nil)}, 0)
		said := verdict.Phrase().String()
		assert.Check(t, verdict.Keeps == (want != tooMuch) && strings.Contains(said, want), "%s: %s", sql, said)
		assert.Check(t, strings.Contains(said, dependent) == (want == dependent), "%s: %s", sql, said)
	}
}

func TestAQueryForUndoWaitsForALockAsTheStatementWould(t *testing.T) {
	t.Parallel()
	conn, server := sessionOn(t, &responder{
		script:  map[string]answer{"SELECT XACT_STATE()": says(numbers("", 1))},
		catalog: func(seenRequest) answer { return says(failure(1222, "Lock request time out period exceeded.")) },
	})
	inside := engine.InTransaction(conn)

	wantCode(t, inside.Read(t.Context(), parse(t, "SELECT 1", nil), new(transcript)), fault.LockTimeout)
	assert.DeepEqual(t, server.log(), []string{wholeResults + "SELECT 1"})
	// A locked catalog costs only the undo.
	_, err := relation.NewCatalog(inside).Table(t.Context(), relation.Name{Name: "orders"})
	assert.Assert(t, engine.IsRefusal(err), "%v", err)
}
