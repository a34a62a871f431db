import assert from "node:assert/strict";
import { chmodSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { midCall } from "./fake-dsh.ts";

function scratchHome(t) {
  const home = mkdtempSync(join(tmpdir(), "dbhub-crash-"));
  t.after(() => rmSync(home, { recursive: true }));
  return home;
}

/** Ends a call's process without a result, and returns the call's error. */
async function exitWith(t, home, stderr, ...status) {
  const { child, result } = await midCall(t, { services: { dshHomePath: () => home } });
  assert.equal(child.spec.stdio.stderr.maxBytes, 65536);
  child.stderr = stderr;
  child.exit(...status);
  return result.catch((error) => error);
}

test("the latest crash that said something is kept for the user alone", async (t) => {
  const home = scratchHome(t);
  const file = join(home, "storages", "dsh-dbhub-live", "crash.log");
  await exitWith(t, home, "panic: first", 2);
  chmodSync(file, 0o644);
  const error = await exitWith(t, home, "panic: hunter2", 2);
  await exitWith(t, home, "", null, "SIGKILL");
  await exitWith(t, home, "no crash", 0);

  assert.equal(readFileSync(file, "utf8"), "panic: hunter2");
  if (process.platform !== "win32") assert.equal(statSync(file).mode & 0o777, 0o600);
  assert.match(error.message, /^BINARY_FAILED: .*exit code 2/);
  assert.doesNotMatch(error.message + JSON.stringify(error.view), /hunter2/);
});

test("a report that cannot be written leaves the call's error as it is", async (t) => {
  const home = scratchHome(t);
  writeFileSync(join(home, "storages"), "");
  assert.match((await exitWith(t, home, "panic", 2)).message, /^BINARY_FAILED: .*exit code 2/);
});
