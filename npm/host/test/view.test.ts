import assert from "node:assert/strict";
import { test } from "node:test";
import { loadPlugin, midCall } from "./fake-dsh.ts";

const view = { version: 1, notes: [{ en: "a note", zh: "一条提示" }] };

/** What DSH stores for a call that failed, after the listeners around it have run. */
const storedFailure = ({ listeners }, args) =>
  listeners.get("tools/execute")({ arguments: args }, async () => ({ isError: true }));

test("a call's value is its text, and its view is its presentationMeta alone", async (t) => {
  const args = { sql: "SELECT 1" };
  const { child, request, result, tools } = await midCall(t, { args });
  child.finish(request, "the text", false, view);

  assert.equal(await result, "the text");
  const { presentationMeta } = tools.get("dbhub_execute_sql").output;
  assert.deepEqual(presentationMeta(args), view);
  assert.equal(presentationMeta({ ...args }), null);
});

test("a failure keeps its view, and another tool's failure gets none", async (t) => {
  const args = {};
  const call = await midCall(t, { args });
  call.child.finish(call.request, "TIMEOUT: too slow.", true, view);

  await assert.rejects(call.result, { message: "TIMEOUT: too slow." });
  assert.deepEqual(await storedFailure(call, args), { isError: true, meta: view });
  assert.deepEqual(await storedFailure(call, {}), { isError: true });
});

test("a call that was stopped too late says so above its result", async (t) => {
  const args = {};
  const call = await midCall(t, { args });
  call.stop();
  call.child.finish(call.request, "committed", false, view);

  await assert.rejects(call.result, /already finished/);
  const { failure, ...rest } = (await storedFailure(call, args)).meta;
  assert.deepEqual([failure.code, rest], ["CANCELLED", view]);
});

test("the shim's own error has a view in both languages", async () => {
  const args = {};
  const dsh = loadPlugin({ subprocess: undefined });
  await assert.rejects(dsh.tools.get("dbhub_list_sources").execute(args, { signal: new AbortController().signal }));

  const { code, text } = (await storedFailure(dsh, args)).meta.failure;
  assert.equal(code, "HOST_UNSUPPORTED");
  assert.match(text.en, /^this DSH profile has no subprocess service/);
  assert.match(text.zh, /没有 subprocess 服务/);
});
