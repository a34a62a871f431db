import assert from "node:assert/strict";
import { test } from "node:test";
import { agent, FakePage, loadPlugin } from "./fake-dsh.ts";

function keepFor(child, { id }, text, seconds = 60) {
  child.send({
    id,
    result: { content: [{ type: "text", text }], _meta: { "dsh-dbhub-live/keepWarmSeconds": seconds } },
  });
}

/** A plugin whose first call, on the source prod, has left its process idle. */
async function warmedUp(t) {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const dsh = loadPlugin();
  const call = (source, execution = {}) =>
    dsh.tools
      .get("dbhub_execute_sql")
      .execute({ source }, { agent, signal: new AbortController().signal, ...execution });
  const first = call("prod");
  const child = await dsh.nextChild();
  keepFor(child, await child.acceptCall(), "first");
  assert.equal(await first, "first");
  return { ...dsh, call, child };
}

async function acceptAgain(child) {
  const ping = await child.receive();
  assert.equal(ping.method, "ping");
  child.send({ id: ping.id, result: {} });
  return child.receive();
}

async function answeredByNewProcess({ nextChild }, result) {
  const fresh = await nextChild();
  fresh.finish(await fresh.acceptCall(), "from a new process");
  assert.equal(await result, "from a new process");
}

test("a kept process gets the next call, and ends once it has been idle for as long as it asked", async (t) => {
  const { call, child } = await warmedUp(t);
  t.mock.timers.tick(59_000);
  const second = call("prod");
  keepFor(child, await acceptAgain(child), "second");
  assert.equal(await second, "second");

  t.mock.timers.tick(59_999);
  assert.equal(child.stdin.writableEnded, false);
  t.mock.timers.tick(1);
  assert.equal(child.stdin.writableEnded, true);
});

for (const [other, source, execution] of [
  ["source", "dev", {}],
  ["workspace", "prod", { agent: { id: "session-2", session: { header: { cwd: "/projects/blog" } } } }],
]) {
  test(`another ${other} gets a process of its own`, async (t) => {
    const dsh = await warmedUp(t);
    await answeredByNewProcess(dsh, dsh.call(source, execution));
    assert.equal(dsh.child.stdin.writableEnded, false);
  });
}

for (const [state, fail] of [
  ["has died", (child) => child.exit(null, "SIGKILL")],
  ["hangs", (_child, timers) => timers.tick(5000)],
]) {
  test(`a kept process that ${state} is replaced before the call is sent`, async (t) => {
    const dsh = await warmedUp(t);
    const second = dsh.call("prod");
    assert.equal((await dsh.child.receive()).method, "ping");
    fail(dsh.child, t.mock.timers);

    await answeredByNewProcess(dsh, second);
    assert.equal(await dsh.child.receive(), undefined);
  });
}

test("a stopped call ends its process, whatever the result asks", async (t) => {
  const dsh = await warmedUp(t);
  const stop = new AbortController();
  const second = dsh.call("prod", { signal: stop.signal });
  const request = await acceptAgain(dsh.child);
  stop.abort();
  keepFor(dsh.child, request, "second");
  assert.equal(dsh.child.stdin.writableEnded, true);
  dsh.child.exit(0);

  await assert.rejects(second, { message: /^CANCELLED: / });
  await answeredByNewProcess(dsh, dsh.call("prod"));
});

test("unloading the plugin ends a kept process", async (t) => {
  const { child, unload } = await warmedUp(t);
  unload();
  assert.equal(await child.receive(), undefined);
});

test("a look at the history leaves the console's warm process, and so its login, alone", async (t) => {
  const dsh = await warmedUp(t);
  const ask = (op) => new FakePage(dsh.routes[0]).send(JSON.stringify({ op, args: { source: "prod" } }));
  const ran = ask("run");
  const kept = await dsh.nextChild();
  keepFor(kept, await kept.acceptCall(), "{}");
  await ran;

  const listed = ask("history");
  const other = await dsh.nextChild();
  other.finish(await other.acceptCall(), "[]");
  await listed;
  assert.equal(kept.stdin.writableEnded, false);
});
