// A table of any number of rows, which the server makes itself.

import { type Engine, nativeSql } from "../../support-matrix/harness/databases.ts";
import type { Rig } from "./rig.ts";

const settings: Record<Engine, (rows: number) => string> = {
  postgres: () => "",
  mariadb: (rows) => `SET sql_mode = 'PIPES_AS_CONCAT', max_recursive_iterations = ${rows};`,
  mysql: (rows) => `SET sql_mode = 'PIPES_AS_CONCAT', cte_max_recursion_depth = ${rows}, sql_log_bin = 0;`,
  sqlite: () => "",
};

/** What only the nth row holds. */
export const buyer = (n: number) => `buyer${n}@example.com`;

/** Returns the query for all of it. */
export function createSales(rig: Rig, engine: Engine, rows: number): string {
  const table = `sales_${rows}`;
  nativeSql(
    rig.databases[engine],
    `${settings[engine](rows)}
    CREATE TABLE ${table} (id integer PRIMARY KEY, email varchar(60), city varchar(40), total decimal(10,2), sold date);
    INSERT INTO ${table} WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < ${rows})
    SELECT n, 'buyer' || n || '@example.com', CASE n % 2 WHEN 0 THEN 'Berlin' ELSE '上海' END, n % 50000 / 100.0, '2024-03-10'
    FROM up;
    ${engine === "postgres" ? `VACUUM ANALYZE ${table};` : ""}`,
  );
  return `SELECT * FROM ${table}`;
}

/** The small read that several benchmarks make, with what its answer must hold. */
export function tenRows(rig: Rig, engine: Engine) {
  const pair = rig.pair(engine, "execute_sql", { sql: createSales(rig, engine, 10) });
  return { pair, expected: Array.from({ length: 10 }, (_, n) => buyer(n + 1)) };
}
