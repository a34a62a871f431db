// dbhub_configure for an account whose password the model does not have.

import assert from "node:assert/strict";
import { once } from "node:events";
import { globSync } from "node:fs";
import { request } from "node:http";
import { test } from "node:test";
import { pagePath } from "../../npm/host/page-protocol.ts";
import { publicFacts } from "../harness/databases.ts";
import { DshHome } from "../harness/dsh-home.ts";
import { placesHolding } from "../harness/leaks.ts";
import { configure, executeSql } from "../harness/scripted-model.ts";
import { readSessionLogs } from "../harness/session-logs.ts";
import { runTurn } from "../harness/turn.ts";
import { runWebTurn } from "../harness/web-turn.ts";
import { runningDatabases } from "./setup.ts";

const database = runningDatabases().postgres;
const facts = publicFacts(database);
const environment = "warehouse";
const configureIt = configure({ env: environment, type: "postgres", ...facts });
const typing = (password) => ({ action: "accept", content: { password } });

/** The attempt itself is audited. */
function assertNothingSaved(home) {
  assert.deepEqual(globSync("*", { cwd: home.store, exclude: ["*.lock"] }), ["audit.jsonl"]);
  assert.deepEqual(JSON.parse(home.cli(["list", "--json"])), []);
}

test("with no page, the model is told the command to run", async () => {
  using home = new DshHome();
  const { results, questions } = await runTurn(home, [configureIt]);

  assert.match(results[0], /^Error: AUTH_FAILED: .*dbhub-live add .*warehouse/s);
  assert.deepEqual(questions, []);
  assertNothingSaved(home);
});

test("the page is asked until the password works, which is then saved and shown nowhere", async () => {
  const wrongPassword = `not-${database.password.slice(1)}`;
  const passwords = [wrongPassword, database.password];
  using home = new DshHome({ profile: "web" });
  const script = [configureIt, executeSql(environment, "SELECT name FROM items WHERE id = 2")];
  const turn = await runWebTurn(home, script, () => typing(passwords.shift()));

  assert.equal(turn.dialogs.length, 2, turn.results[0]);
  for (const { question, sessionId, callId } of turn.dialogs) {
    assert.deepEqual([question.kind, sessionId, callId], ["secret", turn.sessionId, "call_0"]);
    assert.equal(question.fields.find(({ name }) => name === "password").secret, true);
    assert.ok(question.destination.includes(`${facts.host}:${facts.port}`));
  }
  const [first, retry] = turn.dialogs.map(({ question }) => question);
  assert.equal(first.fields.length, 1, "only what is missing is asked for");
  assert.equal(first.failure, undefined);
  assert.match(retry.failure.text.en, /refused the login/);
  assert.match(turn.results[1], /\["nut"\]/);
  assert.match(home.cli(["sql", environment, "SELECT name FROM items WHERE id = 2"]), /nut/);

  // The name travels beside the password, and shows that the search would have found it.
  assert.deepEqual(placesHolding(environment, home, turn), ["model requests", "logs", "data folder"]);
  assert.match(readSessionLogs(home), /"turn\/end"/);
  for (const password of [wrongPassword, database.password]) {
    assert.deepEqual(placesHolding(password, home, turn), []);
    assert.ok(!JSON.stringify(turn.dialogs).includes(password));
  }
});

/** Not `fetch`, which does not let a caller set Host. */
async function statusOfAnswer(origin, id, headers) {
  const sent = request(origin + pagePath, {
    method: "POST",
    headers: { "content-type": "application/json", ...headers },
  });
  sent.end(JSON.stringify({ op: "answer", id, answer: typing(database.password) }));
  const [response] = await once(sent, "response");
  return response.resume().statusCode;
}

test("another site cannot answer, and cancelling writes nothing", async () => {
  const statuses = [];
  using home = new DshHome({ profile: "web" });
  const { results } = await runWebTurn(home, [configureIt], async ({ id }, origin) => {
    statuses.push(await statusOfAnswer(origin, id, { origin: "http://other.example" }));
    statuses.push(await statusOfAnswer(origin, id, { origin: "http://other.example:80", host: "other.example:80" }));
    return { action: "cancel" };
  });

  assert.deepEqual(statuses, [403, 403]);
  assert.match(results[0], /^Error: APPROVAL_DENIED: /);
  assertNothingSaved(home);
});

test("Stop withdraws the question and writes nothing", async () => {
  const stop = new AbortController();
  using home = new DshHome({ profile: "web" });
  const { dialogs, leftOpen } = await runWebTurn(home, [configureIt], () => stop.abort(), { stop: stop.signal });

  assert.equal(dialogs.length, 1);
  assert.deepEqual(leftOpen, []);
  // The binary's own answer, which shows that it did not have to be terminated.
  assert.match(readSessionLogs(home), /Error: CANCELLED: (?!dbhub-live ended without a result)/);
  assertNothingSaved(home);
});
