// Runs the checks on one DSH, in fresh homes that hold the packed plugin.

import type { Database } from "../harness/databases.ts";
import { DshHome } from "../harness/dsh-home.ts";
import { executeSql, listSources } from "../harness/scripted-model.ts";
import { runTurn } from "../harness/turn.ts";
import { startWebDsh } from "../harness/web-dsh.ts";
import { checks, connectionName, NotApplicable, type Rig } from "./checks.ts";
import type { Outcome, Result } from "./results.ts";

interface Run {
  version: string;
  /** The script that the `dsh` command runs. */
  dsh: string;
  postgres: Database;
  /** Lets a test break the plugin once it is installed. */
  tamper?(home: DshHome): void;
}

const script = [
  listSources,
  executeSql(connectionName, "SELECT name FROM items"),
  executeSql(connectionName, "DELETE FROM items"),
];

export async function runChecks({ version, dsh, postgres, tamper }: Run): Promise<Result> {
  await using started = new AsyncDisposableStack();
  let bootMs: number | undefined;

  function newHome(profile: "headless" | "web"): DshHome {
    const home = started.use(new DshHome({ profile, version, dsh }));
    home.addConnection(connectionName, postgres.url, "--access", "read-only");
    tamper?.(home);
    return home;
  }
  const rig: Rig = {
    version,
    postgres,
    headless: once(async () => {
      const home = newHome("headless");
      // Under full access nothing but the connection's own setting stands in the write's way.
      return { home, turn: await runTurn(home, script, { env: { DSH_PERMISSION_MODE: "danger-full-access" } }) };
    }),
    web: once(async () => {
      const home = newHome("web");
      const start = performance.now();
      const { url, origin } = started.use(await startWebDsh(home, [], { limitMs: 600_000 }));
      bootMs = Math.round(performance.now() - start);
      return { home, url, origin };
    }),
  };

  const outcomes: Record<string, Outcome> = {};
  for (const [name, check] of Object.entries(checks)) {
    const outcome = await check(rig).then((): Outcome => ({ status: "passed" }), describeFailure);
    console.log(`${outcome.status.padEnd(7)}  ${name}`);
    outcomes[name] = outcome;
  }
  const failures = Object.values(outcomes).filter(({ status }) => status === "failed").length;
  const verdict: Outcome = failures
    ? { status: "failed", reason: `${failures} of ${Object.keys(checks).length} checks failed` }
    : { status: "passed" };
  return { ...verdict, bootMs, checks: outcomes };
}

function describeFailure(error: Error): Outcome {
  if (error instanceof NotApplicable) return { status: "not run", reason: error.message };
  console.error(error.message);
  // The record is committed, so it gets the first line only, and no path or address of whoever ran this.
  const [line = ""] = error.message.split("\n");
  return { status: "failed", reason: line.replace(/\S*[/\\]\S*/g, "…").replace(/:$/, "") };
}

function once<Value>(make: () => Promise<Value>): () => Promise<Value> {
  let made: Promise<Value> | undefined;
  return () => {
    made ??= make();
    return made;
  };
}
