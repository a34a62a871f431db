// Connections in the plugin's config block, whose passwords only DSH can supply.

import assert from "node:assert/strict";
import { test } from "node:test";
import { publicFacts } from "../harness/databases.ts";
import { DshHome } from "../harness/dsh-home.ts";
import { placesHolding } from "../harness/leaks.ts";
import { configure, executeSql } from "../harness/scripted-model.ts";
import { runTurn } from "../harness/turn.ts";
import { runningDatabases } from "./setup.ts";

const database = runningDatabases().postgres;
const declared = { driver: "postgres", ...publicFacts(database) };
const query = (source) => executeSql(source, "SELECT name FROM items WHERE id = 2");

test("a declared connection gets its password in each of four ways", async (t) => {
  const connections = {
    byenv: { ...declared, passwordEnv: "SHOP_PASSWORD" },
    byref: { ...declared, passwordRef: "SHOP_CREDENTIAL" },
    byplaceholder: { ...declared, password: `\${OTHER_PASSWORD}` },
    byname: declared,
  };
  const { password } = database;
  using home = new DshHome();
  home.setCredentials({ SHOP_CREDENTIAL: password });
  const turn = await runTurn(home, Object.keys(connections).map(query), {
    config: { connections },
    env: { SHOP_PASSWORD: password, OTHER_PASSWORD: password, DSH_SQL_PASSWORD_BYNAME: password },
  });

  for (const [step, name] of Object.keys(connections).entries()) {
    await t.test(name, () => assert.match(turn.results[step], /\["nut"\]/));
  }
  assert.deepEqual(placesHolding(password, home, turn), []);
});

test("a missing secret is an error, and the model cannot change a declared connection", async () => {
  const connections = {
    byenv: { ...declared, passwordEnv: "UNSET_PASSWORD" },
    byref: { ...declared, passwordRef: "UNSET_CREDENTIAL" },
    byplaceholder: { ...declared, password: `\${UNSET_PLACEHOLDER}` },
  };
  using home = new DshHome();
  const script = [
    ...Object.keys(connections).map(query),
    configure({ env: "byenv", type: "postgres", ...publicFacts(database) }),
  ];
  const { results } = await runTurn(home, script, { config: { connections } });

  assert.match(results[0], /^Error: SECRET_MISSING: .*UNSET_PASSWORD/);
  assert.match(results[1], /^Error: SECRET_MISSING: .*UNSET_CREDENTIAL/);
  assert.match(results[2], /^Error: SECRET_MISSING: .*UNSET_PLACEHOLDER/);
  assert.match(results[3], /^Error: SOURCE_DECLARED: /);
});
