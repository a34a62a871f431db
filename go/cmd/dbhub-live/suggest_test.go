package main

import (
	"testing"

	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/testdb"
)

func TestAnUnknownNameGetsTheNearestRealOnes(t *testing.T) {
	t.Parallel()
	testdb.Each(t, withMySQL57, func(t *testing.T, db *testdb.Database) {
		c := connected(t, db, source.Write).mcp(nil)
		for _, test := range []struct{ sql, missing, nearest string }{
			{"SELECT * FROM itmes", "itmes", "items."},
			{"SELECT * FROM 订单表", "订单表", "订单."},
			{"SELECT qyt FROM items", "qyt", "items.qty"},
			{"SELECT o.itemid FROM orders o JOIN items i ON i.id = o.id", "itemid", "orders.item_id."},
			{"SELECT intoo FROM flags", "intoo", quotedFor(db, `flags."into"`)},
			{"UPDATE items SET qty = 0; INSERT INTO items (id, namme) VALUES (9, 'x')", "namme", "items.name"},
			{"DELETE FROM order_s", "order_s", "orders."},
		} {
			c.sql(test.sql).fails("EXECUTION_ERROR", test.missing, "Nearest: "+test.nearest)
		}
		c.sql("SELECT * FROM nothing_alike").fails("EXECUTION_ERROR", "nothing_alike").lacks("Nearest")
		c.sql("SELECT itmes(1)").fails("EXECUTION_ERROR").lacks("Nearest")
		equal(t, db.Native(t, itemsProbe), itemsAtFirst)
	})
}

func TestSuggestionsGoByTheErrorsCodeAndNotItsLanguage(t *testing.T) {
	// Not parallel: it changes global settings of the shared servers.
	testdb.Each(t, mysqlFamily, func(t *testing.T, db *testdb.Database) {
		c := connected(t, db, source.ReadOnly).mcp(nil)
		defer db.Native(t, "SET GLOBAL lc_messages = 'en_US'")
		db.Native(t, "SET GLOBAL lc_messages = 'fr_FR'")
		c.sql("SELECT * FROM itmes").fails("EXECUTION_ERROR", "n'existe pas", "Nearest: items.")
	})
}

func TestAFailedSearchForNamesLeavesTheErrorAsItIs(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, postgres)
	db.Login = source.Login{User: "blind" + db.Target.Database, Password: "no-catalog"}
	db.Native(t, "CREATE ROLE "+db.Login.User+" LOGIN PASSWORD 'no-catalog'; REVOKE SELECT ON pg_description FROM PUBLIC")
	connected(t, db, source.ReadOnly).mcp(nil).sql("SELECT * FROM itmes").fails("EXECUTION_ERROR", "42P01").
		lacks("Nearest", "permission")
}
