// Previews, undo, masks, profiles, diagnosis, loads and the console, through each way in, on a shop of two sizes.

import { type Engine, nativeSql } from "../../support-matrix/harness/databases.ts";
import { measureInputs } from "./breadth.ts";
import { onEach } from "./breadth-inputs.ts";
import type { Rig } from "./rig.ts";
import { buyer, createSales } from "./sales.ts";
import type { Measure, User, Works } from "./user.ts";

export function features(rig: Rig): Promise<void> {
  return measureInputs(rig, [{ size: 30_000, unit: "customers with two visits each", prepare: shop }]);
}

function shop(user: User, count: number): Works {
  const rows = Array.from({ length: count }, (_, n) => `${n + 1},${buyer(n + 1)}\n`);
  user.write("leads.csv", `id,email\n${rows.join("")}`);
  return onEach(user, (source) => {
    createShop(user.rig, source, count);
    return { ...reads(user, source, count), ...writes(user, source) };
  });
}

function createShop(rig: Rig, engine: Engine, count: number): void {
  const sales = createSales(rig, engine, count);
  nativeSql(
    rig.databases[engine],
    `DROP TABLE IF EXISTS visits; DROP TABLE IF EXISTS customers; DROP TABLE IF EXISTS leads;
    CREATE TABLE customers (id integer PRIMARY KEY, email varchar(60), api_token varchar(60), city varchar(40));
    CREATE TABLE visits (id integer PRIMARY KEY, customer_id integer, amount decimal(10,2),
      FOREIGN KEY (customer_id) REFERENCES customers (id) ON DELETE CASCADE);
    CREATE INDEX visits_by_customer ON visits (customer_id);
    CREATE TABLE leads (id integer PRIMARY KEY, email varchar(60));
    INSERT INTO customers SELECT id, email, replace(email, 'buyer', 'key'), city FROM (${sales}) AS s;
    INSERT INTO visits SELECT id * 2, id, total FROM (${sales}) AS s;
    INSERT INTO visits SELECT id * 2 + 1, id, total FROM (${sales}) AS s;
    ${engine === "postgres" ? "ANALYZE customers, visits;" : ""}`,
  );
}

function reads(user: User, source: Engine, count: number): Works {
  const sql = "SELECT * FROM customers";
  const search = (work: string, args: object, expected: string) =>
    user.tool(work, "search_objects", { source, ...args }, expected);
  return {
    ...user.tool("masked page", "execute_sql", { source, sql }, "[masked:"),
    "CLI masked table as CSV": user.cli(["sql", source, `${sql} LIMIT 5000`, "--format=csv"], "[masked:"),
    ...search("profile", { object_type: "table", table: "customers", detail_level: "profile" }, "Berlin"),
    ...search("find a value", { object_type: "value", pattern: buyer(count), table: "customers" }, "email"),
    ...search("health", { object_type: "health" }, source),
    "CLI profile": user.cli(["search", source, "--table=customers", "--detail=profile"], "Berlin"),
    "Page health": user.page("health", { source }, "problems"),
    "Page tables": user.page("tables", { source }, "customers"),
    "Page 10,000 rows": user.page("run", { source, sql, maxRows: 10_000 }, buyer(1000)),
  };
}

/** Each write is followed by its undo, so that the next finds the shop as it was. */
function writes(user: User, source: Engine): Works {
  const sql = "DELETE FROM customers WHERE city = 'Berlin'";
  const lastChange = () => JSON.parse(user.cli(["changes", source, "--json"], source)().text)[0].id;
  const undoByTool: Measure = () => user.mcp("execute_sql", { source, undo: lastChange() }, "undo: ")();
  const undoByCommand: Measure = () => user.cli(["undo", source, lastChange()], "undo: ")();
  const copy = { source, into: "leads", from: source, sql: "SELECT id, email FROM customers" };
  return {
    ...user.tool("preview of a cascade", "execute_sql", { source, sql, dryRun: true }, "visits"),
    "CLI preview of a cascade": user.cli(["sql", source, sql, "--dry-run"], "visits"),
    "DSH cascade, kept": user.dsh("execute_sql", { source, sql }, "undo: "),
    "Page its rows": () => user.page("changedRows", { source, id: lastChange() }, "tables")(),
    "Page preview of its undo": () => user.page("previewUndo", { source, id: lastChange() }, "customers")(),
    "MCP its undo": undoByTool,
    "DSH load, kept": user.dsh("execute_sql", { source, into: "leads", file: "leads.csv" }, "undo: "),
    "CLI its undo": undoByCommand,
    "MCP copy, kept": user.mcp("execute_sql", copy, "undo: "),
  };
}
