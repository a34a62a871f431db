import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import { midCall } from "./fake-dsh.ts";

/** A call whose password the page has sent, and which is now connecting. */
async function connecting(t) {
  const call = await midCall(t, { args: { env: "prod" } });
  const send = async (request) => (await call.page.send(JSON.stringify(request))).body;
  await call.page.poll();
  const received = call.child.ask({ kind: "secret" });
  const [{ id, connection }] = await call.page.poll([]);
  const sequel = send({ op: "answer", id, answer: { action: "accept" }, awaitNext: true });
  await received;
  return { ...call, id, connection, sequel, send };
}

test("a question names the connection of its call", async (t) => {
  assert.equal((await connecting(t)).connection, "prod");
});

const failure = { code: "CANCELLED", text: { en: "stopped.", zh: "已停止。" } };

test("Cancel after the answer stops the call, and the model is told who did", async (t) => {
  const { child, request, result, id, sequel, send } = await connecting(t);
  await send({ op: "stop", id });
  assert.equal((await child.receive()).method, "notifications/cancelled");
  child.finish(request, "CANCELLED: the caller stopped the call.", true, { failure });

  await assert.rejects(result, /^Error: CANCELLED: .* The user cancelled it in the dialog/);
  assert.deepEqual((await sequel).ended, { failure });
});

test("a call that succeeds in spite of Cancel is reported as it ended", async (t) => {
  const { child, request, result, id, sequel, send } = await connecting(t);
  await send({ op: "stop", id });
  child.finish(request, "Saved");

  assert.equal(await result, "Saved");
  assert.deepEqual(await sequel, { taken: true, ended: {} });
});

test("the id of another question stops nothing", async (t) => {
  const { child, send } = await connecting(t);
  await send({ op: "stop", id: "another" });
  assert.equal(await Promise.race([child.receive(), nextTurn("nothing")]), "nothing");
});
