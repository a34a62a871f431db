// Running other programs from the scripts.

import { spawnSync } from "node:child_process";
import { root } from "./paths.js";

/**
 * Runs a program in the checkout with its output shown, and says whether it succeeded.
 * @param {string} program
 * @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 */
export function succeeds(program, args, options) {
  return spawnSync(program, args, { cwd: root, stdio: "inherit", ...options }).status === 0;
}

/**
 * Like `succeeds`, but a failure ends the script.
 * @param {Parameters<typeof succeeds>} command
 */
export function run(...command) {
  const [program, args] = command;
  if (!succeeds(...command)) stop(`This command failed: ${program} ${args.join(" ")}`);
}

/**
 * What a program prints, or undefined if it is missing or fails.
 * @param {string} program
 * @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 */
export function outputOf(program, args, options) {
  const { status, stdout } = spawnSync(program, args, { ...options, encoding: "utf8" });
  return status === 0 ? stdout : undefined;
}

/**
 * Ends the script with a message for the person who ran it, and no stack trace.
 * @param {string} message
 * @returns {never}
 */
export function stop(message) {
  console.error(`\n${message}`);
  process.exit(1);
}
