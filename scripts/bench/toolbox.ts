// Small reads beside MCP Toolbox, which has no guard, mask or audit log.

import { engines } from "../../support-matrix/harness/databases.ts";
import { provideToolbox, toolboxVersion } from "../../toolchain/provision.ts";
import { inTurns, type Pair, type Program } from "./contender.ts";
import type { Options, Rig } from "./rig.ts";
import { buyer, createSales } from "./sales.ts";
import { printHead, printRow, timeCells } from "./table.ts";
import { medianUsage, megabytes, usageOfCall } from "./usage.ts";
import { warmTimes } from "./warm-call.ts";

export async function besideToolbox(rig: Rig, { rounds = 5 }: Options): Promise<void> {
  const coldRounds = 5 * rounds;
  const title = `Cold calls (median of ${coldRounds}) and warm calls (median over ${rounds} processes)`;
  printHead(title, ["Engine", "Work", "dbhub-live", `MCP Toolbox ${toolboxVersion}`, "Ratio"]);
  for (const engine of engines) {
    for (const rows of [10, 200]) {
      const sql = createSales(rig, engine, rows);
      const theirs = { ...toolboxOn(rig.databases[engine].url, rig.cwd), tool: "execute_sql", args: { sql } };
      const pair: Pair = [rig.pair(engine, "execute_sql", { sql })[0], theirs];
      const expected = [buyer(1), buyer(rows)];
      if (rows === 10) {
        const [us, them] = await inTurns(pair, (rival) => usageOfCall(rival, expected), coldRounds, medianUsage);
        printRow([engine, "10 rows, cold", ...timeCells(us.ms, them.ms)]);
        printRow([engine, "its memory", megabytes(us), megabytes(them), `${(them.peakMb / us.peakMb).toFixed(1)}×`]);
      }
      const { early, late } = await warmTimes(pair, expected, rounds);
      printRow([engine, `${rows} rows, warm`, ...timeCells(...early, 2)]);
      printRow([engine, `${rows} rows, after many`, ...timeCells(...late, 2)]);
    }
  }
}

/** Toolbox as it runs by default, on the database at a URL. */
export function toolboxOn(url: string, cwd: string): Program {
  const { protocol, hostname, port, pathname, username, password } = new URL(url);
  const kind = protocol.slice(0, -1).replace("mariadb", "mysql");
  const database = kind === "sqlite" ? pathname : pathname.slice(1);
  const values = { HOST: hostname, PORT: port, DATABASE: database, USER: username, PASSWORD: password };
  return {
    command: [provideToolbox(), "--prebuilt", kind, "--stdio", "--disable-version-check", "--disable-reload"],
    cwd,
    env: Object.fromEntries(Object.entries(values).map(([name, value]) => [`${kind.toUpperCase()}_${name}`, value])),
  };
}
