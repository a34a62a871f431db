// Finds this machine's binary, and says what to do when it is missing, broken or of another version.

import { accessSync, chmodSync, constants, existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export interface Platform {
  os: string;
  cpu: string;
}

/** Those that a binary is released for, by Node's names. */
export const platforms: Platform[] = ["linux", "darwin", "win32"].flatMap((os) =>
  ["x64", "arm64"].map((cpu) => ({ os, cpu })),
);

export const thisPlatform: Platform = { os: process.platform, cpu: process.arch };

export function packageFor({ os, cpu }: Platform): string {
  return `dsh-dbhub-live-${os}-${cpu}`;
}

export function binaryFor({ os }: Platform): string {
  return os === "win32" ? "bin/dbhub-live.exe" : "bin/dbhub-live";
}

/** The optional dependency that holds this machine's binary. */
export const platformPackage = packageFor(thisPlatform);

export const binaryInPackage = binaryFor(thisPlatform);

const require = createRequire(import.meta.url);

/** Read while loading, because an update replaces the files under a DSH that keeps running this code. */
export const ownVersion: string = require("dsh-dbhub-live/package.json").version;

const reinstall = "Remove dsh-dbhub-live and add it again";

export function findBinary(): string {
  // An install from git builds the binary beside the shim.
  const builtHere = fileURLToPath(new URL(binaryInPackage, import.meta.url));
  const binary = existsSync(builtHere) ? builtHere : packagedBinary();
  restoreExecutableBit(binary);
  return binary;
}

/** The shim and the binary share a private protocol, which holds only within one version. */
export function versionMismatch(binaryVersion: string | undefined): Error | undefined {
  if (binaryVersion === ownVersion) return undefined;
  return new Error(
    `BINARY_MISMATCH: dsh-dbhub-live is ${ownVersion} but its program is ${binaryVersion ?? "of no known version"}, ` +
      `so nothing was run. After an update, restart DSH. If that does not help: ${reinstall}.`,
  );
}

export function brokenBinary(path: string, cause: string): Error {
  return new Error(`BINARY_BROKEN: ${path} did not start (${cause}). ${reinstall}.`);
}

function packagedBinary(): string {
  const installed = installedPackage();
  if (!installed) throw missingBinary();
  const mismatch = versionMismatch(installed.version);
  if (mismatch) throw mismatch;
  return join(installed.folder, binaryInPackage);
}

function installedPackage(): { folder: string; version?: string } | undefined {
  try {
    const manifest = require.resolve(`${platformPackage}/package.json`);
    return { folder: dirname(manifest), version: JSON.parse(readFileSync(manifest, "utf8")).version };
  } catch {
    return undefined;
  }
}

/** Package managers skip an optional dependency silently, so this is the first the user hears of it. */
function missingBinary(): Error {
  if (platforms.map(packageFor).includes(platformPackage)) {
    return new Error(
      `BINARY_MISSING: the package ${platformPackage}, which holds the dbhub-live program, is not installed. ` +
        `${reinstall} with optional dependencies enabled.`,
    );
  }
  return new Error(
    `PLATFORM_UNSUPPORTED: no dbhub-live program is released for ${thisPlatform.os} on ${thisPlatform.cpu}. ` +
      "Install Go, then add dsh-dbhub-live by its git URL, which builds the program from source.",
  );
}

/** pnpm drops the bit when it packs, as it does for an install from git, and so do some mirrors and archivers. */
function restoreExecutableBit(binary: string): void {
  try {
    accessSync(binary, constants.X_OK);
  } catch {
    try {
      chmodSync(binary, 0o755);
    } catch (error) {
      throw brokenBinary(binary, (error as Error).message);
    }
  }
}
