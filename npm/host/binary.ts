import { createRequire } from "node:module";

/** The optional dependency that holds this machine's binary. */
export const platformPackage = `dsh-dbhub-live-${process.platform}-${process.arch}`;

export const binaryInPackage = process.platform === "win32" ? "bin/dbhub-live.exe" : "bin/dbhub-live";

export function findBinary(): string {
  try {
    return createRequire(import.meta.url).resolve(`${platformPackage}/${binaryInPackage}`);
  } catch {
    // Package managers skip an optional dependency silently, so this is the first the user hears of it.
    throw new Error(
      `BINARY_MISSING: the package ${platformPackage}, which holds the dbhub-live program, is not installed. ` +
        "Remove dsh-dbhub-live and add it again with optional dependencies enabled.",
    );
  }
}

export function brokenBinary(path: string, cause: string): Error {
  return new Error(`BINARY_BROKEN: ${path} did not start (${cause}). Remove dsh-dbhub-live and add it again.`);
}
