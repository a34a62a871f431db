// Builds every platform's binary with GoReleaser, and turns its list of artifacts into npm packages.

import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { packageFor, platforms } from "../../npm/host/binary.ts";
import manifest from "../../package.json" with { type: "json" };
import { run, stop } from "../../toolchain/command.js";
import { writeLicences } from "../../toolchain/licences.ts";
import { type Binary, type Packed, packWith } from "../../toolchain/pack.ts";
import { root } from "../../toolchain/paths.js";
import { provideGoreleaser, requireGo } from "../../toolchain/provision.ts";
import { goTarget } from "../../toolchain/targets.ts";

interface Artifact {
  type: string;
  path: string;
  goos?: string;
  goarch?: string;
}

/** Without `--snapshot`, GoReleaser also makes the GitHub release. */
export function buildAllPlatforms(...flags: string[]): Packed[] {
  requireGo();
  writeLicences();
  run(provideGoreleaser(), ["release", "--clean", "--timeout=60m", ...flags], {
    env: { ...process.env, PACKAGE_VERSION: manifest.version },
  });
  return packWith(binariesAmong(JSON.parse(readFileSync(join(root, "dist/goreleaser/artifacts.json"), "utf8"))));
}

function binariesAmong(artifacts: Artifact[]): Binary[] {
  return platforms.map((platform) => {
    const { GOOS, GOARCH } = goTarget(platform);
    const built = artifacts.find(({ type, goos, goarch }) => type === "Binary" && goos === GOOS && goarch === GOARCH);
    if (!built) stop(`GoReleaser built no binary for ${packageFor(platform)}.`);
    return { platform, path: resolve(root, built.path) };
  });
}
