// Builds and packs the main package and this machine's platform package.

import { cpSync, globSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { binaryInPackage, platformPackage } from "../npm/host/binary.ts";
import manifest from "../package.json" with { type: "json" };
import { buildBinary, bundleHost } from "./build.ts";
import { run } from "./command.js";
import { root } from "./paths.js";

const staging = join(root, "dist", "staging");
const destination = join(root, "dist", "npm");

/** Where `pack` leaves its results. */
export const tarballs = {
  main: join(destination, `${manifest.name}-${manifest.version}.tgz`),
  platform: join(destination, `${platformPackage}-${manifest.version}.tgz`),
};

export function pack(): void {
  for (const folder of [staging, destination]) {
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
  }
  // npm, because `pnpm pack` drops the binary's executable bit.
  const packages = [stageMainPackage(), stagePlatformPackage()];
  run("npm", ["pack", "--loglevel=error", "--pack-destination", destination, ...packages], {
    stdio: ["ignore", "ignore", "inherit"],
  });
  rmSync(staging, { recursive: true });
}

function stageMainPackage(): string {
  bundleHost();
  const { scripts, devDependencies, ...published } = manifest;
  // Added only now: in the checkout's manifest, `npm ci` would look for a version that is not published yet.
  return stage({ ...published, optionalDependencies: { [platformPackage]: manifest.version } }, manifest.files);
}

function stagePlatformPackage(): string {
  const folder = stage(
    {
      name: platformPackage,
      version: manifest.version,
      description: `The ${process.platform} ${process.arch} binary of ${manifest.name}`,
      license: manifest.license,
      os: [process.platform],
      cpu: [process.arch],
      // Yarn would otherwise keep the binary inside a zip file, where it cannot be run.
      preferUnplugged: true,
    },
    ["LICENSE"],
  );
  buildBinary(join(folder, binaryInPackage));
  return folder;
}

function stage(packageJson: { name: string; [field: string]: unknown }, patterns: string[]): string {
  const folder = join(staging, packageJson.name);
  mkdirSync(folder);
  for (const path of globSync(patterns, { cwd: root })) {
    cpSync(join(root, path), join(folder, path), { recursive: true });
  }
  writeFileSync(join(folder, "package.json"), `${JSON.stringify(packageJson, null, 2)}\n`);
  return folder;
}
