import assert from "node:assert/strict";
import { test } from "node:test";
import { binary, FakePage, loadPlugin, midCall } from "./fake-dsh.ts";

const shop = { path: "/projects/shop", title: "Shop" };

function openPage(config = undefined) {
  const workspaceRegistry = { list: () => [{ ...shop, sessionIds: ["session-1"] }] };
  const dsh = loadPlugin({ workspaceRegistry, systemPrompt: { section() {} } }, config);
  const page = new FakePage(dsh.routes[0]);
  return {
    send: async (request, init) => (await page.send(JSON.stringify(request), init)).body,
    /** Plays the next process, and returns what it was asked. */
    async reply(text, isError = false, view = undefined) {
      const child = await dsh.nextChild();
      const request = await child.acceptCall();
      child.finish(request, text, isError, view);
      return {
        argv: child.spec.argv,
        args: request.params.arguments,
        host: request.params._meta["dsh-dbhub-live/host"],
      };
    },
    async sectionsInPrompt() {
      const prompt = { sections: [{ name: "persona" }, { name: "dbhub-live:access-policy" }] };
      return (await dsh.listeners.get("system-prompt/assemble")(prompt, {}, async () => prompt)).sections.length;
    },
    nextChild: dsh.nextChild,
  };
}

for (const place of [{ workspace: shop.path }, { sessionId: "session-1" }]) {
  test(`an operation goes to the user's door, in the workspace of ${JSON.stringify(place)}`, async () => {
    const config = { enabled: true };
    const { send, reply } = openPage(config);
    const [body, asked] = await Promise.all([
      send({ op: "save", args: { env: "prod" }, ...place }),
      reply('{"handle":"h"}'),
    ]);

    assert.deepEqual(body, { value: { handle: "h" } });
    assert.deepEqual(asked, {
      argv: [binary, "page"],
      args: { env: "prod" },
      host: { workspace: shop.path, title: "Shop", config },
    });
  });
}

test("the overview is given DSH's workspaces", async () => {
  const { send, reply } = openPage();
  const [, asked] = await Promise.all([send({ op: "overview" }), reply("{}")]);
  assert.deepEqual(asked.args, { workspaces: [shop] });
});

test("failures keep their code", async () => {
  const failure = { code: "AUTH_FAILED", text: { en: "refused.", zh: "已拒绝。" } };
  const { send, reply } = openPage();
  const [body] = await Promise.all([send({ op: "save" }), reply("AUTH_FAILED: refused.", true, { failure })]);

  assert.deepEqual(body, { failure });
  assert.equal((await send({ op: "connections", sessionId: "unknown" })).failure.code, "NO_WORKSPACE");
  assert.deepEqual(await send({ op: "save", args: [] }), { error: "INVALID_INPUT" });
  assert.deepEqual(await send({ op: "dbhub_execute_sql" }), { error: "UNKNOWN_OPERATION" });
});

test("a page that hangs up stops its operation", async () => {
  const { send, nextChild } = openPage();
  const hangUp = new AbortController();
  const body = send({ op: "testForm" }, { signal: hangUp.signal });
  const child = await nextChild();
  await child.acceptCall();
  hangUp.abort();

  assert.equal((await child.receive()).method, "notifications/cancelled");
  child.exit(0);
  assert.equal((await body).failure.code, "CANCELLED");
});

test("an answer can wait for the call's next question, or for its end", async (t) => {
  const { child, page, request } = await midCall(t);
  const answer = async ({ id }) =>
    (await page.send(JSON.stringify({ op: "answer", id, answer: { action: "accept" }, awaitNext: true }))).body;
  await page.poll();
  child.ask({ kind: "secret" }).then(async () => {
    await child.ask({ kind: "secret", reason: "wrong" });
    child.finish(request, "saved");
  });

  const { next } = await answer((await page.poll([]))[0]);
  assert.equal(next.question.reason, "wrong");
  assert.deepEqual(await answer(next), { taken: true, ended: {} });
});

for (const [settings, sections] of [
  ['{"enabled":true,"announceAccessPolicy":true}', 2],
  ['{"enabled":true,"announceAccessPolicy":false}', 1],
  ['{"enabled":false,"announceAccessPolicy":true}', 1],
  ["unreadable", 2],
]) {
  test(`with the settings ${settings}, read once, prompts have ${sections} sections`, async () => {
    const { reply, sectionsInPrompt } = openPage();
    const [first] = await Promise.all([sectionsInPrompt(), reply(settings)]);
    assert.deepEqual([first, await sectionsInPrompt()], [sections, sections]);
  });
}
