import assert from "node:assert/strict";
import { test } from "node:test";
import { FakePage, loadPlugin, midCall } from "./fake-dsh.ts";

test("the page has a route for its operations, one for its second bundle and one for files", () => {
  assert.deepEqual(
    loadPlugin().routes.map(({ fetch, ...route }) => route),
    [
      { path: "/api/dsh-dbhub-live/page", methods: ["POST"], requestBody: "buffered" },
      { path: "/api/dsh-dbhub-live/workbench.js", methods: ["GET"], requestBody: "buffered" },
      { path: "/api/dsh-dbhub-live/transfer", methods: ["POST"], requestBody: "buffered" },
    ],
  );
});

const answering = (answer) => (id) => JSON.stringify({ op: "answer", id, answer });
const accepting = (content) => answering({ action: "accept", content });

for (const [what, status, error, body, init] of [
  ["another media type", 415, "NOT_JSON", accepting({}), { headers: { "content-type": "text/plain" } }],
  ["a body of too many bytes", 413, "TOO_LARGE", accepting({ password: "密".repeat(22_000) })],
  ["no body", 400, "INVALID_INPUT", () => undefined],
  ["broken JSON", 400, "INVALID_INPUT", () => '{"password": hunter2'],
  ["JSON that is no object", 400, "INVALID_INPUT", () => "null"],
  ["an unknown operation", 400, "UNKNOWN_OPERATION", () => '{"op": "hunter2"}'],
  ["an inherited name", 400, "UNKNOWN_OPERATION", () => '{"op": "constructor"}'],
  ["an operation in a list", 400, "UNKNOWN_OPERATION", () => '{"op": ["questions"]}'],
  ["a poll that has seen no list", 400, "INVALID_INPUT", () => '{"op": "questions", "seen": "all"}'],
  ["an answer without an id", 400, "INVALID_INPUT", () => accepting({})(undefined)],
  ["a missing answer", 400, "INVALID_INPUT", answering(undefined)],
  ["an unknown action", 400, "INVALID_INPUT", answering({ action: "hunter2" })],
  ["content that is a list", 400, "INVALID_INPUT", accepting(["hunter2"])],
  ["a field that is no string", 400, "INVALID_INPUT", accepting({ password: "hunter2", port: 5432 })],
]) {
  test(`${what} is refused with a bare code, and the question stays`, async (t) => {
    const { child, page } = await midCall(t);
    await page.poll();
    child.ask({ kind: "secret" });
    const [shown] = await page.poll([]);

    assert.deepEqual(await page.send(body(shown.id), init), { status, body: { error } });
    assert.deepEqual(await page.poll(), [shown]);
  });
}

test("a failure is not left for DSH to log", async () => {
  const page = new FakePage(loadPlugin().routes[0]);
  const body = new ReadableStream({ pull: (controller) => controller.error(new Error("hunter2")) });

  assert.deepEqual(await page.send(body, { duplex: "half" }), { status: 500, body: { error: "INTERNAL" } });
});

test("polling leaves no timer that would keep DSH from exiting", async () => {
  const timers = () => process.getActiveResourcesInfo().filter((kind) => kind === "Timeout").length;
  const before = timers();
  await new FakePage(loadPlugin().routes[0]).poll();

  assert.equal(timers(), before);
});
