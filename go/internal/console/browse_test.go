package console

import (
	"encoding/json"
	"testing"

	"gotest.tools/v3/assert"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/statement"
)

var bracketed = engine.Descriptor{
	Quoting:  engine.Quoting{Open: "[", Close: "]"},
	Browsing: engine.Browsing{Page: "SKIP %[2]d TAKE %[1]d", AnyOrder: "NULL", Contains: "has(%s, ?)"},
}

var oddTable = TableOutline{
	Schema: "s", Name: "a]b", Key: []string{"id", "x]"},
	Columns: []ColumnOutline{{Name: "id", Type: "int"}, {Name: "x]", Type: "text"}, {Name: "total"}},
}

func TestNamesAreQuotedAndValuesAreBound(t *testing.T) {
	t.Parallel()
	sql, params, err := Browse{
		Table: oddTable, Offset: 200, Sort: &Sort{"x]", true},
		Filters: []Filter{{"x]", "contains", "'; --"}, {"id", ">=", "7"}, {"total", "null", "unused"}, {"total", "<", "1.5"}},
	}.query(bracketed, 100)
	assert.NilError(t, err)
	assert.Equal(t, sql, "SELECT * FROM [s].[a]]b] WHERE has([x]]], ?) AND [id] >= ? AND [total] IS NULL "+
		"AND CASE WHEN [total] < '' THEN [total] < ? ELSE [total] < ? END ORDER BY [x]]] DESC, [id] DESC SKIP 200 TAKE 101")
	assert.DeepEqual(t, params, statement.Params{"1": "'; --", "2": "7", "3": json.Number("1.5"), "4": "1.5"})
}

func TestAnExportHasNoPageAndATableWithoutAKeyStillHasAnOrder(t *testing.T) {
	t.Parallel()
	sql, _, err := Browse{Table: TableOutline{Name: "log"}, Offset: 200}.query(bracketed, 0)
	assert.NilError(t, err)
	assert.Equal(t, sql, "SELECT * FROM [log] ORDER BY NULL")
}

func TestWhatCannotBeWrittenSafelyIsRefused(t *testing.T) {
	t.Parallel()
	for want, browse := range map[string]Browse{
		"no column nosuch": {Filters: []Filter{{"nosuch", "=", "1"}}},
		"no column other":  {Sort: &Sort{Column: "other"}},
		"test is unknown":  {Filters: []Filter{{"id", "= 1 OR id =", "1"}}},
		"out of range":     {Offset: -1},
	} {
		browse.Table = oddTable
		_, _, err := browse.query(bracketed, 100)
		assert.ErrorContains(t, err, want)
	}
	_, _, err := Browse{Table: oddTable}.query(engine.Descriptor{}, 100)
	assert.ErrorContains(t, err, "not supported")
}

func TestAnEngineMaySayHowAColumnIsPrintedAndParsed(t *testing.T) {
	t.Parallel()
	converting := bracketed
	converting.Browsing.Printed = func(sql, columnType string) string { return "from_" + columnType + "(" + sql + ")" }
	converting.Browsing.Parsed = func(sql, columnType string) string { return "to_" + columnType + "(" + sql + ")" }
	filters := []Filter{{"id", "contains", "1"}, {"id", "<", "2"}}
	sql, _, err := Browse{Table: oddTable, Filters: filters}.query(converting, 0)
	assert.NilError(t, err)
	assert.Equal(t, sql, "SELECT * FROM [s].[a]]b] WHERE has(from_int([id]), ?) AND [id] < to_int(?) ORDER BY [id], [x]]]")
}
