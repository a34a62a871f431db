import assert from "node:assert/strict";
import { test } from "node:test";
import { midCall } from "./fake-dsh.ts";

const found = (value) => ({ action: "accept", content: { value } });
const nobodyToAsk = { code: -32603, message: "there is nobody or nothing to ask" };

process.env.SHIM_TEST_PASSWORD = "p@ss 密码";
process.env.SHIM_TEST_EMPTY = "";

for (const [name, expected] of [
  ["SHIM_TEST_PASSWORD", found("p@ss 密码")],
  ["SHIM_TEST_EMPTY", found("")],
  ["SHIM_TEST_UNSET", { action: "decline" }],
  ["constructor", { action: "decline" }],
]) {
  test(`the variable ${name} is answered with ${expected.action}`, async (t) => {
    const { child } = await midCall(t);
    assert.deepEqual((await child.ask({ kind: "variable", name })).result, expected);
  });
}

test("a credential is resolved on each use, until it is forgotten", async (t) => {
  const held = new Map([["PROD", { value: "old", source: "file" }]]);
  const credentials = { resolve: async (name) => held.get(name), unset: async (name) => void held.delete(name) };
  const { child } = await midCall(t, { services: { credentials } });
  const ask = async (kind) => (await child.ask({ kind, name: "PROD" })).result;

  assert.deepEqual(await ask("credential"), found("old"));
  held.set("PROD", { value: "new", source: "file" });
  assert.deepEqual(await ask("credential"), found("new"));
  assert.deepEqual(await ask("forgetCredential"), { action: "accept", content: {} });
  assert.equal(held.size, 0);
  assert.deepEqual(await ask("credential"), { action: "decline" });
});

const failing = () => Promise.reject(new Error("line 3: hunter2"));
const working = async () => ({ value: "hunter2" });

for (const kind of ["credential", "forgetCredential"]) {
  for (const [when, credentials, name] of [
    ["there is no service", undefined, "PROD"],
    ["the service fails, whose error is not repeated", { resolve: failing, unset: failing }, "PROD"],
    ["it names nothing", { resolve: working, unset: working }, undefined],
  ]) {
    test(`${kind} fails when ${when}`, async (t) => {
      const { child } = await midCall(t, { services: { credentials } });
      assert.deepEqual((await child.ask({ kind, name })).error, nobodyToAsk);
    });
  }
}

test("a look-up is not shown to an open page", async (t) => {
  const { child, page } = await midCall(t);
  await page.poll();

  assert.deepEqual((await child.ask({ kind: "variable", name: "SHIM_TEST_PASSWORD" })).result, found("p@ss 密码"));
  assert.deepEqual((await child.ask({ kind: "credential", name: "PROD" })).error, nobodyToAsk);
  assert.deepEqual(await page.poll(), []);
});

for (const [kind, situation, expected] of [
  [undefined, { pageIsOpen: true }, "DSH"],
  ["confirm", { pageIsOpen: true }, "the page"],
  ["confirm", { pageIsOpen: true, policy: "never" }, "the page"],
  ["confirm", {}, "DSH"],
  ["confirm", { policy: "never" }, "nobody"],
  [undefined, { policy: "never" }, "nobody"],
  ...["secret", "choice", "form", "a later kind"].flatMap((kind) => [
    [kind, { pageIsOpen: true }, "the page"],
    [kind, {}, "nobody"],
  ]),
]) {
  test(`${kind ?? "a write"} is put to ${expected} given ${JSON.stringify(situation)}`, async (t) => {
    const request = t.mock.fn(async () => "rejected");
    const { child, page } = await midCall(t, {
      services: { approval: { request, overrideOf: () => situation.policy, config: {} } },
    });
    if (situation.pageIsOpen) await page.poll();

    const reply = child.ask(kind && { kind }, "Go on?");
    if (expected === "the page") await page.answer((await page.poll([]))[0].id, { action: "cancel" });

    const { result, error } = await reply;
    const replies = { DSH: { action: "decline" }, "the page": { action: "cancel" }, nobody: nobodyToAsk };
    assert.deepEqual(result ?? error, replies[expected]);
    assert.deepEqual(
      request.mock.calls.map((call) => call.arguments[0].reason),
      expected === "DSH" ? ["Go on?"] : [],
    );
  });
}
