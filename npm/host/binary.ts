// Finds this machine's binary, and says what to do when it is missing, broken or of another version.

import { accessSync, chmodSync, constants, existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Text } from "./binary-operations.ts";
import { codedError, failureOf } from "./failure.ts";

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

const reinstall = { en: "Remove dsh-dbhub-live and add it again", zh: "请移除 dsh-dbhub-live 后重新添加" };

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
  return codedError("BINARY_MISMATCH", {
    en:
      `dsh-dbhub-live is ${ownVersion} but its program is ${binaryVersion ?? "of no known version"}, ` +
      `so nothing was run. After an update, restart DSH. If that does not help: ${reinstall.en}.`,
    zh:
      `dsh-dbhub-live 的版本是 ${ownVersion}，而其程序的版本是 ${binaryVersion ?? "未知"}，因此未执行任何操作。` +
      `更新后请重启 DSH。如果仍未解决，${reinstall.zh}。`,
  });
}

export function brokenBinary(path: string, cause: Text): Error {
  return codedError("BINARY_BROKEN", {
    en: `${path} did not start (${cause.en}). ${reinstall.en}.`,
    zh: `${path} 未能启动（${cause.zh}）。${reinstall.zh}。`,
  });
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
    return codedError("BINARY_MISSING", {
      en:
        `the package ${platformPackage}, which holds the dbhub-live program, is not installed. ` +
        `${reinstall.en} with optional dependencies enabled.`,
      zh: `未安装包含 dbhub-live 程序的软件包 ${platformPackage}。${reinstall.zh}，并允许安装可选依赖。`,
    });
  }
  const { os, cpu } = thisPlatform;
  return codedError("PLATFORM_UNSUPPORTED", {
    en:
      `no dbhub-live program is released for ${os} on ${cpu}. ` +
      "Install Go, then add dsh-dbhub-live by its git URL, which builds the program from source.",
    zh: `没有适用于 ${os}（${cpu}）的 dbhub-live 程序。请安装 Go，再通过 git 地址添加 dsh-dbhub-live，从源码构建程序。`,
  });
}

/** pnpm drops the bit when it packs, as it does for an install from git, and so do some mirrors and archivers. */
function restoreExecutableBit(binary: string): void {
  try {
    accessSync(binary, constants.X_OK);
  } catch {
    try {
      chmodSync(binary, 0o755);
    } catch (error) {
      throw brokenBinary(binary, failureOf(error).text);
    }
  }
}
