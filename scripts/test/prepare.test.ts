import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdtempDisposableSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import manifest from "../../package.json" with { type: "json" };
import { root } from "../../toolchain/paths.js";

/** Runs the script in a copy of the checkout, on a Node that runs no TypeScript, as Node 20 does not. */
function prepare(folder: string, env = process.env) {
  for (const name of ["package.json", "scripts", "toolchain", "npm", "go"]) {
    cpSync(join(root, name), join(folder, name), { recursive: true });
  }
  symlinkSync(join(root, "node_modules"), join(folder, "node_modules"), "junction");
  const args = ["--no-experimental-strip-types", "scripts/prepare.js"];
  return spawnSync(process.execPath, args, { cwd: folder, env, encoding: "utf8" });
}

test("an install from git gives a working command", () => {
  using clone = mkdtempDisposableSync(join(tmpdir(), "dbhub-prepare-"));
  const { status, stderr } = prepare(clone.path);
  assert.equal(status, 0, stderr);
  const launcher = join(clone.path, manifest.bin["dbhub-live"]);
  assert.ok(execFileSync(process.execPath, [launcher, "--version"], { encoding: "utf8" }).includes(manifest.version));
});

test("an install from git fails without Go, and says so", () => {
  using clone = mkdtempDisposableSync(join(tmpdir(), "dbhub-prepare-"));
  const { status, stderr } = prepare(clone.path, { ...process.env, PATH: "" });
  assert.equal(status, 1);
  assert.match(stderr, /Go is needed/);
});
