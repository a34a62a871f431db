// npm run bench [-- --rounds N]: the cold call, from spawning the process to its answer, beside DBHub.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempDisposableSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { McpClient } from "../../npm/host/mcp-client.ts";
import { engines, nativeSql, startDatabases } from "../../support-matrix/harness/databases.ts";
import { buildBinary } from "../build.ts";
import { stop } from "../command.js";
import { dbhubVersion, provideDbhub } from "../provision.ts";

interface Contender {
  command: [string, ...string[]];
  env: Record<string, string>;
  tool: string;
  args: object;
}

const rounds = Number(parseArgs({ options: { rounds: { type: "string", default: "21" } } }).values.rounds);
if (!Number.isInteger(rounds) || rounds < 1) stop("--rounds takes a whole number, 1 or more.");

const labels = Array.from({ length: 10 }, () => crypto.randomUUID());
const createTable = `CREATE TABLE bench (id int PRIMARY KEY, label varchar(36));
  INSERT INTO bench VALUES ${labels.map((label, id) => `(${id}, '${label}')`).join(", ")};`;
const sql = "SELECT id, label FROM bench ORDER BY id";

using scratch = mkdtempDisposableSync(join(tmpdir(), "dbhub-bench-"));

async function timeColdCall({ command: [program, ...argv], env, tool, args }: Contender): Promise<number> {
  const start = performance.now();
  const server = spawn(program, argv, { cwd: scratch.path, env, stdio: ["pipe", "pipe", "ignore"] });
  const exited = once(server, "exit");
  const client = new McpClient(server, async () => "decline");
  try {
    await client.initialize();
    const { text } = await client.callTool(tool, args);
    const elapsed = performance.now() - start;
    if (!labels.every((label) => text.includes(label))) throw new Error(`${tool} did not return the rows:\n${text}`);
    return elapsed;
  } finally {
    // Waited for, so that one's shutdown does not slow the other's start.
    client.close();
    await exited;
  }
}

/** Takes turns, so that both meet the same load on the machine. */
async function medianTimes(ours: Contender, theirs: Contender): Promise<[number, number]> {
  // Untimed, to fill the file cache.
  await timeColdCall(ours);
  await timeColdCall(theirs);
  const ourTimes = [];
  const theirTimes = [];
  for (let round = 0; round < rounds; round++) {
    ourTimes.push(await timeColdCall(ours));
    theirTimes.push(await timeColdCall(theirs));
  }
  return [median(ourTimes), median(theirTimes)];
}

function median(values: number[]): number {
  const middle = values.toSorted((a, b) => a - b).slice((values.length - 1) >> 1, (values.length >> 1) + 1);
  return middle.reduce((sum, value) => sum + value) / middle.length;
}

const dbhub = provideDbhub();
const binary = join(scratch.path, "dbhub-live");
buildBinary(binary);
await using servers = await startDatabases();

console.log(`Cold call for 10 rows, median of ${rounds}`);
console.log(`${cpus()[0]?.model}, ${availableParallelism()} cores, Node ${process.version}\n`);
console.log(`| Engine | dbhub-live | DBHub ${dbhubVersion} | Ratio |\n|---|---|---|---|`);
for (const engine of engines) {
  const database = servers.databases[engine];
  nativeSql(database, createTable);
  const env = { DSH_HOME: scratch.path };
  execFileSync(binary, ["add", engine], { cwd: scratch.path, env, input: database.url, stdio: "pipe" });

  const [ours, theirs] = await medianTimes(
    { command: [binary, "mcp"], env, tool: "dbhub_execute_sql", args: { source: engine, sql } },
    {
      command: [process.execPath, dbhub, "--transport=stdio"],
      env: { DSN: database.url },
      tool: "execute_sql",
      args: { sql },
    },
  );
  console.log(`| ${engine} | ${ours.toFixed(1)} ms | ${theirs.toFixed(1)} ms | ${(theirs / ours).toFixed(1)}× |`);
}
