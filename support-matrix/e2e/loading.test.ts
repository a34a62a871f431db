import assert from "node:assert/strict";
import { chmodSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import definitions from "../../go/internal/mcpserver/tools.json" with { type: "json" };
import { platformPackage } from "../../npm/host/binary.ts";
import { accessPolicy } from "../../npm/host/policy.ts";
import manifest from "../../package.json" with { type: "json" };
import { DshHome } from "../harness/dsh-home.ts";
import { executeSql, listSources } from "../harness/scripted-model.ts";
import { runTurn } from "../harness/turn.ts";
import { runningDatabases } from "./setup.ts";

function offeredToModel({ requests }) {
  const { messages, tools } = requests.find((request) => request.tools);
  return {
    systemPrompt: messages[0].content,
    tools: tools.map((tool) => tool.function).filter(({ name }) => name.startsWith("dbhub_")),
  };
}

test("the four tools and the access policy reach the model", async () => {
  using home = new DshHome();
  const { systemPrompt, tools } = offeredToModel(await runTurn(home, []));

  assert.deepEqual(tools.map(({ name }) => name).sort(), [
    "dbhub_configure",
    "dbhub_execute_sql",
    "dbhub_list_sources",
    "dbhub_search_objects",
  ]);
  for (const { name, description, parameters } of tools) {
    const definition = definitions.find((candidate) => candidate.name === name);
    assert.equal(description, definition.description);
    assert.deepEqual(parameters, definition.inputSchema);
  }
  assert.ok(systemPrompt.includes(accessPolicy));
});

test("announceAccessPolicy: false removes the policy and keeps the tools", async () => {
  using home = new DshHome();
  const { systemPrompt, tools } = offeredToModel(await runTurn(home, [], { config: { announceAccessPolicy: false } }));

  assert.equal(tools.length, 4);
  assert.match(systemPrompt, /coding agent/);
  assert.ok(!systemPrompt.includes(accessPolicy));
});

test("Code mode has a type for every tool's arguments, and a program can call them", async () => {
  using home = new DshHome();
  home.addConnection("dev", runningDatabases().sqlite.url);
  const { args } = executeSql("dev", "SELECT name FROM items WHERE id = 2");
  const code = `return await tools.dbhub_execute_sql(${JSON.stringify(args)});`;
  const turn = await runTurn(home, [{ tool: "run_code", args: { code, description: "Read an item" } }], {
    env: { DSH_TOOLS_MODE: "code" },
  });

  // One keyword outside DSH's subset of JSON Schema turns a tool's whole argument type into `unknown`.
  for (const { name } of definitions) {
    assert.match(offeredToModel(turn).systemPrompt, new RegExp(`${name}: (\\{|Record<)`));
  }
  assert.match(turn.results[0], /\["nut"\]/);
});

test("the installed command is this version's binary, and its failures keep their exit code", () => {
  using home = new DshHome();

  assert.ok(home.cli(["--version"]).includes(manifest.version));
  assert.throws(() => home.cli(["sql", "nowhere", "SELECT 1"]), { status: 1, stderr: /UNKNOWN_SOURCE/ });
});

test("without its platform package, DSH boots and the tools say what is missing", async () => {
  using home = new DshHome({ withPlatformPackage: false });
  const { results } = await runTurn(home, [listSources]);

  assert.match(results[0], new RegExp(`^Error: BINARY_MISSING: .*${platformPackage}.*add it again`));
  assert.throws(() => home.cli(["list"]), { status: 1, stderr: /^BINARY_MISSING: / });
});

test("a binary that has lost its executable bit still runs", async () => {
  using home = new DshHome();
  home.addConnection("dev", runningDatabases().sqlite.url);
  chmodSync(home.binary, 0o644);
  const { results } = await runTurn(home, [executeSql("dev", "SELECT name FROM items WHERE id = 2")]);

  assert.match(results[0], /\["nut"\]/);
});

const damages = {
  "is cut short": (bytes) => bytes.subarray(0, 4096),
  "is some other program": () => "#!/bin/sh\necho hello\n",
};

for (const [name, damage] of Object.entries(damages)) {
  test(`when the binary ${name}, DSH boots and the tools say that it is broken`, async () => {
    using home = new DshHome();
    const bytes = damage(readFileSync(home.binary));
    rmSync(home.binary);
    writeFileSync(home.binary, bytes, { mode: 0o755 });
    const { results } = await runTurn(home, [listSources]);

    assert.match(results[0], /^Error: BINARY_BROKEN: .*dbhub-live did not start \(.+\)\. Remove/);
  });
}
