// Part of npm run soak, which passes the number of calls: the shim keeps nothing of a call that is over.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { agent, loadPlugin } from "./fake-dsh.ts";

const calls = Number(process.argv[2]);
const atOnce = 50;
const slackBytes = 1 << 20;

const warmResult = { content: [{ text: "rows" }], _meta: { "dsh-dbhub-live/keepWarmSeconds": 0.001 } };

/** The ways in which the binary ends a call, each with what the caller must then get. */
const endings = [
  [/^rows/, (child, request) => child.finish(request, "rows".repeat(1000))],
  [/^TIMEOUT/, (child, request) => child.finish(request, "TIMEOUT: too slow", true)],
  [/^BINARY_FAILED/, (child) => child.exit(null, "SIGKILL")],
  [/^accept/, async (child, request) => child.finish(request, (await child.ask()).result.action)],
  [
    /^rows/,
    async (child, { id }) => {
      child.send({ id, result: warmResult });
      await child.receive();
      child.exit(0);
    },
  ],
];

async function heapBytes() {
  await setImmediate();
  globalThis.gc();
  return process.memoryUsage().heapUsed;
}

/** By how much the heap grows over the calls, once as many again have warmed it up. */
async function growth(t, seeChild) {
  const { tools, nextChild, unload } = loadPlugin({ approval: { request: async () => "allowed-once" } });
  t.after(unload);
  // One for all calls, as in a long turn, so that a listener left on it would pile up.
  const { signal } = new AbortController();
  // The shim's own timers let the process exit.
  const alive = setInterval(() => {}, 1000);
  t.after(() => clearInterval(alive));

  async function playBinary() {
    const child = await nextChild();
    seeChild(child);
    const request = await child.acceptCall();
    await endings[request.params.arguments.source % endings.length][1](child, request);
  }
  async function call(source) {
    const result = tools.get("dbhub_execute_sql").execute({ source }, { callId: `call_${source}`, agent, signal });
    const [text] = await Promise.all([result.catch((error) => error.message), playBinary()]);
    assert.match(text, endings[source % endings.length][0]);
  }
  async function heapAfterCallsFrom(first) {
    for (let done = 0; done < calls; done += atOnce) {
      await Promise.all(Array.from({ length: atOnce }, (_, n) => call(first + done + n)));
    }
    return heapBytes();
  }

  const before = await heapAfterCallsFrom(0);
  const grown = (await heapAfterCallsFrom(calls)) - before;
  t.diagnostic(`the heap grew by ${Math.round(grown / 1024)} KiB over ${calls} calls`);
  return grown;
}

test("the heap stays flat", { timeout: 600_000 }, async (t) => {
  assert.ok((await growth(t, () => {})) < slackBytes);
});

test("the check notices a host that keeps each call's process", { timeout: 600_000 }, async (t) => {
  const kept = [];
  assert.ok((await growth(t, (child) => kept.push(child))) > slackBytes);
});
