// What the model pays for: the tool definitions, results, and a whole schema.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { getEncoding } from "js-tiktoken";
import tools from "../../go/internal/mcpserver/tools.json" with { type: "json" };
import { type Engine, engines, nativeSql } from "../../support-matrix/harness/databases.ts";
import { callOnce, type Pair } from "./contender.ts";
import type { Options, Rig } from "./rig.ts";
import { printHead, printRow, sideBySide } from "./table.ts";

const chinookScripts: Record<Engine, string> = {
  postgres: "Chinook_PostgreSql.sql",
  mariadb: "Chinook_MySql.sql",
  mysql: "Chinook_MySql.sql",
  sqlite: "Chinook_Sqlite.sql",
};

export async function tokens(rig: Rig, { chinook }: Options): Promise<void> {
  const encoding = getEncoding("cl100k_base");
  const count = (text: string) => encoding.encode(text).length;
  async function compare(work: string, engine: Engine, [us, them]: Pair, expected: string[]) {
    const ours = count((await callOnce(us, expected)).text);
    const theirs = count((await callOnce(them, expected)).text);
    printRow([work, engine, ours, theirs, (ours / theirs).toFixed(2)]);
  }

  printHead("Tokens of the tool definitions, as compact JSON, by cl100k_base", ["Tool", "Tokens"]);
  for (const tool of tools) printRow([tool.name, count(JSON.stringify(tool))]);
  printRow(["All four", count(JSON.stringify(tools))]);

  printHead("Tokens of results, by cl100k_base", ["Work", "Engine", ...sideBySide]);
  for (const engine of engines) {
    const database = rig.databases[engine];
    if (chinook) {
      nativeSql(database, dropFixture(engine));
      nativeSql(database, withoutDatabaseCommands(readFileSync(join(chinook, chinookScripts[engine]), "utf8")));
      const schema = rig.pair(engine, "search_objects", { object_type: "table", detail_level: "full" });
      await compare("Chinook's schema", engine, schema, [engine === "postgres" ? "unit_price" : "UnitPrice"]);
    }
    nativeSql(database, createPurchases());
    for (const rows of [10, 100]) {
      const sql = `SELECT * FROM purchases ORDER BY id LIMIT ${rows}`;
      await compare(`${rows} rows`, engine, rig.pair(engine, "execute_sql", { sql }), [`buyer${rows}@`]);
    }
  }
  if (!chinook) console.log("\nChinook's schema was not measured. Give the folder of its scripts with --chinook DIR.");
}

/** Leaves Chinook's tables as the only ones. */
function dropFixture(engine: Engine): string {
  if (engine === "postgres") return "DROP SCHEMA public CASCADE; CREATE SCHEMA public;";
  const own = engine === "sqlite" ? "mixed" : "legacy_log";
  return ["orders", "items", "flags", "订单", "vals", own].map((table) => `DROP TABLE ${table};`).join("");
}

/** The scripts would make a database of their own. */
function withoutDatabaseCommands(script: string): string {
  return script.replace(/^(DROP DATABASE|CREATE DATABASE|USE|\\c) .*$/gm, "");
}

function createPurchases(): string {
  const rows = Array.from({ length: 100 }, (_, i) => {
    const [id, city, status] = [i + 1, ["Berlin", "上海", "São Paulo"][i % 3], ["paid", "shipped"][i % 2]];
    const [total, day] = [((id * 7919) % 50000) / 100, 10 + (i % 19)];
    return `(${id}, 'buyer${id}@example.com', '${city}', '${status}', ${1 + (i % 5)}, ${total}, '2024-03-${day}')`;
  });
  return `CREATE TABLE purchases (id int PRIMARY KEY, email varchar(60), city varchar(40), status varchar(16),
    quantity int, total decimal(10,2), ordered_on date);
    INSERT INTO purchases VALUES ${rows.join(", ")};`;
}
