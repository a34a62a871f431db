// What every benchmark starts from: both programs, and a fresh database on each engine.

import { execFileSync } from "node:child_process";
import { mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Engine, engines, startDatabases } from "../../support-matrix/harness/databases.ts";
import { buildBinary } from "../build.ts";
import { provideDbhub } from "../provision.ts";
import type { Pair } from "./contender.ts";

export interface Options {
  /** Each benchmark has its own default. */
  rounds: number | undefined;
  /** The folder with Chinook's scripts. */
  chinook: string | undefined;
}

export type Rig = Awaited<ReturnType<typeof startRig>>;

export async function startRig() {
  await using stack = new AsyncDisposableStack();
  const cwd = stack.use(mkdtempDisposableSync(join(tmpdir(), "dbhub-bench-"))).path;
  const dbhub = provideDbhub();
  const binary = join(cwd, "dbhub-live");
  buildBinary(binary);
  const { databases } = stack.use(await startDatabases());
  const env = { DSH_HOME: cwd };
  for (const engine of engines) {
    execFileSync(binary, ["add", engine], { cwd, env, input: databases[engine].url, stdio: "pipe" });
  }

  const resources = stack.move();
  return {
    databases,
    /** The same call to both programs. The tool is named as DBHub names it. */
    pair: (engine: Engine, tool: string, args: object): Pair => [
      { command: [binary, "mcp"], cwd, env, tool: `dbhub_${tool}`, args: { source: engine, ...args } },
      { command: [process.execPath, dbhub, "--transport=stdio"], cwd, env: { DSN: databases[engine].url }, tool, args },
    ],
    [Symbol.asyncDispose]: () => resources.disposeAsync(),
  };
}
