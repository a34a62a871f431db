package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/source"
)

// heading is a sink that keeps the columns of a result.
type heading struct {
	engine.Table
	columns []engine.Column
}

func (h *heading) Columns(columns []engine.Column) { h.columns = columns }

func (s session) columns(sql string, args ...any) []engine.Column {
	s.t.Helper()
	var got heading
	assert.NilError(s.t, s.Read(s.t.Context(), s.parse(sql, args...), &got))
	return got.columns
}

func TestAColumnHasTheTypeThatItWasDeclaredWith(t *testing.T) {
	t.Parallel()
	declared := map[source.Engine]string{
		source.Postgres: "integer|character varying(9)|numeric(5,2)|jsonb|text[]|timestamp with time zone",
		source.MySQL: "tinyint|smallint|mediumint|int|bigint unsigned|decimal(5,2)|float|double|bit(3)|date|time|" +
			"datetime|timestamp|year|char(2)|varchar(9)|binary(2)|varbinary(9)|text|blob|enum('a')|set('a')|geometry",
		source.SQLServer: "int|nvarchar(9)|decimal(5,2)|datetime2|uniqueidentifier",
	}
	conform(t, func(t *testing.T, s subject) {
		types := declared[s.target.Engine.Protocol()]
		if types == "" {
			t.Skip("its own folder tests this")
		}
		var definitions, want []string
		for i, sqlType := range strings.Split(types, "|") {
			name, _, _ := strings.Cut(sqlType, "(")
			definitions, want = append(definitions, fmt.Sprintf("c%d %s NULL", i, sqlType)), append(want, name)
		}
		c := s.connect(t)
		c.exec("CREATE TABLE typed (" + strings.Join(definitions, ", ") + ")")
		var got []string
		for _, column := range s.connect(t).columns("SELECT * FROM typed") {
			got = append(got, column.Type)
		}
		assert.DeepEqual(t, got, want)
	})
}

func TestAColumnKeepsItsOriginUnderAnAlias(t *testing.T) {
	t.Parallel()
	conform(t, func(t *testing.T, s subject) {
		c := s.connect(t)
		// With an argument, MySQL answers in another protocol.
		const sql = "SELECT i.name AS label, i.qty + 1 AS qty FROM items i"
		for _, got := range [][]engine.Column{c.columns(sql), c.columns(sql+" WHERE name = ?", "nut")} {
			switch origin := got[0].Origin; s.target.Engine {
			case source.SQLServer:
				assert.Equal(t, origin, engine.Origin{})
			case source.Postgres:
				assert.Equal(
					t,
					c.read(fmt.Sprintf("SELECT attrelid::regclass AS t, attname FROM pg_attribute "+
						"WHERE attrelid = %d AND attnum = %d", got[0].TableOID, got[0].ColumnNumber)),
					"[t attname] text:items text:name done -1",
				)
			case source.SQLite:
				t.Skip("its own folder tests this")
			default:
				assert.Equal(t, origin, engine.Origin{Schema: s.target.Database, Table: "items", Column: "name"})
			}
			assert.Equal(t, got[1], engine.Column{Name: "qty", Type: got[1].Type})
		}
	})
}

// Whoever trusts an origin must know this, so the test fails if it stops being true.
func TestMariaDBTakesASubqueryForTheTableOfItsName(t *testing.T) {
	t.Parallel()
	s := on(t, source.MariaDB)
	got := s.connect(t).columns("SELECT name FROM (SELECT note AS name FROM items) items")
	assert.Equal(t, got[0].Origin, engine.Origin{Schema: s.target.Database, Table: "items", Column: "name"})
}

func TestPostgresTypesAreNamedAsTheServerNamesThem(t *testing.T) {
	t.Parallel()
	c := on(t, source.Postgres).connect(t)
	var types engine.Table
	assert.NilError(
		t,
		c.Read(
			t.Context(),
			c.parse(`SELECT format_type(unnest(ARRAY[oid, typarray]), NULL) FROM pg_type
		WHERE oid < 10000 AND typtype IN ('b', 'r', 'm') AND typarray <> 0`),
			&types,
		),
	)
	assert.Assert(t, len(types.Rows) > 100)
	for _, row := range types.Rows {
		assert.Check(t, c.columns("SELECT NULL::" + row[0])[0].Type == row[0], row[0])
	}
	c.exec("CREATE TYPE unlisted AS ENUM ('ok')")
	assert.Equal(t, c.columns("SELECT 'ok'::unlisted")[0].Type, "")
}
