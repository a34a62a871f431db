// The account names and passwords are random, so any occurrence is a leak. Each place that is searched
// also holds a planted marker, which shows that the search would have found them.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { DshHome } from "../harness/dsh-home.ts";
import { executeSql, listSources, searchObjects } from "../harness/scripted-model.ts";
import { readSessionLogs } from "../harness/session-logs.ts";
import { readStore } from "../harness/store-files.ts";
import { runTurn } from "../harness/turn.ts";
import { runningDatabases } from "./setup.ts";

const randomWord = () => `w${randomBytes(6).toString("hex")}`;

/** Puts a script in the binary's place that notes how it was started and then becomes the binary. */
function recordSpawns(home) {
  const logs = { args: join(home.scratch, "args.log"), env: join(home.scratch, "env.log") };
  const real = `${home.binary}.real`;
  renameSync(home.binary, real);
  const script = `#!/bin/sh\necho "$*" >> '${logs.args}'\nenv >> '${logs.env}'\nexec '${real}' "$@"\n`;
  writeFileSync(home.binary, script, { mode: 0o755 });
  return logs;
}

test("no password or account name leaves the plugin", async (t) => {
  const servers = Object.entries(runningDatabases()).filter(([, { password }]) => password);
  const marker = randomWord();
  const wrongPassword = randomWord();
  const secrets = [wrongPassword, ...servers.flatMap(([, { user, password }]) => [user, password])];

  using home = new DshHome();
  const spawns = recordSpawns(home);
  const script = [listSources];
  for (const [engine, { url, password }] of servers) {
    // As part of a connection's name, the marker travels beside the secrets at every step.
    const working = `${engine}-${marker}`;
    home.addConnection(working, url);
    home.addConnection(`${engine}-refused`, url.replace(password, wrongPassword), "--no-test");
    script.push(
      searchObjects(working, "table", { detail_level: "full" }),
      executeSql(working, "SELECT name FROM items"),
      executeSql(working, "SELECT * FROM absent"),
      executeSql(working, "DELETE FROM items"),
      // The servers name the account when they refuse it.
      executeSql(`${engine}-refused`, "SELECT 1"),
    );
  }
  writeFileSync(join(home.store, "planted"), JSON.stringify({ bytes: btoa(marker) }));
  const turn = await runTurn(home, script, { env: { PLANTED: marker }, answers: servers.map(() => "rejected") });

  const count = (pattern) => turn.results.filter((result) => pattern.test(result)).length;
  for (const outcome of [/\["washer"\]/, /EXECUTION_ERROR/, /APPROVAL_DENIED/, /AUTH_FAILED/]) {
    assert.equal(count(outcome), 3, `${outcome} from each server in:\n${turn.results.join("\n")}`);
  }
  const args = readFileSync(spawns.args, "utf8");
  assert.equal(args.match(/^mcp$/gm).length, script.length, "one recorded process for each call");

  const store = readStore(home);
  const places = {
    "the model's requests": JSON.stringify(turn.requests),
    "DSH's logs": readSessionLogs(home) + turn.output,
    "process arguments": args,
    "process environments": readFileSync(spawns.env, "utf8"),
    "the store": store.bytes,
    "the store with base64 decoded": store.decoded,
  };
  for (const [place, text] of Object.entries(places)) {
    await t.test(place, () => {
      assert.deepEqual(
        [marker, ...secrets].filter((word) => text.includes(word)),
        [marker],
      );
    });
  }
  await t.test("the logs were decoded to their last frame", () => {
    assert.match(readSessionLogs(home), /"turn\/end"/);
  });
});
