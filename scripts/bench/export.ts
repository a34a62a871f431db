// Writing a whole table to a file, beside the engine's own client.

import { execFileSync } from "node:child_process";
import { closeSync, openSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type Engine, engines } from "../../support-matrix/harness/databases.ts";
import { inTurns, requireParts } from "./contender.ts";
import type { Options, Rig } from "./rig.ts";
import { buyer, createSales } from "./sales.ts";
import { printHead, printRow } from "./table.ts";
import { medianUsage, timeAndMemory, type Usage, usageOfCommand } from "./usage.ts";

/** Each client's way to stream rows to a file. MySQL's have no CSV, and write tabs. */
const nativeExports: Record<Engine, (sql: string) => { flags: string[]; input: string }> = {
  postgres: (sql) => ({ flags: [], input: `COPY (${sql}) TO STDOUT (FORMAT csv, HEADER)` }),
  mariadb: (sql) => ({ flags: ["--quick", "--column-names"], input: sql }),
  mysql: (sql) => ({ flags: ["--quick", "--column-names"], input: sql }),
  sqlite: (sql) => ({ flags: [], input: `.mode csv\n.headers on\n${sql};` }),
};

export async function exportRows(rig: Rig, { rounds = 3 }: Options): Promise<void> {
  const title = `Export to CSV, from start to exit: median of ${rounds}, and ten million rows once`;
  printHead(title, ["Engine", "Rows", "dbhub-live", "Native client", "Ratio"]);
  for (const engine of engines) await compare(rig, engine, 1_000_000, rounds);
  await compare(rig, "sqlite", 10_000_000, 1);
}

async function compare(rig: Rig, engine: Engine, rows: number, rounds: number): Promise<void> {
  const { binary, cwd, env } = rig;
  const sql = createSales(rig, engine, rows);

  function byUs(): Usage {
    const usage = usageOfCommand({ command: [binary, "sql", engine, sql, "--export=csv"], cwd, env }, {});
    checkAndRemove(/^exported \d+ rows to (.*)$/m.exec(usage.text)?.[1] ?? "", rows);
    return usage;
  }
  function natively(): Usage {
    const { flags, input } = nativeExports[engine](sql);
    const file = join(cwd, "native.csv");
    const stdout = openSync(file, "w");
    const usage = usageOfCommand({ command: [...rig.databases[engine].client, ...flags], cwd, env }, { input, stdout });
    closeSync(stdout);
    checkAndRemove(file, rows);
    return usage;
  }

  const [ours, theirs] = await inTurns([byUs, natively], async (run) => run(), rounds, medianUsage);
  const ratio = `${(ours.ms / theirs.ms).toFixed(2)}×`;
  printRow([engine, rows.toLocaleString("en"), timeAndMemory(ours), timeAndMemory(theirs), ratio]);
}

function checkAndRemove(file: string, rows: number): void {
  const lines = Number.parseInt(execFileSync("wc", ["-l", file], { encoding: "utf8" }), 10);
  const last = execFileSync("tail", ["-n1", file], { encoding: "utf8" });
  requireParts(file, `${lines} lines, ending in ${last}`, [buyer(rows), "Berlin"], lines === rows + 1);
  rmSync(file);
}
