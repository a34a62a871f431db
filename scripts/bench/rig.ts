// What every benchmark starts from: both programs, and a fresh database on each engine.

import { execFileSync } from "node:child_process";
import { mkdtempDisposableSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Engine, engines, startDatabases } from "../../support-matrix/harness/databases.ts";
import { buildReleasedBinary } from "../../toolchain/binary.ts";
import { provideDbhub, provideGnuTime } from "../../toolchain/provision.ts";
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
  provideGnuTime();
  const binary = join(cwd, "dbhub-live");
  buildReleasedBinary(binary);
  const { databases } = stack.use(await startDatabases());
  const env = { DSH_HOME: cwd };
  const config = (engine: Engine) => join(cwd, `${engine}.toml`);
  /** Tells both programs where the engine's database is. */
  function connect(engine: Engine, url: string, ...flags: string[]): void {
    execFileSync(binary, ["add", engine, "--replace", "--no-test", ...flags], { cwd, env, input: url, stdio: "pipe" });
    writeFileSync(config(engine), guardedDbhub(url));
  }
  for (const engine of engines) {
    connect(engine, databases[engine].url);
    // This also spares both an account's first login to MySQL, which takes further steps.
    execFileSync(binary, ["test", engine], { cwd, env, stdio: "pipe" });
  }

  const resources = stack.move();
  return {
    databases,
    binary,
    cwd,
    env,
    connect,
    /** The same call to both programs. The tool is named as DBHub names it. */
    pair: (engine: Engine, tool: string, args: object): Pair => [
      { command: [binary, "mcp"], cwd, env, tool: `dbhub_${tool}`, args: { source: engine, ...args } },
      {
        command: [process.execPath, dbhub, "--transport=stdio", `--config=${config(engine)}`],
        cwd,
        env: {},
        tool,
        args,
      },
    ],
    [Symbol.asyncDispose]: () => resources.disposeAsync(),
  };
}

/** DBHub's read-only guard is off by default, whereas ours is always on. */
function guardedDbhub(url: string): string {
  return `sources = [{ id = "db", dsn = ${JSON.stringify(url)} }]
tools = [{ name = "execute_sql", source = "db", readonly = true }, { name = "search_objects", source = "db" }]
`;
}
