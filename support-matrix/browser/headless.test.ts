// What the page can set, as it affects a DSH that has no page.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { accessPolicy } from "../../npm/host/policy.ts";
import { DshHome } from "../harness/dsh-home.ts";
import { executeSql } from "../harness/scripted-model.ts";
import { runTurn } from "../harness/turn.ts";
import { runningServers } from "./setup.ts";

test("a process that is kept warm neither holds up nor outlives DSH", async () => {
  using home = new DshHome();
  const query = executeSql("prod", "SELECT pg_backend_pid()");
  const config = { connections: { prod: { url: runningServers().postgres.url, keepWarm: true } } };
  const { results } = await runTurn(home, [query, query], { config });

  assert.match(results[0], /\[\d+\]/);
  assert.equal(results[1], results[0]);
  assert.ok(!spawnSync("ps", ["-A", "-ww", "-o", "args"]).stdout.includes(home.binary));
});

test("a plugin that is stored as disabled announces no policy, from the first request", async () => {
  using home = new DshHome();
  home.cli(["settings", "--no-enabled"]);
  const { messages } = (await runTurn(home, [])).requests.find(({ tools }) => tools);

  assert.match(messages[0].content, /coding agent/);
  assert.ok(!messages[0].content.includes(accessPolicy));
});
