import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { DshHome } from "../harness/dsh-home.ts";
import { placesHolding } from "../harness/leaks.ts";
import { executeSql } from "../harness/scripted-model.ts";
import { runTurn } from "../harness/turn.ts";
import { runningDatabases } from "./setup.ts";

/** The hash of the workspace's path in a 6.x handle, worked out apart from the binary. */
function pathHash(path) {
  return path
    .split("")
    .reduce((hash, unit) => (hash * 31 + unit.charCodeAt(0)) % 2 ** 32, 0)
    .toString(36);
}

test("a 6.x connection keeps its handle, and its password outlives DSH's copy", async () => {
  const { url, password } = runningDatabases().postgres;
  const reference = "DSH_DBHUB_DSN_0a1b2c3d4e";
  using home = new DshHome();
  const prod = { dsn: url.replace(`:${password}@`, "@"), dsnPasswordRef: reference, source: "user" };
  mkdirSync(home.store, { recursive: true, mode: 0o700 });
  writeFileSync(join(home.store, "credentials.json"), JSON.stringify({ [home.workspace]: { environments: { prod } } }));
  const script = [executeSql(`shop_${pathHash(home.workspace)}_prod`, "SELECT name FROM items WHERE id = 2")];

  for (const credentials of [{ [reference]: password }, {}]) {
    home.setCredentials(credentials);
    const turn = await runTurn(home, script);

    assert.match(turn.results[0], /\["nut"\]/);
    assert.deepEqual(placesHolding(password, home, turn), []);
  }
});
