// Runs once around all the test files: packs the plugin and starts the database servers.

import { pack } from "../../toolchain/pack.ts";
import { startDatabases } from "../harness/databases.ts";
import { provideDsh } from "../harness/hosts.ts";

let servers: AsyncDisposable | undefined;

export async function globalSetup() {
  provideDsh();
  pack();
  const started = await startDatabases();
  servers = started;
  process.env.DBHUB_E2E_DATABASES = JSON.stringify(started.databases);
}

export async function globalTeardown() {
  await servers?.[Symbol.asyncDispose]();
}

/** The running databases by engine, for the test files, each of which is a process of its own. */
export function runningDatabases() {
  return JSON.parse(process.env.DBHUB_E2E_DATABASES);
}
