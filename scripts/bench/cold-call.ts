// A small query, from spawning the process to its answer.

import { engines, nativeSql } from "../../support-matrix/harness/databases.ts";
import { medianTimes } from "./contender.ts";
import type { Options, Rig } from "./rig.ts";
import { printHead, printRow, sideBySide, timeCells } from "./table.ts";

export async function coldCall(rig: Rig, { rounds = 21 }: Options): Promise<void> {
  const labels = Array.from({ length: 10 }, () => crypto.randomUUID());
  const createTable = `CREATE TABLE bench (id int PRIMARY KEY, label varchar(36));
    INSERT INTO bench VALUES ${labels.map((label, id) => `(${id}, '${label}')`).join(", ")};`;

  printHead(`Cold call for 10 rows, median of ${rounds}`, ["Engine", ...sideBySide]);
  for (const engine of engines) {
    nativeSql(rig.databases[engine], createTable);
    const pair = rig.pair(engine, "execute_sql", { sql: "SELECT id, label FROM bench ORDER BY id" });
    const [ours, theirs] = await medianTimes(pair, labels, rounds);
    printRow([engine, ...timeCells(ours.cold, theirs.cold)]);
  }
}
