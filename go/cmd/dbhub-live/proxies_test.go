package main

import (
	"bytes"
	"strings"
	"sync/atomic"
	"testing"

	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/testdb"
)

// through connects by way of a proxy, without TLS so that the proxy can read along.
func through(t *testing.T, proxied *testdb.Database, access source.Access) *client {
	t.Helper()
	u := newUser(t)
	u.add("db", proxied.URL()+"?sslmode=disable", "--access", string(access))
	return u.mcp(nil)
}

func TestPgBouncerInTransactionMode(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, postgres)
	pooled := db.PgBouncer(t)
	const state = "SELECT pg_backend_pid(), current_user, md5(string_agg(name || setting, '' ORDER BY name)), (SELECT " +
		"count(*) FROM pg_prepared_statements) FROM pg_settings"
	before := pooled.Native(t, state)

	u := connected(t, pooled, source.Write)
	c := u.mcp(nil)
	for range 2 {
		c.sql("SELECT twice(id), upper(name) FROM items WHERE id = ?; "+endless.of(db)+" LIMIT 100000000000; SELECT 1",
			"params", []int{2}).ok(`[4,"NUT"]`, "truncated")
	}
	c.sql("SELECT nope").fails("EXECUTION_ERROR")
	c.sql("SET work_mem = '9MB'; SET TIME ZONE 'PRC'; SET SESSION CHARACTERISTICS AS TRANSACTION READ ONLY; UPDATE " +
		"items SET qty = 1; SET ROLE postgres").ok("committed")
	c.sql("BEGIN; SET search_path TO pg_catalog; COMMIT; SELECT 1").ok()
	u.run("", "set", "db", "--read-timeout", "1s").ok()
	c.sql(slow.of(db)).fails("TIMEOUT")
	equal(t, isBusy(t, db), false)

	equal(t, pooled.Native(t, state), before)
	pooled.Native(t, "DELETE FROM items")
	u.run(strings.Replace(pooled.URL(), db.Login.Password, "wrong", 1), "add", "other").fails("AUTH_FAILED")
}

func TestAConnectionLostInACommitIsAnUnknownOutcome(t *testing.T) {
	t.Parallel()
	testdb.Each(t, testdb.Servers, func(t *testing.T, db *testdb.Database) {
		var sent atomic.Int32
		cutAt := func(marker string) *client {
			return through(t, db.Proxy(t, func(chunk []byte) ([]byte, bool) {
				if bytes.Contains(chunk, []byte("qty + 1")) {
					sent.Add(1)
				}
				return chunk, bytes.Contains(chunk, []byte(marker))
			}), source.Write)
		}
		const update = "UPDATE items SET qty = qty + 1"
		cutAt(update).sql(update).
			fails(per{postgres: "SOURCE_UNREACHABLE", mysql: "OUTCOME_UNKNOWN"}.of(db), "never committed")
		equal(t, db.Native(t, itemsProbe), itemsAtFirst)
		cutAt("COMMIT").sql(update).fails("OUTCOME_UNKNOWN", "outcome unknown").lacks("rolled back")
		equal(t, sent.Load(), 2) // neither was retried
	})
}

func TestAConnectionLostInAWriteToMyISAMIsAnUnknownOutcome(t *testing.T) {
	t.Parallel()
	testdb.Each(t, mysqlFamily, func(t *testing.T, db *testdb.Database) {
		const insert = "INSERT INTO legacy_log VALUES (1)"
		u := newUser(t)
		proxy := db.Proxy(t, func(chunk []byte) ([]byte, bool) { return chunk, bytes.Contains(chunk, []byte(insert)) })
		u.add("db", proxy.URL()+"?sslmode=disable", "--access", "write")
		u.mcp(nil).sql(insert).fails("OUTCOME_UNKNOWN", "MyISAM").lacks("rolled back")
		eventually(t, "the row stays", func() bool { return db.Native(t, "SELECT count(*) FROM legacy_log") == "1" })
		u.run("", "audit", "--json", "--kind", "write").ok(`"unknown"`).lacks("rolled back")
	})
}

// Neither can be run here. A proxy makes MariaDB 10.11 ignore what OceanBase ignores, and give a later version.
func TestTheReadOnlyGuardSuitsTheServer(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, mariadb)
	rewriting := func(seen *atomic.Value, pairs ...string) *client {
		return through(t, db.Proxy(t, func(chunk []byte) ([]byte, bool) {
			if bytes.Contains(chunk, []byte("_read_only")) {
				seen.Store(string(chunk))
			}
			return []byte(strings.NewReplacer(pairs...).Replace(string(chunk))), false
		}), source.ReadOnly)
	}
	var guard atomic.Value
	rewriting(&guard, "tx_read_only = 1", "tx_read_only = 0").sql("SELECT * FROM restock_view").fails("READONLY_VIOLATION")
	equal(t, db.Native(t, itemsProbe), itemsAtFirst)

	rewriting(&guard, "VERSION(), @@version_comment", "'11.4.2-MariaDB', 'a binary'").sql("SELECT 1").ok()
	reply{t: t, text: guard.Load().(string)}.has("transaction_read_only = 1").lacks("tx_read_only")
}

// TiDB, OceanBase, Doris and StarRocks cannot be run here. A proxy makes MariaDB refuse what they refuse.
func TestServersThatRejectReadOnlyOrTheTimeoutStillAnswerReads(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, mariadb)
	for name, replacements := range map[string][]string{
		"no READ ONLY": {"READ ONLY", "NOT KNOWN", "tx_read_only", "no_read_only"},
		"no timeout":   {"max_statement_time", "no_such_variable_1", "@@hostname", "@@no_such_"},
		"no transactions": {"@@version_comment", "'Doris version 2'", "START TRANSACTION", "NO TRANSACTIONS !", "autocommit",
			"no_such_on"},
	} {
		t.Run(name, func(t *testing.T) {
			var rejected atomic.Bool
			c := through(t, db.Proxy(t, func(chunk []byte) ([]byte, bool) {
				changed := strings.NewReplacer(replacements...).Replace(string(chunk))
				rejected.CompareAndSwap(false, changed != string(chunk))
				return []byte(changed), false
			}), source.ReadOnly)
			result := c.sql("SELECT 客户 FROM 订单").ok("张三")
			equal(t, strings.Contains(result.text, "no read-only transactions"), name != "no timeout")
			c.sql("DELETE FROM items").fails("READONLY_VIOLATION")
			equal(t, rejected.Load(), true)
		})
	}
}
