// The conformance, differential and undo suites on other versions of the database servers.

import { spawnSync } from "node:child_process";
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { outputOf } from "../../toolchain/command.js";
import { fetchFromCondaForge } from "../../toolchain/fetch.js";
import { cache, root } from "../../toolchain/paths.js";
import { provideDatabaseServers, requireGo } from "../../toolchain/provision.ts";
import type { Result } from "./results.ts";

export interface ServerVersion {
  /** Names its folder and its recorded result. */
  name: string;
  engine: "postgres" | "mysql";
  packages: string[];
  inCI?: boolean;
}

function postgres(version: number, inCI = false): ServerVersion {
  return { name: `postgres-${version}`, engine: "postgres", packages: [`postgresql=${version}`, "tzdata"], inCI };
}

function mysql(version: string, packages: string[]): ServerVersion {
  return { name: `mysql-${version}`, engine: "mysql", packages };
}

export const serverVersions = [
  postgres(12, true),
  postgres(13),
  postgres(17),
  postgres(18, true),
  mysql("5.7", ["mysql=5.7"]),
  mysql("8.0", ["mysql-server=8.0", "mysql-client=8.0"]),
  // The client of 8.4 serves, since conda-forge's of 9 asks for a collation that is not the server's.
  mysql("9", ["mysql-server=9"]),
];

/** The files of each Go package whose tests are run. */
const suites = {
  "internal/engine": "{conformance,property}_test.go",
  "cmd/dbhub-live": "{native,cases,keep*,undo*}_test.go",
};

/** Under root PostgreSQL runs as nobody, who may be unable to enter the checkout. */
const installedIn = process.getuid?.() === 0 ? "/opt/dsh-dbhub-live-tests" : cache;

export function runSuites({ name, engine, packages }: ServerVersion): Result {
  requireGo();
  provideDatabaseServers();
  const bin = fetchFromCondaForge(name, packages, installedIn);
  const program = join(bin, engine === "mysql" ? "mysqld" : "postgres");
  const version = outputOf(program, ["--version"])?.match(/(?<= )\d+(\.\d+)+/)?.[0];

  const args = [
    "test",
    "-json",
    "-timeout=20m",
    "-run",
    testNames(),
    ...Object.keys(suites).map((path) => `./${path}`),
  ];
  const env = { ...process.env, CI: "true", TESTDB_ONLY: engine, TESTDB_BIN: bin };
  const go = spawnSync("go", args, { cwd: join(root, "go"), env, encoding: "utf8", maxBuffer: 1 << 28 });
  const events: TestEvent[] = go.stdout.split("\n").flatMap((line) => (line ? [JSON.parse(line)] : []));

  const failed = new Set(events.filter(({ Action }) => Action === "fail").map(({ Test }) => Test));
  const passed = events.filter(({ Action, Test }) => Action === "pass" && Test?.split("/").includes(engine)).length;
  if (go.status === 0 && passed > 0) return { status: "passed", version, passed };
  for (const { Test, Output = "" } of events) if (failed.has(Test)) process.stdout.write(Output);
  process.stderr.write(go.stderr);
  const tests = [...failed].filter((test) => test && !test.includes("/"));
  return { status: "failed", reason: tests.join(", ") || "the tests did not run", version, passed };
}

interface TestEvent {
  Action: string;
  Test?: string;
  Output?: string;
}

function testNames(): string {
  const files = Object.entries(suites).flatMap(([path, pattern]) => globSync(join(root, "go", path, pattern)));
  const names = files.flatMap((file) => readFileSync(file, "utf8").match(/(?<=^func )Test\w+(?=\(t )/gm) ?? []);
  return `^(${names.join("|")})$`;
}
