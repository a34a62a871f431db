#!/usr/bin/env node
// The package's `bin`: runs this machine's binary in the caller's terminal.

import { spawn } from "node:child_process";
import { constants } from "node:os";
import { brokenBinary, findBinary } from "./binary.ts";
import { failureOf } from "./failure.ts";

function launch(): Promise<number> {
  return new Promise((resolve, reject) => {
    const binary = findBinary();
    // The binary must get the chance to stop its query, so signals are passed on rather than obeyed.
    // Windows has none to pass: there the console tells the child itself, and `kill` would end it outright.
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
      process.on(signal, () => process.platform !== "win32" && child.kill(signal));
    }
    // Only now, or a signal in between would end us and leave the binary running.
    const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });
    child.on("error", (error) => reject(brokenBinary(child.spawnfile, failureOf(error).text)));
    child.on("exit", (code, signal) => resolve(signal ? 128 + constants.signals[signal] : (code ?? 1)));
  });
}

try {
  process.exitCode = await launch();
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}
