// Searching a schema of 2,000 tables.

import { engines, nativeSql } from "../../support-matrix/harness/databases.ts";
import { medianTimes } from "./contender.ts";
import type { Options, Rig } from "./rig.ts";
import { printHead, printRow, sideBySide, timeCells } from "./table.ts";

const tableCount = 2000;

const tableName = (n: number) => `part_${String(n).padStart(4, "0")}`;

/** Eight columns, one of them its own, with an index and a foreign key to the table before. */
function createTable(n: number): string {
  return `CREATE TABLE ${tableName(n)} (
    id int PRIMARY KEY, parent_id int, name varchar(80) NOT NULL, status varchar(16) DEFAULT 'new',
    amount decimal(12,2), created date, note text, extra_${n}_code int,
    FOREIGN KEY (parent_id) REFERENCES ${tableName(Math.max(n - 1, 0))} (id));
  CREATE INDEX ${tableName(n)}_name ON ${tableName(n)} (name);`;
}

const works = [
  {
    work: "Find a column",
    args: { object_type: "column", pattern: "extra_1789_code" },
    expected: [tableName(1789)],
  },
  {
    work: "Describe 100 tables",
    args: { object_type: "table", pattern: "part_12%", detail_level: "full" },
    expected: Array.from({ length: 100 }, (_, n) => `extra_${1200 + n}_code`),
  },
];

export async function search(rig: Rig, { rounds = 5 }: Options): Promise<void> {
  const createTables = Array.from({ length: tableCount }, (_, n) => createTable(n)).join("\n");
  const title = `Among ${tableCount} tables, median of ${rounds}: from spawning the process, then the call alone`;
  printHead(title, ["Work", "Engine", ...sideBySide, ...sideBySide]);
  for (const engine of engines) {
    nativeSql(rig.databases[engine], engine === "sqlite" ? `BEGIN; ${createTables} COMMIT;` : createTables);
    // As autovacuum soon would, in the middle of the rounds.
    if (engine === "postgres") nativeSql(rig.databases[engine], "VACUUM ANALYZE");
    for (const { work, args, expected } of works) {
      const [ours, theirs] = await medianTimes(rig.pair(engine, "search_objects", args), expected, rounds);
      printRow([work, engine, ...timeCells(ours.cold, theirs.cold), ...timeCells(ours.call, theirs.call)]);
    }
  }
}
