// The recorded outcome of the latest run on each DSH or server version: one file each, so that runs can be made apart.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { outputOf, stop } from "../../toolchain/command.js";
import { root } from "../../toolchain/paths.js";

export type Status = "passed" | "failed" | "not run";

export interface Outcome {
  status: Status;
  /** Why it failed or was not run. */
  reason?: string;
}

export interface Result extends Outcome {
  date?: string;
  /** Ends in `-dirty` if the checkout differed from it. */
  commit?: string;
  platform?: string;
  /** From starting the web profile until it printed its address. */
  bootMs?: number;
  checks?: Record<string, Outcome>;
  /** A server's exact version, and how many tests and subtests passed on it. */
  version?: string;
  passed?: number;
}

export const resultsFolder = join(root, "support-matrix", "matrix", "results");

/** What a run itself rewrites. */
const rewritten = ["support-matrix/matrix/results", "doc/SUPPORT-MATRIX.md", "README*.md"];

export function readResult(version: string, folder = resultsFolder): Result {
  const file = join(folder, `${version}.json`);
  return existsSync(file)
    ? JSON.parse(readFileSync(file, "utf8"))
    : { status: "not run", reason: "no run is recorded" };
}

export function writeResult(version: string, result: Result): void {
  writeFileSync(join(resultsFolder, `${version}.json`), `${JSON.stringify(result, null, 2)}\n`);
}

/** When, on what and where a run is made. */
export function thisRun() {
  const date = new Date().toISOString().slice(0, 10);
  return { date, commit: currentCommit(), platform: `${process.platform}-${process.arch}` };
}

export function currentCommit(): string {
  const changes = git("status", "--porcelain", "--", ".", ...rewritten.map((path) => `:!${path}`));
  return git("rev-parse", "HEAD") + (changes ? "-dirty" : "");
}

function git(...args: string[]): string {
  return (outputOf("git", args, { cwd: root }) ?? stop(`This command failed: git ${args.join(" ")}`)).trim();
}
