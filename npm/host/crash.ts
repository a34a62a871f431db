// Keeps what a crashed binary wrote to stderr. Nothing has scrubbed it, so it goes only to a file of the user's own.

import { mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Exit, Subprocess } from "./dsh-types.ts";

/** DSH keeps the end of a longer output. */
export const crashLimitBytes = 64 * 1024;

/** Resolves to how the process ended, once a crash has replaced `crash.log` in the data folder. */
export async function keepingCrash(child: Subprocess, dataFolder: string): Promise<Exit> {
  const exit = await child.done;
  if (exit.exitCode === 0) return exit;
  try {
    // A process that was ended from outside says nothing, and must not replace a report that says something.
    const report = child.collected.stderr.readFrom(0).text;
    if (report) await replaceReport(dataFolder, report);
  } catch {
    // The call's own error matters more than a report that could not be written.
  }
  return exit;
}

async function replaceReport(dataFolder: string, report: string): Promise<void> {
  const file = join(dataFolder, "crash.log");
  await mkdir(dataFolder, { recursive: true, mode: 0o700 });
  // Writing over a file would keep its permissions, or follow it if it is a link.
  await rm(file, { force: true });
  await writeFile(file, report, { mode: 0o600, flag: "wx" });
}
