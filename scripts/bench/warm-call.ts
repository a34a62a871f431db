// A small query to a process that is already running and connected.

import { engines } from "../../support-matrix/harness/databases.ts";
import { inTurns, median, type Pair, Server } from "./contender.ts";
import type { Options, Rig } from "./rig.ts";
import { tenRows } from "./sales.ts";
import { printHead, printRow, sideBySide, timeCells } from "./table.ts";

/** About as many calls as a conversation makes. */
const few = 20;
/** Node compiles DBHub's code only once it has run this often. */
const many = 500;

export async function warmCall(rig: Rig, { rounds = 9 }: Options): Promise<void> {
  const title = `Warm call for 10 rows, median over ${rounds} processes: the ${few} calls after the first, then ${many} after ${many} more`;
  printHead(title, ["Engine", ...sideBySide, ...sideBySide]);
  for (const engine of engines) {
    const { pair, expected } = tenRows(rig, engine);
    const { early, late } = await warmTimes(pair, expected, rounds);
    printRow([engine, ...timeCells(...early, 2), ...timeCells(...late, 2)]);
  }
}

type Both = [ours: number, theirs: number];

/** The medians over that many processes: of a conversation's calls, and of calls after many. */
export async function warmTimes(pair: Pair, expected: string[], processes: number) {
  const runs = [];
  for (let round = 0; round < processes; round++) runs.push(await earlyAndLate(pair, expected));
  const medians = (times: Both[]): Both => [median(times.map(([us]) => us)), median(times.map(([, them]) => them))];
  return { early: medians(runs.map((run) => run.first)), late: medians(runs.map((run) => run.last)) };
}

async function earlyAndLate(pair: Pair, expected: string[]) {
  await using us = new Server(pair[0]);
  await using them = new Server(pair[1]);
  await Promise.all([us.initialize(), them.initialize()]);
  const measure = (calls: number) =>
    inTurns([us, them], async (server) => (await server.call(expected)).ms, calls, median);
  await measure(1);
  const first = await measure(few);
  await measure(many);
  return { first, last: await measure(many) };
}
