import assert from "node:assert/strict";
import { mkdtempDisposableSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { PolicySwitch } from "../policy.ts";

test("prompts start a process only when the store's file has changed", async (t) => {
  using folder = mkdtempDisposableSync(join(tmpdir(), "dbhub-policy-"));
  const file = join(folder.path, "connections.json");
  const read = t.mock.fn(async () => JSON.parse(readFileSync(file, "utf8")));
  const policy = new PolicySwitch(read, () => file);
  const prompts = async () => [...(await Promise.all([policy.isOn(), policy.isOn()])), read.mock.callCount()];

  assert.deepEqual(await prompts(), [true, true, 1]);
  writeFileSync(file, '{"enabled":false}');
  assert.deepEqual(await prompts(), [false, false, 2]);
  assert.deepEqual(await prompts(), [false, false, 2]);
  writeFileSync(file, '{"enabled":true,"announceAccessPolicy":true}');
  assert.deepEqual(await prompts(), [true, true, 3]);
});
