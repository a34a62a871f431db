// Queries whose answer is far more than a model can read, under each program's default settings.

import { type Engine, engines, nativeSql } from "../../support-matrix/harness/databases.ts";
import { type Contender, inTurns } from "./contender.ts";
import type { Options, Rig } from "./rig.ts";
import { buyer, createSales, tenRows } from "./sales.ts";
import { printHead, printRow, sideBySide } from "./table.ts";
import { medianUsage, timeAndMemory, usageOfCall } from "./usage.ts";

const programs = sideBySide.slice(0, 2);

export async function millionRows(rig: Rig, { rounds = 11 }: Options): Promise<void> {
  const title = `SELECT * on a million rows, cold: median of ${rounds}, and DBHub once`;
  printHead(title, ["Engine", ...programs, "Our call for 10 rows", "Ratio to that"]);
  for (const engine of engines) {
    const few = tenRows(rig, engine);
    const [us, them] = rig.pair(engine, "execute_sql", { sql: createSales(rig, engine, 1_000_000) });
    const measure = (contender: Contender) =>
      usageOfCall(contender, contender === us ? [buyer(200), "(200 rows; truncated"] : few.expected);
    const [ours, small] = await inTurns([us, few.pair[0]], measure, rounds, medianUsage);
    const theirs = await onceUnlessItFails(them, [buyer(200)]);
    printRow([engine, timeAndMemory(ours), theirs, timeAndMemory(small), `${(ours.ms / small.ms).toFixed(1)}×`]);
  }
}

const cellBytes = 50_000_000;

const mysqlCells = `SET sql_log_bin = 0; CREATE TABLE cells (as_text longtext, as_binary longblob);
  INSERT INTO cells VALUES (repeat('ab', ${cellBytes / 2}), repeat(x'abff', ${cellBytes / 2}))`;

const createCells: Record<Engine, string> = {
  postgres: `CREATE TABLE cells AS
    SELECT repeat('ab', ${cellBytes / 2}) AS as_text, decode(repeat('abff', ${cellBytes / 2}), 'hex') AS as_binary`,
  mariadb: mysqlCells,
  mysql: mysqlCells,
  sqlite: `CREATE TABLE cells AS SELECT replace(hex(zeroblob(${cellBytes / 2})), '00', 'ab') AS as_text,
    CAST(replace(hex(zeroblob(${cellBytes / 2})), '00', x'abff') AS blob) AS as_binary`,
};

export async function largeCell(rig: Rig): Promise<void> {
  printHead("One cell of 50 MB, cold, once", ["Engine", "Cell", ...programs]);
  for (const engine of engines) {
    nativeSql(rig.databases[engine], createCells[engine]);
    const starts = { text: "ababab", binary: engine === "postgres" ? "abffabff" : "ABFFABFF" };
    for (const [kind, start] of Object.entries(starts)) {
      const [us, them] = rig.pair(engine, "execute_sql", { sql: `SELECT as_${kind} FROM cells` });
      const ours = await usageOfCall(us, [start, "1 cell truncated"]);
      // DBHub has its own ways to spell bytes.
      printRow([
        engine,
        kind,
        timeAndMemory(ours),
        await onceUnlessItFails(them, [kind === "text" ? start : "as_binary"]),
      ]);
    }
  }
}

function onceUnlessItFails(contender: Contender, expected: string[]): Promise<string> {
  const cause = ({ message }: Error) => message.replace(/[\s|]+/g, " ").slice(0, 140);
  return usageOfCall(contender, expected).then(timeAndMemory, (error) => `fails: ${cause(error)}`);
}
