// Runs once around all the test files: packs the plugin, and starts PostgreSQL and an SSH server.

import { pack } from "../../toolchain/pack.ts";
import { provideChromium } from "../../toolchain/provision.ts";
import { startDatabases } from "../harness/databases.ts";
import { provideDsh } from "../harness/hosts.ts";

let servers: AsyncDisposable | undefined;

export async function globalSetup() {
  provideDsh();
  provideChromium();
  pack();
  // The SSH server has accounts of its own, which needs root. Under CI its absence fails the run.
  const withSsh = process.getuid?.() === 0 || process.env.CI;
  const started = await startDatabases(withSsh ? ["postgres", "sshd"] : ["postgres"]);
  servers = started;
  process.env.DBHUB_BROWSER_SERVERS = JSON.stringify(started.databases);
}

export async function globalTeardown() {
  await servers?.[Symbol.asyncDispose]();
}

/** For the test files, each of which is a process of its own. */
export function runningServers() {
  return JSON.parse(process.env.DBHUB_BROWSER_SERVERS);
}
