package main

import (
	"testing"

	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/testdb"
)

func TestCompareShowsOnlyTheDifferences(t *testing.T) {
	t.Parallel()
	for _, engine := range withMySQL57 {
		t.Run(string(engine), func(t *testing.T) {
			dev, prod := testdb.New(t, engine), testdb.New(t, engine)
			addShop(t, dev)
			addShop(t, prod)
			u := connected(t, dev, source.ReadOnly)
			handle := u.add("prod", prod.URL())
			c := u.mcp(nil)

			dev.Native(t, "CREATE INDEX one_name ON items (qty); INSERT INTO items VALUES (4, 'pin', 1, '')")
			prod.Native(t, "CREATE INDEX another_name ON items (qty)")
			for _, objectType := range []string{"table", "view", "column", "index", "function", "procedure", "trigger"} {
				c.search(objectType, "compareTo", "prod").has("; - only in " + handle + " ").is("(0 differences)")
			}

			dev.Native(t, `CREATE TABLE coupons (code varchar(3)); ALTER TABLE flags ADD tag varchar(9);
				CREATE UNIQUE INDEX by_id ON flags (id);
				CREATE TABLE link (n int, FOREIGN KEY (n) REFERENCES items (id)); CREATE INDEX n ON link (n)`)
			prod.Native(t, "CREATE TABLE old (n int); ALTER TABLE flags ADD tag varchar(5); CREATE TABLE link (n int); "+
				"CREATE INDEX n ON link (n)")
			c.search("table", "compareTo", "prod").matches("differences")
			c.search("table", "compareTo", "prod", "limit", 1, "detail_level", "full").
				is("+ coupons", " code varchar(3)", "(1 difference; truncated: for more, pass offset 1)")
			c.search("column", "compareTo", "prod", "table", "flags").
				is("+ flags.tag varchar(9)", "- flags.tag varchar(5)", "(2 differences)")
			c.search("table", "compareTo", "prod", "table", "coupons").
				ok("\n+ coupons\n", "in the second source there is no table coupons")
		})
	}
}

func TestCompareSeesPartitioningAndTheSpacesInAString(t *testing.T) {
	t.Parallel()
	dev, prod := testdb.New(t, postgres), testdb.New(t, postgres)
	dev.Native(t, "CREATE TABLE log (n int) PARTITION BY RANGE (n); CREATE VIEW gap AS SELECT 'a  b' AS s")
	prod.Native(t, "CREATE TABLE log (n int); CREATE VIEW gap AS SELECT 'a b' AS s")
	u := connected(t, dev, source.ReadOnly)
	u.add("prod", prod.URL())
	c := u.mcp(nil)
	c.search("table", "compareTo", "prod").is("log", " + PARTITION BY RANGE (n), 0 partitions", "(1 difference)")
	c.search("view", "compareTo", "prod").ok(" + | SELECT 'a  b'", " - | SELECT 'a b'")
}

func TestCompareToObeysTheRulesForASource(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, sqlite)
	u := connected(t, db, source.ReadOnly)
	elsewhere := u.add("far", db.URL(), "--workspace", t.TempDir())
	c := u.mcp(nil)
	c.search("table", "compareTo", elsewhere).fails("OTHER_WORKSPACE")
	c.search("table", "compareTo", "nowhere").fails("UNKNOWN_SOURCE")
}
