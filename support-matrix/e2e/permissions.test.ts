// Sessions that look like full access and are not: Auto review, and subagents.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { nativeSql } from "../harness/databases.ts";
import { DshHome } from "../harness/dsh-home.ts";
import { startDsh } from "../harness/dsh-process.ts";
import { executeSql, startScriptedModel } from "../harness/scripted-model.ts";
import { runningDatabases } from "./setup.ts";

const database = runningDatabases().sqlite;
const home = new DshHome();
after(() => home[Symbol.dispose]());
for (const access of ["ask", "write"]) home.addConnection(access, database.url, "--access", access);

const full = "danger-full-access";
const presets = {
  default: { sandbox: "workspace-write", approval: "ask" },
  // Auto review's two settings, which a DSH from before that preset can have too.
  review: { sandbox: full, approval: "ask" },
  full: { sandbox: full, approval: "never" },
};

let lastOrderId = 2000;

/** Has the model, or its subagent, write once to each connection, while the user rejects every question. */
async function writeUnder(preset, bySubagent) {
  const { sandbox, approval } = presets[preset];
  const rows = [
    { id: "approval", config: { policy: approval } },
    { id: "permission", config: { presets } },
  ];
  writeFileSync(join(home.profileFolder, "cordis.patch.yml"), JSON.stringify(rows));
  const ids = [++lastOrderId, ++lastOrderId];
  const script = {
    "Write.": ["ask", "write"].map((source, i) =>
      executeSql(source, `INSERT INTO orders (id, name) VALUES (${ids[i]}, 'new')`),
    ),
    "Delegate.": [{ tool: "subagent", args: { description: "Writing", prompt: "Write.", run_in_background: false } }],
  };
  await using model = await startScriptedModel((prompt) => script[prompt]);
  const options = { env: { DSH_PERMISSION_MODE: sandbox }, answers: ["rejected", "rejected"] };
  await using dsh = startDsh(home, model.url, [bySubagent ? "Delegate." : "Write."], options);
  assert.equal(await dsh.ended, 0, dsh.output());

  const logged = JSON.parse(home.cli(["audit", "--json", "--limit", "2"])).toReversed();
  return {
    questions: dsh.questions.length,
    outcomes: logged.map(({ decision, outcome }) => `${decision} ${outcome}`),
    stored: ids.map((id) => Number(nativeSql(database, `SELECT count(*) FROM orders WHERE id = ${id};`))),
  };
}

for (const [preset, bySubagent, questions, onAsk] of [
  ["review", false, 1, "denied APPROVAL_DENIED"],
  ["review", true, 0, "unavailable APPROVAL_UNAVAILABLE"],
  ["default", true, 0, "unavailable APPROVAL_UNAVAILABLE"],
  ["full", true, 0, "allowed ok"],
]) {
  test(`under ${preset}, ${bySubagent ? "a subagent's" : "the model's"} write on ask is ${onAsk}`, async () => {
    assert.deepEqual(await writeUnder(preset, bySubagent), {
      questions,
      outcomes: [onAsk, "allowed ok"],
      stored: [Number(onAsk === "allowed ok"), 1],
    });
  });
}
