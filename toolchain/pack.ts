// Packs the main package, and a platform package around each binary.

import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, globSync, mkdirSync, mkdtempDisposableSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { binaryFor, type Platform, packageFor, platformPackage, platforms, thisPlatform } from "../npm/host/binary.ts";
import manifest from "../package.json" with { type: "json" };
import { buildReleasedBinary } from "./binary.ts";
import { bundleHost } from "./build.ts";
import { stop } from "./command.js";
import { licencesFile, writeLicences } from "./licences.ts";
import { root } from "./paths.js";

export interface Binary {
  platform: Platform;
  path: string;
}

/** A tarball, as `npm pack` describes it. */
export interface Packed {
  name: string;
  filename: string;
  size: number;
  unpackedSize: number;
}

/** The most that the main package and one platform package may take up together. */
const installedBytesLimit = 40_000_000;

export const tarballFolder = join(root, "dist", "npm");

export function tarballOf(name: string, { version = manifest.version, folder = tarballFolder } = {}): string {
  return join(folder, `${name}-${version}.tgz`);
}

/** Where `pack` leaves its results. */
export const tarballs = { main: tarballOf(manifest.name), platform: tarballOf(platformPackage) };

/** Builds and packs for this machine alone. */
export function pack(): void {
  using scratch = mkdtempDisposableSync(join(tmpdir(), "dbhub-build-"));
  const path = join(scratch.path, "binary");
  buildReleasedBinary(path);
  writeLicences();
  packWith([{ platform: thisPlatform, path }]);
}

/** Replaces what is in the folder. The main package comes first in the result. */
export function packWith(binaries: Binary[], { version = manifest.version, folder = tarballFolder } = {}): Packed[] {
  using staging = mkdtempDisposableSync(join(tmpdir(), "dbhub-pack-"));
  const staged = [
    stageMainPackage(staging.path, version),
    ...binaries.map((binary) => stagePlatformPackage(staging.path, version, binary)),
  ];
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  // npm, because `pnpm pack` drops the binary's executable bit.
  const args = ["pack", "--json", "--loglevel=error", "--pack-destination", folder, ...staged];
  const packed: [Packed, ...Packed[]] = JSON.parse(execFileSync("npm", args, { cwd: staging.path, encoding: "utf8" }));
  requireSmallInstall(packed);
  return packed;
}

function requireSmallInstall([main, ...platformPackages]: [Packed, ...Packed[]]): void {
  for (const { name, unpackedSize } of platformPackages) {
    const bytes = main.unpackedSize + unpackedSize;
    if (bytes > installedBytesLimit) {
      stop(`An install with ${name} takes ${bytes} bytes, and the limit is ${installedBytesLimit}.`);
    }
  }
}

function stageMainPackage(staging: string, version: string): string {
  bundleHost();
  const { scripts, devDependencies, ...published } = manifest;
  // Added only now: in the checkout's manifest, `npm ci` would look for a version that is not published yet.
  const optionalDependencies = Object.fromEntries(platforms.map((platform) => [packageFor(platform), version]));
  return stage(staging, { ...published, version, optionalDependencies }, manifest.files);
}

function stagePlatformPackage(staging: string, version: string, { platform, path }: Binary): string {
  const packageJson = {
    name: packageFor(platform),
    version,
    description: `The ${platform.os} ${platform.cpu} binary of ${manifest.name}`,
    license: manifest.license,
    repository: manifest.repository,
    os: [platform.os],
    cpu: [platform.cpu],
    // Yarn would otherwise keep the binary inside a zip file, where it cannot be run.
    preferUnplugged: true,
  };
  const folder = stage(staging, packageJson, ["LICENSE"]);
  cpSync(licencesFile, join(folder, basename(licencesFile)));
  const binary = join(folder, binaryFor(platform));
  cpSync(path, binary);
  chmodSync(binary, 0o755);
  return folder;
}

function stage(staging: string, packageJson: { name: string; [field: string]: unknown }, patterns: string[]): string {
  const folder = join(staging, packageJson.name);
  mkdirSync(folder);
  for (const path of globSync(patterns, { cwd: root })) {
    cpSync(join(root, path), join(folder, path), { recursive: true });
  }
  writeFileSync(join(folder, "package.json"), `${JSON.stringify(packageJson, null, 2)}\n`);
  return folder;
}
