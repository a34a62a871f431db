package cli

import (
	"bufio"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/golden"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/render"
	"dsh-dbhub-live/internal/result"
)

func TestATableLinesUpAndCannotDriveTheTerminal(t *testing.T) {
	t.Parallel()
	collector := render.NewCollector(result.Read, 6, strings.Clone).Within(maxResultBytes)
	collector.Columns(engine.Named("价格", "name\x1b", "note"))
	for i, name := range []string{"生产库", "ｶﾀ한", "e\u0301👍🏽", "\x1b[2J\u202e\t\r\u009b", "two\nlines", "NULL", "one more"} {
		price := engine.Cell{Kind: engine.Number, Data: []byte("10.50"[i%2:])}
		note := [...]engine.Cell{{}, {Kind: engine.Text}, {Kind: engine.Binary, Data: []byte{0, 255}}}[i%3]
		collector.Row([]engine.Cell{price, {Kind: engine.Text, Data: []byte(name)}, note})
	}
	collector.Done(-1)
	res := collector.Result()
	var text strings.Builder
	out := bufio.NewWriter(&text)
	tables(80)(out, res.Sets[0], res)
	tables(30)(out, res.Sets[0], res)
	tables(10)(out, result.Set{Columns: res.Sets[0].Columns, Affected: -1}, res) // too wide, but only its names to show
	assert.NilError(t, out.Flush())
	golden.Assert(t, text.String(), "table.golden")
	assert.Equal(t, table([][]string{{"ENV", "ACCESS"}, {"生产库", "ask"}}), "ENV     ACCESS\n生产库  ask")
}

func TestFormats(t *testing.T) {
	s := newShell(t)
	const read = "SELECT * FROM t | sql dev"
	s.run("a.db | add dev --access write",
		`CREATE TABLE t (n, s, password); INSERT INTO t VALUES (1, 'a,"b"', NULL), (2, '=1+1', NULL), (3, '', 'x') | sql dev`,
		read, read+" --format csv", read+" --format json", read+" --format csv --max-rows 1",
		"SELECT 1 AS a; SELECT 2 AS b | sql dev --format csv",
		"UPDATE t SET n = -n RETURNING n, x'00ff' AS b | sql dev --format csv",
		"SELECT nothing FROM t | sql dev --format json", read+" --format csv --export csv", read+" --format xml")
	s.check("formats")
}

func TestSQLMayStartWithAComment(t *testing.T) {
	t.Parallel()
	var line commands
	_, err := parse(&line, "", []string{"sql", "dev", "--note=1\nSELECT ?", "--params=[\n1]", "--dry-run"})
	assert.NilError(t, err)
	assert.Equal(t, *line.SQL.SQL, " --note=1\nSELECT ?")
	assert.Equal(t, line.SQL.Params, "[\n1]")
}

func TestSearch(t *testing.T) {
	s := newShell(t)
	s.write("b.db", "")
	s.run("a.db | add dev --access write", "b.db | add other",
		"CREATE TABLE orders (id INTEGER PRIMARY KEY, note); CREATE VIEW ids AS SELECT id FROM orders; "+
			"INSERT INTO orders VALUES (1, 'urgent') | sql dev",
		"search dev", "search dev ord --json", "search dev --table orders", "search dev urgent --type value",
		"search dev --detail ddl", "search dev --type column --limit 1 --offset 1", "search dev --compare-to other",
		"search dev --type column --detail ddl")
	s.check("search")
}

func TestCompletion(t *testing.T) {
	s := newShell(t)
	s.run("a.db | add dev", "a.db | add 生产库")
	for _, words := range []string{
		"s", `sql ""`, "sql 生", "sql shop_", `sql dev ""`, "sql dev --f", `sql dev --format ""`, "sql dev --format=j",
		"sql --format = c", "sql --dry-run d", "search dev --compare-to d", "set dev --no", "--workspace .. sql d",
		"add --ssh-key a", "completion z",
	} {
		s.run("__complete " + words)
	}
	s.check("completion")
}
