package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"dsh-dbhub-live/internal/inspect"
	"dsh-dbhub-live/internal/page"
	"dsh-dbhub-live/internal/result"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/testdb"
	"dsh-dbhub-live/internal/view"
)

// spellRows gives a line for each row, with old>new for a value that changed.
func spellRows(tables []result.ChangedRows) (lines []string) {
	for _, table := range tables {
		for _, row := range table.Rows {
			line := table.Table + " " + string(row.Event)
			for _, field := range row.Fields {
				var sides []string
				for _, value := range []*result.Value{field.Before, field.After} {
					if value != nil && value.Text == nil {
						sides = append(sides, "NULL")
					} else if value != nil {
						sides = append(sides, *value.Text)
					}
				}
				line += "|" + strings.Join(sides, ">")
			}
			lines = append(lines, line)
		}
	}
	return lines
}

func (c *client) changedRows(id string, offset int, reveal bool) page.RowsOfChange {
	c.t.Helper()
	request := object{"source": "db", "id": id, "offset": offset, "reveal": reveal}
	return decoded[page.RowsOfChange](c.call("changedRows", request))
}

func TestAChangeShowsEachRowOnceEvenAfterItsTableHasGone(t *testing.T) {
	t.Parallel()
	testdb.Each(t, testdb.Engines, func(t *testing.T, db *testdb.Database) {
		db.Native(t, `CREATE TABLE logins (name varchar(9) PRIMARY KEY, password varchar(9), visits int);
			INSERT INTO logins VALUES ('ann', 'hunter2', 1), ('bo', 'hunter3', NULL)`)
		u := connected(t, db, source.Write)
		id := u.run("", "sql", "db", `UPDATE logins SET visits = 2 WHERE name = 'ann'; DELETE FROM logins WHERE name = 'bo';
			UPDATE logins SET visits = 3 WHERE name = 'ann'; INSERT INTO logins VALUES ('cy', NULL, 0)`).kept()
		c := u.pageDoor(nil)
		wanted := []string{"logins delete|bo|hunter3|NULL", "logins update|ann|hunter2|1>3", "logins insert|cy|NULL|0"}
		assert.DeepEqual(t, spellRows(c.changedRows(id, 0, true).Tables), wanted)
		assert.DeepEqual(t, spellRows(c.changedRows(id, 2, true).Tables), wanted[2:])
		equal(t, c.changedRows(id, 9, false).Total, 3)
		u.run("", "audit").ok("reveal masked values").lacks("hunter")

		db.Native(t, "DROP TABLE logins")
		c.call("changedRows", object{"source": "db", "id": id}).ok(`"ann"`, "masked").lacks("hunter")
		c.call("changedRows", object{"source": "db", "id": id, "offset": -1}).fails("INVALID_INPUT")
	})
}

func TestAChangeShowsEveryTypeAsAQueryDoes(t *testing.T) {
	t.Parallel()
	testdb.Each(t, testdb.Engines, func(t *testing.T, db *testdb.Database) {
		if family(db) == postgres {
			db.Native(t, postgresOwnTypes)
		}
		columns, rows := "id int PRIMARY KEY", []string{"1", "2", "3", "4", "5", "6"}
		for i, kind := range (&randomSchema{db: db}).types() {
			if strings.Contains(strings.ToUpper(strings.Join(kind.values, "")), "REPEAT(") {
				continue // both would cut it, each in its own way
			}
			columns += fmt.Sprintf(", c%d %s", i, kind.name)
			for row := range rows {
				rows[row] += ", " + append(kind.values[:len(kind.values):len(kind.values)], "NULL")[min(row, len(kind.values))]
			}
		}
		u := connected(t, db, source.Write)
		lenient := per{mysql: laxMode}.of(db)
		db.Native(t, lenient+fmt.Sprintf("CREATE TABLE every (%s); INSERT INTO every VALUES (%s)", columns,
			strings.Join(rows, "), (")))
		var wanted []string
		for _, line := range strings.Split(u.run("", "sql", "db", "SELECT * FROM every ORDER BY id").ok().text, "\n")[2:8] {
			var cells []json.RawMessage
			must(t, json.Unmarshal([]byte(line), &cells))
			line = "every delete"
			for _, cell := range cells {
				line += "|" + *cmp.Or(result.Cell{JSON: cell}.Text(), new("NULL"))
			}
			wanted = append(wanted, line)
		}
		id := u.run("", "sql", "db", "DELETE FROM every").kept()
		shown := spellRows(u.pageDoor(nil).changedRows(id, 0, false).Tables)
		assert.DeepEqual(t, slices.Sorted(slices.Values(shown)), wanted)
	})
}

func TestThePagesUndoObeysAccessAndRunsOnce(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, sqlite)
	u := connected(t, db, source.Write)
	change := object{"source": "db", "id": u.run("", "sql", "db", "UPDATE items SET qty = 0 WHERE id = 1").kept()}
	u.run("", "set", "db", "--access", "ask").ok()
	c := u.pageDoor(nil)
	review := decoded[page.UndoPreview](c.call("previewUndo", change)).Review
	assert.DeepEqual(t, spellRows(review.Tables), []string{"items update|1|0>10"})
	equal(t, db.Native(t, itemsProbe), "3\t50")

	again := object{"source": "db", "id": decoded[view.Result](c.call("undo", change)).Undo}
	c.call("undo", change).fails("UNDO_CONFLICT", "already been undone")
	u.run("", "set", "db", "--access", "read-only").ok()
	c.call("undo", again).fails("READONLY_VIOLATION")
	equal(t, db.Native(t, itemsProbe), itemsAtFirst)
	equal(t, len(decoded[page.Changes](c.call("changes", object{"source": "db"})).Changes), 2)
}

func TestThePageGetsATablesNeighboursAndItsFindings(t *testing.T) {
	t.Parallel()
	testdb.Each(t, testdb.Engines, func(t *testing.T, db *testdb.Database) {
		db.Native(t, `CREATE TABLE region (country int, code int, PRIMARY KEY (country, code));
			CREATE TABLE staff (id int PRIMARY KEY, boss int, a int, b int, FOREIGN KEY (boss) REFERENCES staff (id),
				FOREIGN KEY (b, a) REFERENCES region (country, code));
			CREATE TABLE shift (who int, FOREIGN KEY (who) REFERENCES staff (id) ON DELETE CASCADE)`)
		c := connected(t, db, source.ReadOnly).pageDoor(nil)
		request := object{"source": "db", "table": object{"name": "staff"}}
		found := decoded[inspect.Neighbourhood](c.call("neighbours", request))
		in := func(name string) inspect.TableName { return inspect.TableName{Schema: found.Table.Schema, Name: name} }
		assert.DeepEqual(t, found.Parents, []inspect.Neighbour{
			{Table: in("staff"), Columns: []string{"id"}, Joined: []int{1}},
			{Table: in("region"), Columns: []string{"country", "code"}, Joined: []int{3, 2}},
		})
		assert.DeepEqual(t, found.Children,
			[]inspect.Neighbour{{Table: in("shift"), Columns: []string{"who"}, Joined: []int{0}, OnDelete: "CASCADE"}})
		assert.Assert(t, found.Columns[0].IsPrimary && !found.Columns[1].IsPrimary)
		c.call("neighbours", object{"source": "db", "table": in("region")}).ok(`"staff"`)
		c.call("neighbours", object{"source": "db", "table": in("gone")}).fails("INVALID_INPUT", "no table gone")

		db.Native(t, "CREATE INDEX one ON shift (who); CREATE INDEX two ON shift (who)")
		c.call("health", object{"source": "db"}).ok("duplicate index", "重复", "DROP INDEX")
	})
}
