// A small read from a distant database, directly and through SSH.

import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Bastion, engines, startDatabases } from "../../support-matrix/harness/databases.ts";
import { type Contender, median, Server } from "./contender.ts";
import type { Options, Rig } from "./rig.ts";
import { delayingProxy, delayMs } from "./round-trips.ts";
import { tenRows } from "./sales.ts";
import { printHead, printRow } from "./table.ts";

export async function latency(rig: Rig, { rounds = 3 }: Options): Promise<void> {
  await using bastions = await startDatabases(["sshd"]);
  const { sshd } = bastions.databases;
  await using toBastion = await delayingProxy(`ssh://127.0.0.1:${sshd.port}`);
  const throughBastion = trust(rig, sshd, new URL(toBastion.url).port);

  const title = `10 rows behind ${delayMs} ms of latency, with TLS off, median of ${rounds}`;
  printHead(title, ["Engine", "Route", "Cold", "Warm", "From the answer to the exit"]);
  for (const engine of engines.filter((engine) => engine !== "sqlite")) {
    const { pair, expected } = tenRows(rig, engine);
    const { url } = rig.databases[engine];
    await using direct = await delayingProxy(url);
    const routes = { direct: [direct.url], SSH: [`${url}?sslmode=disable`, ...throughBastion] } as const;
    for (const [route, [address, ...flags]] of Object.entries(routes)) {
      rig.connect(engine, address, ...flags);
      const runs: number[][] = [];
      for (let round = 0; round < rounds; round++) runs.push(await coldWarmAndExit(pair[0], expected));
      const medians = [0, 1, 2].map((figure) => median(runs.map((run) => run[figure] ?? 0)));
      printRow([engine, route, ...medians.map((ms) => `${ms.toFixed(0)} ms`)]);
    }
  }
}

/** Records the bastion's key under the proxy's port, and returns the flags of a connection through it. */
function trust({ cwd }: Rig, { port, user, key }: Bastion, proxyPort: string): string[] {
  const keys = execFileSync("ssh-keyscan", ["-p", String(port), "127.0.0.1"], { encoding: "utf8", stdio: "pipe" });
  writeFileSync(join(cwd, "storages/dsh-dbhub-live/known_hosts"), keys.replaceAll(`]:${port}`, `]:${proxyPort}`));
  return ["--ssh-host=127.0.0.1", `--ssh-port=${proxyPort}`, `--ssh-user=${user}`, `--ssh-key=${key}`];
}

async function coldWarmAndExit(contender: Contender, expected: string[]): Promise<number[]> {
  await using server = new Server(contender);
  const cold = (await server.initialize()) + (await server.call(expected)).ms;
  const warm = (await server.call(expected)).ms;
  const answered = performance.now();
  await server[Symbol.asyncDispose]();
  return [cold, warm, performance.now() - answered];
}
