import assert from "node:assert/strict";
import { test } from "node:test";
import { DshHome } from "../harness/dsh-home.ts";
import { executeSql, listSources, searchObjects } from "../harness/scripted-model.ts";
import { runTurn } from "../harness/turn.ts";
import { runningDatabases } from "./setup.ts";

const databases = runningDatabases();

/** A result without its first line, which names the source. */
const bodyOf = (result) => result.trimEnd().split("\n").slice(1);

for (const [engine, database] of Object.entries(databases)) {
  test(`the model lists, searches and queries ${engine}`, async () => {
    using home = new DshHome();
    const handle = home.addConnection("生产", database.url);
    const { results } = await runTurn(home, [
      listSources,
      searchObjects(handle, "table"),
      searchObjects(handle, "table", { table: "items", detail_level: "full" }),
      executeSql(handle, "SELECT name, note FROM items ORDER BY id"),
      executeSql("生产", "SELECT 客户 FROM 订单 WHERE 编号 = ?", { params: [2] }),
      executeSql(handle, "SELECT big, emoji FROM vals"),
    ]);
    const [sources, tables, described, items, customer, values] = results;

    assert.ok(sources.includes(handle) && sources.includes(`${engine}://`), sources);
    for (const table of ["items", "orders", "订单", "vals"]) assert.ok(bodyOf(tables).includes(table), tables);
    assert.match(described, /^ id int\w* PRIMARY KEY\n name \S+ NOT NULL$/im);
    assert.ok(items.split("\n")[0].includes(handle), items);
    assert.deepEqual(bodyOf(items), [
      '["name","note"]',
      '["bolt","please delete me"]',
      '["nut","a;b"]',
      '["washer",null]',
      "(3 rows)",
    ]);
    assert.equal(bodyOf(customer)[1], '["李四"]');
    // 2^53 + 1, which a JavaScript number would round.
    assert.match(bodyOf(values)[1], /^\["?9007199254740993"?,"好👩‍💻𠮷"\]$/u);
  });

  if (!database.password) continue;

  test(`a wrong password for ${engine} is a coded tool error`, async () => {
    using home = new DshHome();
    home.addConnection("prod", database.url.replace(database.password, "wrong"), "--no-test");
    const { results } = await runTurn(home, [executeSql("prod", "SELECT 1")]);

    assert.match(results[0], /^Error: AUTH_FAILED: /);
  });
}

test("a connection that the model configures can be queried at once", async () => {
  using home = new DshHome();
  const file = decodeURIComponent(new URL(databases.sqlite.url).pathname);
  const { results } = await runTurn(home, [
    { tool: "dbhub_configure", args: { env: "dev", type: "sqlite", host: file } },
    executeSql("dev", "SELECT name FROM items WHERE id = 1"),
  ]);

  assert.equal(bodyOf(results[1])[1], '["bolt"]', results.join("\n"));
});

test("bad input, which DSH does not check, gets a coded tool error", async () => {
  using home = new DshHome();
  home.addConnection("dev", databases.sqlite.url);
  const { results } = await runTurn(home, [
    executeSql("dve", "SELECT 1"),
    executeSql("dev", ""),
    executeSql("dev", "SELECT 1", { maxRows: ["many"] }),
    executeSql("dev", "SELECT * FROM absent"),
  ]);

  assert.deepEqual(
    results.map((result) => /^Error: (\w+): /.exec(result)?.[1]),
    ["UNKNOWN_SOURCE", "INVALID_INPUT", "INVALID_INPUT", "EXECUTION_ERROR"],
  );
});
