// A small query to a process that is already running and connected.

import { engines } from "../../support-matrix/harness/databases.ts";
import { inTurns, median, Server } from "./contender.ts";
import type { Options, Rig } from "./rig.ts";
import { tenRows } from "./sales.ts";
import { printHead, printRow, sideBySide, timeCells } from "./table.ts";

export async function warmCall(rig: Rig, { rounds = 501 }: Options): Promise<void> {
  printHead(`Warm call for 10 rows, median of ${rounds} after as many untimed`, ["Engine", ...sideBySide]);
  for (const engine of engines) {
    const { pair, expected } = tenRows(rig, engine);
    await using us = new Server(pair[0]);
    await using them = new Server(pair[1]);
    await Promise.all([us.initialize(), them.initialize()]);
    const measure = () => inTurns([us, them], async (server) => (await server.call(expected)).ms, rounds, median);
    // Node compiles code only once it has run often.
    await measure();
    printRow([engine, ...timeCells(...(await measure()), 2)]);
  }
}
