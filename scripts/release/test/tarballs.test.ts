import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempDisposableSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { binaryFor, binaryInPackage, packageFor, platformPackage, platforms } from "../../../npm/host/binary.ts";
import manifest from "../../../package.json" with { type: "json" };
import { buildReleasedBinary } from "../../../toolchain/binary.ts";
import { tarballOf } from "../../../toolchain/pack.ts";
import { provideQemu } from "../../../toolchain/provision.ts";
import { goTarget } from "../../../toolchain/targets.ts";
import { createSample, query, row } from "./sample.ts";

function unpack(name) {
  const folder = mkdtempDisposableSync(join(tmpdir(), "dbhub-unpacked-"));
  execFileSync("tar", ["-xzf", tarballOf(name), "-C", folder.path, "--strip-components=1"]);
  return { ...folder, manifest: JSON.parse(readFileSync(join(folder.path, "package.json"), "utf8")) };
}

test("the main package has no script, and depends on nothing but the exact platform packages", () => {
  using main = unpack(manifest.name);
  const { scripts, dependencies, optionalDependencies } = main.manifest;

  assert.deepEqual([scripts, dependencies], [undefined, undefined]);
  assert.deepEqual(
    Object.entries(optionalDependencies),
    platforms.map((platform) => [packageFor(platform), manifest.version]),
  );
});

for (const platform of platforms) {
  test(`${packageFor(platform)} holds that platform's static binary and its modules' licences`, () => {
    using unpacked = unpack(packageFor(platform));
    const { os, cpu, scripts } = unpacked.manifest;
    const built = execFileSync("go", ["version", "-m", join(unpacked.path, binaryFor(platform))], { encoding: "utf8" });
    const licences = readFileSync(join(unpacked.path, "THIRD-PARTY-LICENSES.txt"), "utf8");
    const modules = [...built.matchAll(/^\tdep\t(\S+)\t(\S+)/gm)].map(([, path, version]) => `${path}@${version}`);

    assert.deepEqual({ os, cpu, scripts }, { os: [platform.os], cpu: [platform.cpu], scripts: undefined });
    for (const [name, value] of Object.entries(goTarget(platform))) assert.match(built, RegExp(`\t${name}=${value}\n`));
    assert.notEqual(modules.length, 0);
    assert.deepEqual(
      modules.filter((module) => !licences.includes(`\n${module}\n`)),
      [],
    );
  });
}

test("GoReleaser's binary is, byte for byte, the one that the tests and the matrix build", () => {
  using unpacked = unpack(platformPackage);
  const rebuilt = join(unpacked.path, "rebuilt");
  buildReleasedBinary(rebuilt);

  const released = readFileSync(join(unpacked.path, binaryInPackage));
  assert.ok(released.equals(readFileSync(rebuilt)), "the flags differ, or the checkout changed after the snapshot");
});

test("the linux-arm64 binary queries SQLite under emulation", () => {
  provideQemu();
  const platform = { os: "linux", cpu: "arm64" };
  using unpacked = unpack(packageFor(platform));
  const cwd = unpacked.path;
  const env = { PATH: process.env.PATH, DSH_HOME: cwd };
  const cli = (args, input = "") =>
    execFileSync("qemu-aarch64-static", [binaryFor(platform), ...args], { cwd, env, input, encoding: "utf8" });

  assert.equal(cli(["--version"]).trim(), manifest.version);
  cli(["add", "dev"], createSample(cwd));
  assert.match(cli(["sql", "dev", query]), row);
});
