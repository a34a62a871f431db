import assert from "node:assert/strict";
import { test } from "node:test";
import { loadPlugin, serverInfo, startCall } from "./fake-dsh.ts";

test("Stop cancels over MCP, closes stdin, and terminates only after five seconds", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const { child, result, stop } = await startCall();
  const { id } = await child.acceptCall();
  stop();

  assert.deepEqual(await child.receive(), {
    jsonrpc: "2.0",
    method: "notifications/cancelled",
    params: { requestId: id },
  });
  assert.equal(await child.receive(), undefined);
  t.mock.timers.tick(4999);
  assert.equal(child.spec.signal.aborted, false);
  t.mock.timers.tick(1);
  await assert.rejects(result, { name: "Error", message: /^CANCELLED: .*SIGTERM.*check the data/ });
});

for (const [kind, text, isError, message] of [
  ["an error", "CANCELLED: statement 1 was committed.", true, "CANCELLED: statement 1 was committed."],
  ["a success", "committed", false, /^CANCELLED: .*already finished.*\ncommitted$/],
]) {
  test(`${kind} that arrives after Stop is thrown, so that DSH keeps its text`, async () => {
    const { child, result, stop } = await startCall();
    const request = await child.acceptCall();
    stop();
    child.finish(request, text, isError);
    await assert.rejects(result, { message });
  });
}

test("after Stop during the handshake, the call is never sent", async () => {
  const { child, result, stop } = await startCall();
  const { id } = await child.receive();
  stop();
  child.send({ id, result: { serverInfo } });
  child.exit(0);

  await assert.rejects(result, { message: /^CANCELLED: .*nothing was run/ });
  assert.equal((await child.receive()).method, "notifications/cancelled");
  assert.equal(await child.receive(), undefined);
});

test("a call that is already stopped starts no process", async (t) => {
  const spawn = t.mock.fn();
  const tool = loadPlugin({ subprocess: { spawn } }).tools.get("dbhub_execute_sql");

  await assert.rejects(tool.execute({}, { signal: AbortSignal.abort() }), { message: /^CANCELLED: / });
  assert.equal(spawn.mock.callCount(), 0);
});
