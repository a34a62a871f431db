import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { chmodSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { beforeEach, test } from "node:test";
import { binaryInPackage, platformPackage } from "../binary.ts";
import { binary, launcher, platformManifest, serverInfo, startCall } from "./fake-dsh.ts";

function launch(...nodeFlags) {
  return spawnSync(process.execPath, [...nodeFlags, launcher], { encoding: "utf8" });
}

beforeEach(() => {
  writeFileSync(binary, "#!/bin/sh\necho packaged\n");
  writeFileSync(platformManifest, JSON.stringify(serverInfo));
});

test("a lost executable bit is put back", () => {
  chmodSync(binary, 0o644);
  assert.equal(launch().stdout, "packaged\n");
});

test("a binary built by an install from git needs no platform package", (t) => {
  const built = join(dirname(launcher), binaryInPackage);
  mkdirSync(dirname(built));
  t.after(() => rmSync(dirname(built), { recursive: true }));
  writeFileSync(built, "#!/bin/sh\necho built\n");
  rmSync(platformManifest);

  assert.equal(launch().stdout, "built\n");
});

test("a platform package that was left out is named", () => {
  rmSync(platformManifest);
  const { status, stderr } = launch();

  assert.equal(status, 1);
  assert.match(stderr, new RegExp(`^BINARY_MISSING: .*${platformPackage}.*optional dependencies`));
});

test("on a platform without a package, the user is told to build from source", () => {
  const onAnotherCpu = 'data:text/javascript,Object.defineProperty(process, "arch", { value: "riscv64" })';
  const { status, stderr } = launch("--import", onAnotherCpu);

  assert.equal(status, 1);
  assert.match(stderr, /^PLATFORM_UNSUPPORTED: .* on riscv64\. .*git URL/);
});

test("a platform package of another version is not run", () => {
  writeFileSync(platformManifest, JSON.stringify({ version: "0.0.1" }));
  const { status, stdout, stderr } = launch();

  assert.deepEqual({ status, stdout }, { status: 1, stdout: "" });
  assert.match(stderr, /^BINARY_MISMATCH: .* its program is 0\.0\.1/);
});

test("a binary that reports another version is not sent the call", async () => {
  const { child, result } = await startCall();
  child.send({ id: (await child.receive()).id, result: { serverInfo: { version: "0.0.1" } } });

  assert.equal((await child.receive()).method, "notifications/initialized");
  assert.equal(await child.receive(), undefined);
  child.exit(0);
  await assert.rejects(result, { message: /^BINARY_MISMATCH: .* its program is 0\.0\.1.*restart DSH/ });
});
