import assert from "node:assert/strict";
import { test } from "node:test";
import { loadPlugin, plugin } from "./fake-dsh.ts";

function refuse() {
  throw new Error("that name is taken");
}

test("only listing and searching may run in parallel", () => {
  const safe = [...loadPlugin().tools.values()].filter((tool) => tool.isConcurrencySafe({}));
  assert.deepEqual(
    safe.map(({ name }) => name),
    ["dbhub_list_sources", "dbhub_search_objects"],
  );
});

test("the plugin loads with no service but tools", () => {
  assert.deepEqual(plugin.inject, ["tools"]);
  assert.equal(loadPlugin({ subprocess: undefined, connection: undefined }).tools.size, 4);
});

for (const [config, sections] of [
  [undefined, 1],
  [null, 1],
  [{ updateIntervalDays: 7 }, 1],
  [{ announceAccessPolicy: false }, 0],
]) {
  test(`the config ${JSON.stringify(config)} adds ${sections} prompt sections`, (t) => {
    const section = t.mock.fn();
    loadPlugin({ systemPrompt: { section } }, config);
    assert.equal(section.mock.callCount(), sections);
  });
}

test("a connection service without routes is passed over in silence", (t) => {
  const report = t.mock.method(console, "error", () => {});
  assert.equal(loadPlugin({ connection: {} }).tools.size, 4);
  assert.equal(report.mock.callCount(), 0);
});

test("a refused registration is reported and does not stop DSH", (t) => {
  const report = t.mock.method(console, "error", () => {});
  loadPlugin({
    tools: { register: refuse },
    systemPrompt: { section: refuse },
    connection: { fetch: { register: refuse } },
  });

  assert.equal(report.mock.callCount(), 8);
  assert.match(report.mock.calls[0].arguments[0], /dbhub_list_sources.*that name is taken/);
});
