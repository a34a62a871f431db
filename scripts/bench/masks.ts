// What masks cost: the same read on a connection with the default masks, and on one with masks off.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { type Engine, engines, nativeSql } from "../../support-matrix/harness/databases.ts";
import { type Contender, inTurns, median, requireParts, Server } from "./contender.ts";
import type { Options, Rig } from "./rig.ts";
import { buyer, createSales } from "./sales.ts";
import { printHead, printRow } from "./table.ts";
import { usageOfCall, usageOfCommand } from "./usage.ts";

const exported = 200_000;
const standIn = "[masked:";

export async function maskCost(rig: Rig, { rounds = 5 }: Options): Promise<void> {
  const pages = 10 * rounds;
  const title =
    `Masks on against off: a cold page of 200 rows (median of ${pages}), our CPU time for a warm one ` +
    `(median of ${rounds} processes), an export (median of ${rounds})`;
  printHead(title, ["Engine", "Read", "Secrets", "Masks on", "Masks off", "Cost"]);
  const reads = [
    ["page", page, pages],
    ["warm page", warmPage, rounds],
    ["export", exportAll, rounds],
  ] as const;
  for (const engine of engines) {
    const { binary, cwd, env } = rig;
    const input = rig.databases[engine].url;
    execFileSync(binary, ["add", `${engine}-off`, "--mask=off", "--no-test"], { cwd, env, input, stdio: "pipe" });
    for (const [secrets, sql] of Object.entries(createTables(rig, engine))) {
      for (const [name, read, times] of reads) {
        const measure = (isOn: boolean) => read(rig, isOn ? engine : `${engine}-off`, sql, isOn && secrets !== "none");
        const [on, off] = await inTurns([true, false], measure, times, median);
        const cost = `${(100 * (on / off - 1)).toFixed(0)}%`;
        printRow([engine, name, secrets, `${on.toFixed(2)} ms`, `${off.toFixed(2)} ms`, cost]);
      }
    }
  }
}

/** Returns the query for each table, by what is secret in it. */
function createTables(rig: Rig, engine: Engine): Record<string, string> {
  const sales = createSales(rig, engine, exported);
  nativeSql(
    rig.databases[engine],
    `CREATE TABLE logins AS SELECT id, email, email AS api_token, city, total, sold FROM (${sales}) AS s`,
  );
  return { none: sales, "one column of six": "SELECT * FROM logins" };
}

async function page({ binary, cwd, env }: Rig, source: string, sql: string, isMasked: boolean): Promise<number> {
  const call: Contender = { command: [binary, "mcp"], cwd, env, tool: "dbhub_execute_sql", args: { source, sql } };
  return (await usageOfCall(call, isMasked ? [buyer(200), standIn] : [buyer(200)])).ms;
}

async function warmPage({ binary, cwd, env }: Rig, source: string, sql: string, isMasked: boolean): Promise<number> {
  const calls = 200;
  const args = { source, sql: `${sql} LIMIT 200` };
  const expected = isMasked ? [buyer(200), standIn] : [buyer(200)];
  await using server = new Server({ command: [binary, "mcp"], cwd, env, tool: "dbhub_execute_sql", args });
  await server.initialize();
  await server.call(expected);
  const before = cpuMs(server.pid);
  for (let call = 0; call < calls; call++) await server.call(expected);
  return (cpuMs(server.pid) - before) / calls;
}

/** The time that a process's threads have run. */
function cpuMs(pid: number | undefined): number {
  const nanoseconds = readdirSync(`/proc/${pid}/task`).map((thread) =>
    Number.parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, "utf8"), 10),
  );
  return nanoseconds.reduce((sum, time) => sum + time) / 1e6;
}

async function exportAll({ binary, cwd, env }: Rig, source: string, sql: string, isMasked: boolean): Promise<number> {
  const { text, ms } = usageOfCommand({ command: [binary, "sql", source, sql, "--export=csv"], cwd, env }, {});
  const file = /^exported \d+ rows to (.*)$/m.exec(text)?.[1] ?? "";
  const end = readFileSync(file).subarray(-200).toString();
  requireParts(file, end, [buyer(exported)], end.includes(standIn) === isMasked);
  rmSync(file);
  return ms;
}
