// Loading a CSV file into an empty table, beside the engine's own client.

import { execFileSync } from "node:child_process";
import { closeSync, openSync, writeSync } from "node:fs";
import { join } from "node:path";
import { type Engine, engines, nativeSql } from "../../support-matrix/harness/databases.ts";
import { inTurns, requireParts } from "./contender.ts";
import type { Options, Rig } from "./rig.ts";
import { buyer } from "./sales.ts";
import { printHead, printRow } from "./table.ts";
import { medianUsage, timeAndMemory, type Usage, usageOfCommand } from "./usage.ts";

const loadData = (file: string) => ({
  flags: ["--local-infile=1"],
  input: `SET GLOBAL local_infile = 1; LOAD DATA LOCAL INFILE '${file}' INTO TABLE loaded CHARACTER SET utf8mb4
    FIELDS TERMINATED BY ',' OPTIONALLY ENCLOSED BY '"' IGNORE 1 LINES;`,
});

const nativeImports: Record<Engine, (file: string) => { flags: string[]; input: string }> = {
  postgres: (file) => ({ flags: [], input: `\\copy loaded FROM '${file}' (FORMAT csv, HEADER)` }),
  mariadb: loadData,
  mysql: loadData,
  sqlite: (file) => ({ flags: [], input: `.import --csv --skip 1 '${file}' loaded` }),
};

/** A home of its own, since no connection may be looser than the rig's to the same server. */
const writer = ({ cwd }: Rig) => ({ cwd, env: { DSH_HOME: join(cwd, "writer") } });

export async function importRows(rig: Rig, { rounds = 3 }: Options): Promise<void> {
  const title = `Import from CSV, from start to exit: median of ${rounds}, and ten million rows once`;
  printHead(title, ["Engine", "Rows", "dbhub-live", "Native client", "Ratio"]);
  for (const engine of engines) {
    const input = rig.databases[engine].url;
    execFileSync(rig.binary, ["add", engine, "--access=write"], { ...writer(rig), input, stdio: "pipe" });
  }
  const million = writeSales(rig, 1_000_000);
  for (const engine of engines) await compare(rig, engine, million, rounds);
  const tenMillion = writeSales(rig, 10_000_000);
  for (const engine of ["postgres", "sqlite"] as const) await compare(rig, engine, tenMillion, 1);
}

function writeSales(rig: Rig, rows: number) {
  const path = join(rig.cwd, "sales.csv");
  const file = openSync(path, "w");
  const line = (n: number) => `${n},${buyer(n)},${n % 2 ? "上海" : "Berlin"},${(n % 50000) / 100},2024-03-10\n`;
  const step = 10_000;
  writeSync(file, "id,email,city,total,sold\n");
  for (let done = 0; done < rows; done += step) {
    writeSync(file, Array.from({ length: step }, (_, n) => line(done + n + 1)).join(""));
  }
  closeSync(file);
  return { path, rows };
}

async function compare(rig: Rig, engine: Engine, { path, rows }: ReturnType<typeof writeSales>, rounds: number) {
  const { cwd, env } = writer(rig);
  const database = rig.databases[engine];
  const { flags, input } = nativeImports[engine](path);

  async function intoNewTable(load: () => Usage): Promise<Usage> {
    nativeSql(
      database,
      `DROP TABLE IF EXISTS loaded;
      CREATE TABLE loaded (id integer PRIMARY KEY, email varchar(60), city varchar(40), total decimal(10,2), sold date);`,
    );
    const usage = load();
    const found = nativeSql(database, `SELECT count(*), max(CASE id WHEN ${rows} THEN email END) FROM loaded;`);
    requireParts(`the table on ${engine}`, found, [`${rows}\t${buyer(rows)}`], true);
    return usage;
  }
  const byUs = () => usageOfCommand({ command: [rig.binary, "import", engine, "loaded", path], cwd, env }, {});
  const natively = () => usageOfCommand({ command: [...database.client, ...flags], cwd, env }, { input });

  const [ours, theirs] = await inTurns([byUs, natively], intoNewTable, rounds, medianUsage);
  const ratio = `${(ours.ms / theirs.ms).toFixed(2)}×`;
  printRow([engine, rows.toLocaleString("en"), timeAndMemory(ours), timeAndMemory(theirs), ratio]);
}
