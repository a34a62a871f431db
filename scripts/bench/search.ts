// Searching a schema of 2,000 tables.

import { engines, nativeSql } from "../../support-matrix/harness/databases.ts";
import { type Contender, inTurns, median, medianTimes, Server } from "./contender.ts";
import type { Options, Rig } from "./rig.ts";
import { createSales } from "./sales.ts";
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

const described = Array.from({ length: 100 }, (_, n) => 1200 + n);
const rowsEach = 10_000;

const find = { args: { object_type: "column", pattern: "extra_1789_code" }, expected: [tableName(1789)] };

const describe = {
  args: { object_type: "table", pattern: "part_12%", detail_level: "full" },
  expected: described.map((n) => `extra_${n}_code`),
};

export async function search(rig: Rig, { rounds = 5 }: Options): Promise<void> {
  const createTables = Array.from({ length: tableCount }, (_, n) => createTable(n)).join("\n");
  const title = `Among ${tableCount} tables, median of ${rounds}: from spawning; the first call, in which only we connect; a call after one query`;
  printHead(title, ["Work", "Engine", ...sideBySide, ...sideBySide, ...sideBySide]);
  for (const engine of engines) {
    function prepare(sql: string): void {
      nativeSql(rig.databases[engine], engine === "sqlite" ? `BEGIN; ${sql} COMMIT;` : sql);
      // As autovacuum soon would, in the middle of the rounds.
      if (engine === "postgres") nativeSql(rig.databases[engine], "VACUUM ANALYZE");
    }
    async function measure(work: string, { args, expected }: { args: object; expected: string[] }): Promise<void> {
      const pair = rig.pair(engine, "search_objects", args);
      const [ours, theirs] = await medianTimes(pair, expected, rounds);
      const query = rig.pair(engine, "execute_sql", { sql: "SELECT name FROM items" });
      const connected = await inTurns(
        [0, 1] as [0, 1],
        (side) => callAfter(query[side], pair[side], expected),
        rounds,
        median,
      );
      printRow([
        work,
        engine,
        ...timeCells(ours.cold, theirs.cold),
        ...timeCells(ours.call, theirs.call),
        ...timeCells(...connected),
      ]);
    }

    prepare(createTables);
    await measure("Find a column", find);
    await measure("Describe 100 empty tables", describe);
    // An empty table is DBHub's best case, since on some engines it counts the rows.
    const sales = createSales(rig, engine, rowsEach);
    prepare(
      described.map((n) => `INSERT INTO ${tableName(n)} (id, name) SELECT id, email FROM (${sales}) s;`).join(""),
    );
    await measure(`Describe 100 tables of ${rowsEach} rows`, describe);
  }
}

async function callAfter(query: Contender, call: Contender, expected: string[]): Promise<number> {
  await using server = new Server(query);
  await server.initialize();
  await server.call(["bolt"]);
  return (await server.call(expected, call)).ms;
}
