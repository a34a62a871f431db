import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import { binary, loadPlugin, midCall, serverInfo, startCall } from "./fake-dsh.ts";

function fail() {
  throw new Error("it failed");
}

test("a call is a handshake and then the untouched arguments, with what DSH knows", async () => {
  const args = { source: 7, sql: null, surplus: ["kept"] };
  const { child, result } = await startCall({
    args,
    services: {
      dshHomePath: () => "/data/dsh",
      sandboxPolicy: { resolve: ({ session }) => session && { mode: "read-only" } },
      workspaceRegistry: {
        resolveByPath: async (path) => ({ title: `Title of ${path}` }),
        list: () => [{ path: "/blog" }],
      },
    },
  });
  assert.deepEqual(child.spec.argv, [binary, "mcp"]);
  assert.deepEqual(child.spec.env, { DSH_HOME: "/data/dsh" });

  const initialize = await child.receive();
  assert.equal(initialize.method, "initialize");
  assert.equal(initialize.params.protocolVersion, "2025-11-25");
  assert.deepEqual(initialize.params.capabilities, { elicitation: {} });
  child.send({ id: initialize.id, result: { serverInfo } });
  assert.deepEqual(await child.receive(), { jsonrpc: "2.0", method: "notifications/initialized" });

  const request = await child.receive();
  assert.equal(request.method, "tools/call");
  assert.deepEqual(request.params, {
    name: "dbhub_execute_sql",
    arguments: args,
    _meta: {
      "dsh-dbhub-live/host": {
        workspace: "/projects/shop",
        title: "Title of /projects/shop",
        workspaces: ["/blog"],
        mode: "read-only",
      },
    },
  });
  assert.equal(child.stdin.writableEnded, false);
  child.finish(request, "rows");
  assert.equal(await result, "rows");
});

for (const [when, options, host] of [
  ["the services are missing", {}, { workspace: "/projects/shop" }],
  [
    "the registry throws",
    { services: { workspaceRegistry: { resolveByPath: async () => fail(), list: fail } } },
    { workspace: "/projects/shop" },
  ],
  ["there is no agent", { execution: { agent: undefined } }, {}],
]) {
  test(`what cannot be read is left out when ${when}`, async () => {
    const { child, result } = await startCall(options);
    const request = await child.acceptCall();
    child.finish(request, "rows");
    await result;
    assert.deepEqual(request.params._meta, { "dsh-dbhub-live/host": host });
  });
}

test("the config block goes with the call, untouched", async (t) => {
  const config = { connections: { prod: { host: `\${HOST}`, port: "5432" } }, defaultMaxRows: -1, unknown: [null] };
  const { request } = await midCall(t, { config });
  assert.deepEqual(request.params._meta["dsh-dbhub-live/host"].config, config);
});

test("an error's text is thrown unchanged", async () => {
  const { child, result } = await startCall();
  child.finish(await child.acceptCall(), "AUTH_FAILED: refused.\nSet the password.", true);
  await assert.rejects(result, { message: "AUTH_FAILED: refused.\nSet the password." });
});

test("an answer survives arriving a byte at a time, behind a notification", async () => {
  const text = '["张三","👩‍💻𠮷","\u2028",9007199254740993]';
  const { child, result } = await startCall();
  const { id } = await child.acceptCall();
  child.send({ method: "notifications/message", params: {} });
  for (const byte of Buffer.from(`${JSON.stringify({ id, result: { content: [{ type: "text", text }] } })}\n`)) {
    child.stdout.write(Buffer.of(byte));
    await nextTurn();
  }
  child.exit(0);
  assert.equal(await result, text);
});

test("a call lasts until its process has gone, and a process that lingers is terminated", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const { child, result } = await startCall();
  child.send({ id: (await child.acceptCall()).id, result: { content: [{ type: "text", text: "rows" }] } });

  assert.equal(await child.receive(), undefined);
  assert.equal(await Promise.race([result, nextTurn("still waiting")]), "still waiting");
  t.mock.timers.tick(5000);
  assert.equal(await result, "rows");
  assert.equal(child.spec.signal.aborted, true);
});

test("the shim sets no limit on a call that has begun", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const { child, result } = await startCall();
  const request = await child.acceptCall();
  t.mock.timers.runAll();

  assert.equal(child.spec.signal.aborted, false);
  child.finish(request, "rows");
  assert.equal(await result, "rows");
});

for (const [behaviour, misbehave, message] of [
  ["cannot be started", (child) => child.failToStart(new Error("spawn EACCES")), /^BINARY_BROKEN: .*EACCES/],
  ["exits at once", (child) => child.exit(3), /^BINARY_BROKEN: .*exit code 3/],
  ["never speaks", (_child, timers) => timers.tick(30_000), /^BINARY_BROKEN: .*SIGTERM/],
  [
    "prints something else, which is not repeated",
    (child) => {
      child.stdout.write("hunter2\n");
      child.exit(0);
    },
    /^BINARY_BROKEN: (?!.*hunter2).*not JSON/,
  ],
  [
    "dies in mid-call",
    async (child) => {
      await child.acceptCall();
      child.exit(null, "SIGKILL");
    },
    /^BINARY_FAILED: .*SIGKILL.*check the data/,
  ],
  [
    "answers with a protocol error",
    async (child) => {
      child.send({ id: (await child.acceptCall()).id, error: { code: -32602, message: "no such tool" } });
      child.exit(0);
    },
    /^BINARY_FAILED: .*no such tool/,
  ],
]) {
  test(`a coded error when the binary ${behaviour}`, async (t) => {
    t.mock.timers.enable({ apis: ["setTimeout"] });
    const { child, result } = await startCall();
    await misbehave(child, t.mock.timers);
    await assert.rejects(result, { message });
  });
}

for (const [state, subprocess, message] of [
  ["is missing", undefined, /^HOST_UNSUPPORTED: /],
  ["throws", { spawn: fail }, /^BINARY_BROKEN: .*it failed/],
]) {
  test(`a coded error when the subprocess service ${state}`, async () => {
    const tool = loadPlugin({ subprocess }).tools.get("dbhub_list_sources");
    await assert.rejects(tool.execute({}, { signal: new AbortController().signal }), { message });
  });
}
