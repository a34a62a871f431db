import assert from "node:assert/strict";
import { test } from "node:test";
import { agent, midCall, startCall } from "./fake-dsh.ts";

const displayReason = { en: "Run DELETE FROM 订单?", zh: "执行 DELETE FROM 订单？" };
const params = { message: displayReason.en, _meta: { "dsh-dbhub-live/text": displayReason } };
const question = { id: "q1", method: "elicitation/create", params };

const answering = (outcome) => ({ services: { approval: { request: async () => outcome } } });

/** The shim's reply to a request that the binary makes in mid-call. */
async function replyTo(request, options) {
  const { child, result } = await startCall(options);
  const call = await child.acceptCall();
  child.send(request);
  const reply = await child.receive();
  child.finish(call, "done");
  assert.equal(await result, "done");
  assert.equal(reply.id, request.id);
  return reply;
}

for (const [outcome, expected] of [
  ["allowed-once", { action: "accept", content: {} }],
  ["rejected", { action: "decline" }],
  ["cancelled", { action: "cancel" }],
]) {
  test(`${outcome} is relayed as ${expected.action}`, async () => {
    assert.deepEqual((await replyTo(question, answering(outcome))).result, expected);
  });
}

for (const [when, options] of Object.entries({
  "nobody is there": answering("unavailable"),
  "the outcome is a new one": answering("allowed-always"),
  "the service is missing": {},
  "the service throws": { services: { approval: { request: () => Promise.reject(new Error("no open turn")) } } },
  "there is no agent": { ...answering("allowed-once"), execution: { agent: undefined } },
})) {
  test(`the question fails when ${when}`, async () => {
    const { result, error } = await replyTo(question, options);
    assert.equal(result, undefined);
    assert.equal(error.code, -32603);
  });
}

test("a request of another kind is refused, even one with the call's own id", async () => {
  const { error } = await replyTo({ id: 2, method: "roots/list" }, answering("allowed-once"));
  assert.equal(error.code, -32601);
});

test("the user sees the binary's question, which is withdrawn if the binary dies", async () => {
  const asked = Promise.withResolvers();
  const request = (shown) => new Promise(() => asked.resolve(shown));
  const { child, result } = await startCall({ services: { approval: { request } } });
  await child.acceptCall();
  child.send(question);

  const { signal, ...shown } = await asked.promise;
  const { en: reason } = displayReason;
  assert.deepEqual(shown, { agent, callId: "call_1", toolName: "dbhub_execute_sql", reason, displayReason });
  assert.equal(signal.aborted, false);
  child.exit(2);
  await assert.rejects(result, { message: /^BINARY_FAILED: / });
  assert.equal(signal.aborted, true);
});

test("the reason is in the language of the open page, for a DSH that ignores displayReason", async (t) => {
  const asked = Promise.withResolvers();
  const request = (shown) => new Promise(() => asked.resolve(shown));
  const { child, page } = await midCall(t, { services: { approval: { request } } });
  await page.send(JSON.stringify({ op: "questions", language: "zh" }));
  child.send(question);
  assert.equal((await asked.promise).reason, displayReason.zh);
});
