import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { nativeSql } from "../harness/databases.ts";
import { DshHome } from "../harness/dsh-home.ts";
import { executeSql } from "../harness/scripted-model.ts";
import { readSessionLogs } from "../harness/session-logs.ts";
import { runTurn } from "../harness/turn.ts";
import { runningDatabases } from "./setup.ts";

/** Work that the server goes on with when its client merely disappears, which rules out MySQL's SLEEP. */
const mysqlFamily = {
  endless: "SELECT BENCHMARK(100000000000, SHA2('endless', 512))",
  isRunning: (database) =>
    nativeSql(database, "SELECT count(*) FROM information_schema.processlist WHERE info LIKE 'SELECT BENCHMARK%'") !==
    "0",
};

const engines = {
  postgres: {
    endless: "SELECT pg_sleep(600)",
    isRunning: (database) =>
      nativeSql(database, "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'") !== "0",
  },
  mariadb: mysqlFamily,
  mysql: mysqlFamily,
  sqlite: {
    endless: "WITH RECURSIVE n(i) AS (SELECT id FROM items UNION ALL SELECT i FROM n) SELECT count(*) FROM n",
    // SQLite has no process list, but a running query holds a lock on the file.
    isRunning(database) {
      try {
        nativeSql(database, ".timeout 300\nBEGIN EXCLUSIVE; ROLLBACK;");
        return false;
      } catch (error) {
        assert.match(error.stderr, /database is locked/);
        return true;
      }
    },
  },
};

/** Gives up well before a read's own limit of 60 s, which would otherwise pass for the stop. */
async function until(what, condition) {
  const giveUp = AbortSignal.timeout(25_000);
  while (!condition()) {
    assert.ok(!giveUp.aborted, `gave up waiting until ${what}`);
    await sleep(100);
  }
}

for (const [engine, { endless, isRunning }] of Object.entries(engines)) {
  test(`Stop ends the query on ${engine}`, async () => {
    const database = runningDatabases()[engine];
    using home = new DshHome();
    home.addConnection("prod", database.url);
    assert.equal(isRunning(database), false);

    const stop = new AbortController();
    await Promise.all([
      runTurn(home, [executeSql("prod", endless)], { stop: stop.signal }),
      until("the query runs", () => isRunning(database)).finally(() => stop.abort()),
    ]);

    await until("the query is gone", () => !isRunning(database));
    // The binary's own answer, which shows that it stopped the query and did not have to be terminated.
    assert.match(readSessionLogs(home), /Error: CANCELLED: (?!dbhub-live ended without a result)/);
  });
}
