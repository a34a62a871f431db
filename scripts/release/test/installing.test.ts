// Publishes the tarballs to a loopback registry, and installs them from there into real DSH.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync, existsSync, mkdtempDisposableSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gunzipSync, gzipSync } from "node:zlib";
import { platformPackage, thisPlatform } from "../../../npm/host/binary.ts";
import manifest from "../../../package.json" with { type: "json" };
import { DshHome } from "../../../support-matrix/harness/dsh-home.ts";
import { executeSql } from "../../../support-matrix/harness/scripted-model.ts";
import { runTurn } from "../../../support-matrix/harness/turn.ts";
import { buildReleasedBinary } from "../../../toolchain/binary.ts";
import { packWith, tarballOf } from "../../../toolchain/pack.ts";
import { root } from "../../../toolchain/paths.js";
import { claimNames } from "../claim.ts";
import { isPublished, publish, publishingOrder } from "../publish.ts";
import { startRegistry } from "../registry.ts";
import { createSample, query, row } from "./sample.ts";

const pathWithoutGo = process.env.PATH.split(delimiter)
  .filter((folder) => !existsSync(join(folder, "go")))
  .join(delimiter);

async function assertModelCanQuery(home) {
  assert.match((await runTurn(home, [executeSql("dev", query)])).results[0], row);
}

/** This checkout under an earlier number, so that there is something to update from. */
function packEarlier(scratch) {
  const earlier = { version: "0.0.1", folder: join(scratch, "earlier") };
  const path = join(scratch, "earlier-binary");
  buildReleasedBinary(path, earlier.version);
  packWith([{ platform: thisPlatform, path }], earlier);
  return earlier;
}

test("from a registry, with no Go", async (t) => {
  using scratch = mkdtempDisposableSync(join(tmpdir(), "dbhub-registry-"));
  await using registry = await startRegistry(scratch.path);
  const env = { ...process.env, ...registry.env };
  const earlier = packEarlier(scratch.path);
  publish([platformPackage, manifest.name], { ...earlier, env });

  using home = new DshHome({ withPlugin: false });
  Object.assign(home.env, registry.env, { PATH: pathWithoutGo });
  const ourPackages = () =>
    readdirSync(join(home.profileFolder, "node_modules")).filter((name) => name.startsWith(manifest.name));
  const connections = () => readFileSync(join(home.store, "connections.json"), "utf8");

  await t.test("the name installs two packages, and the model can query", async () => {
    home.plugin("add", manifest.name);
    assert.deepEqual(ourPackages(), [manifest.name, platformPackage]);
    assert.equal(home.cli(["--version"]).trim(), earlier.version);
    home.addConnection("dev", createSample(home.workspace));
    await assertModelCanQuery(home);
  });
  const saved = connections();

  await t.test("the names that npm lacks are claimed, once", () => {
    const lacking = publishingOrder.filter((name) => !isPublished(name, env));
    assert.equal(lacking.length, 5);
    assert.deepEqual([claimNames(env), claimNames(env)], [lacking, []]);
  });

  await t.test("a release that broke off is finished by running it again", () => {
    publish(publishingOrder.slice(0, 2), { env });
    assert.deepEqual(publish(publishingOrder, { env }), publishingOrder.slice(2));
  });

  await t.test("the same files, compressed otherwise, count as published", () => {
    const recompressed = gzipSync(gunzipSync(readFileSync(tarballOf(manifest.name))), { level: 1 });
    writeFileSync(tarballOf(manifest.name, { folder: scratch.path }), recompressed);
    assert.deepEqual(publish([manifest.name], { folder: scratch.path, env }), []);
  });

  await t.test("a published version with another binary stops the release", () => {
    packWith([{ platform: thisPlatform, path: join(scratch.path, "earlier-binary") }], { folder: earlier.folder });
    assert.throws(() => publish([platformPackage], { folder: earlier.folder, env }), /other contents/);
  });

  await t.test("an update brings the new binary and keeps the connection", async () => {
    home.plugin("update", "--latest", manifest.name);
    assert.deepEqual(ourPackages(), [manifest.name, platformPackage]);
    assert.equal(home.cli(["--version"]).trim(), manifest.version);
    await assertModelCanQuery(home);
  });

  await t.test("the connection outlasts removal and is there after reinstalling", async () => {
    home.plugin("remove", manifest.name);
    assert.deepEqual(ourPackages(), []);
    home.plugin("add", manifest.name);
    await assertModelCanQuery(home);
    assert.equal(connections(), saved);
  });

  await t.test("npx runs the command on the same connections", () => {
    const options = { cwd: home.workspace, env: home.env, encoding: "utf8" };
    assert.match(execFileSync("npx", ["--yes", manifest.name, "sql", "dev", query], options), row);
  });
});

test("from a git URL, the last commit is built once pnpm is allowed to", async () => {
  using home = new DshHome({ withPlugin: false });
  const url = `git+${pathToFileURL(root)}`;
  assert.throws(
    () => home.plugin("add", url),
    ({ stdout }) => /onlyBuiltDependencies|allowBuilds/.test(stdout),
  );

  appendFileSync(join(home.profileFolder, "pnpm-workspace.yaml"), `allowBuilds: { ${manifest.name}: true }\n`);
  home.plugin("add", url);
  home.addConnection("dev", createSample(home.workspace));

  assert.ok(!existsSync(home.binary));
  await assertModelCanQuery(home);
});
