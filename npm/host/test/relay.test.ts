// The clock is the test's own: nothing here waits for real time.

import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import { midCall } from "./fake-dsh.ts";

const question = {
  kind: "secret",
  destination: "postgres://db:5432/shop",
  fields: [{ name: "password", label: "Password", secret: true }],
  addedLater: [1],
};
const answer = { action: "accept", content: { password: ' p"w\n密码 ', user: "" } };

beforeEach((t) => t.mock.timers.enable({ apis: ["setTimeout"] }));

async function isSettled(promise) {
  return Promise.race([promise.then(() => true), nextTurn(false)]);
}

/** A call whose question the page has seen. */
async function asking(t) {
  const call = await midCall(t);
  await call.page.poll();
  const reply = call.child.ask(question, "The password?");
  const [shown] = await call.page.poll([]);
  return { ...call, reply, shown };
}

test("a question ends a held poll, and its answer reaches the binary untouched", async (t) => {
  const { child, page } = await midCall(t);
  const poll = page.poll([]);
  assert.equal(await isSettled(poll), false);
  const reply = child.ask(question, "The password?");

  const [{ id, ...shown }] = await poll;
  assert.match(id, /^[\da-f-]{36}$/);
  assert.deepEqual(shown, {
    message: { en: "The password?", zh: "The password?" },
    question,
    sessionId: "session-1",
    callId: "call_1",
  });
  assert.deepEqual(await page.answer(id, answer), { taken: true });
  assert.deepEqual((await reply).result, answer);
});

test("an answer is good once, and closes the question in the other tabs", async (t) => {
  const { page, reply, shown } = await asking(t);
  const otherTab = page.poll([shown.id]);
  assert.deepEqual(await page.answer("another id", answer), { taken: false });
  assert.equal(await isSettled(otherTab), false);

  await page.answer(shown.id, { action: "decline" });
  assert.deepEqual(await otherTab, []);
  assert.deepEqual(await page.answer(shown.id, answer), { taken: false });
  assert.deepEqual((await reply).result, { action: "decline" });
});

test("two questions wait side by side, and each answer goes to its own", async (t) => {
  const { child, page, reply, shown } = await asking(t);
  child.send({
    id: "second",
    method: "elicitation/create",
    params: { _meta: { "dsh-dbhub-live/question": question } },
  });
  const [first, second] = await page.poll([shown.id]);
  assert.deepEqual(first, shown);

  await page.answer(second.id, answer);
  assert.equal((await reply).id, "second");
  assert.deepEqual(await page.poll([first.id, second.id]), [first]);
  assert.deepEqual(await page.poll([second.id]), [first]);
});

test("a poll with nothing new ends by itself", async (t) => {
  const { page, shown } = await asking(t);
  const poll = page.poll([shown.id]);
  assert.equal(await isSettled(poll), false);
  t.mock.timers.tick(25_000);
  assert.deepEqual(await poll, [shown]);
});

test("a question survives a reload", async (t) => {
  const { page, reply, shown } = await asking(t);
  const tab = new AbortController();
  const poll = page.poll([shown.id], tab.signal);
  await nextTurn();
  tab.abort();
  await poll;
  t.mock.timers.tick(29_999);

  assert.deepEqual(await page.poll([]), [shown]);
  t.mock.timers.tick(29_999);
  await page.answer(shown.id, answer);
  assert.deepEqual((await reply).result, answer);
});

for (const [silenceMs, isOpen] of [
  [9_999, true],
  [10_000, false],
]) {
  test(`${silenceMs} ms after its last poll, a page counts as ${isOpen ? "open" : "closed"}`, async (t) => {
    const { child, page } = await midCall(t);
    await page.poll();
    t.mock.timers.tick(silenceMs);

    assert.equal(await isSettled(child.ask(question)), !isOpen);
    assert.equal((await page.poll()).length, isOpen ? 1 : 0);
  });
}

test("a page stays open while its poll is held, although other polls have ended", async (t) => {
  const { child, page } = await midCall(t);
  await page.poll();
  const held = page.poll([]);
  await page.poll([], AbortSignal.abort());
  await nextTurn();
  t.mock.timers.tick(24_000);

  assert.equal(await isSettled(child.ask(question)), false);
  assert.equal((await held).length, 1);
});

test("a question is withdrawn when no page has polled for a while", async (t) => {
  const { page, reply, shown } = await asking(t);
  t.mock.timers.tick(30_000);

  assert.equal((await reply).error.code, -32603);
  assert.deepEqual(await page.answer(shown.id, answer), { taken: false });
});

test("a question is withdrawn after ten minutes, although a page keeps polling", async (t) => {
  const { page, reply, shown } = await asking(t);
  for (let elapsed = 0; elapsed < 600_000; elapsed += 20_000) {
    assert.deepEqual(await page.poll(), [shown]);
    t.mock.timers.tick(20_000);
  }

  assert.equal((await reply).error.code, -32603);
  assert.deepEqual(await page.poll(), []);
});

for (const [when, end] of Object.entries({
  "the turn is stopped": ({ stop }) => stop(),
  "the process dies": ({ child }) => child.exit(2),
  "the call ends without its answer": ({ child, request }) => child.finish(request, "done"),
  "the plugin is unloaded": ({ unload }) => unload(),
})) {
  test(`a question is withdrawn when ${when}`, async (t) => {
    const call = await asking(t);
    const poll = call.page.poll([call.shown.id]);
    assert.equal(await isSettled(poll), false);
    end(call);

    assert.deepEqual(await poll, []);
    assert.deepEqual(await call.page.answer(call.shown.id, answer), { taken: false });
  });
}

test("a question that arrives after Stop is never shown", async (t) => {
  const { child, page, stop } = await midCall(t);
  await page.poll();
  stop();
  child.ask(question);
  await nextTurn();

  assert.deepEqual(await page.poll(), []);
});
