// What the shim adds to a call.

import { engines } from "../../support-matrix/harness/databases.ts";
import { type Contender, callOnce, inTurns, median } from "./contender.ts";
import type { Options, Rig } from "./rig.ts";
import { tenRows } from "./sales.ts";
import { StandInHost } from "./stand-in-host.ts";
import { printHead, printRow } from "./table.ts";

export async function shim(rig: Rig, { rounds = 51 }: Options): Promise<void> {
  const host = await StandInHost.install(rig);
  printHead(`Cold call for 10 rows, median of ${rounds}`, ["Engine", "Through the shim", "Direct", "Added"]);
  for (const engine of engines) {
    const { pair, expected } = tenRows(rig, engine);
    const ours: Contender = { ...pair[0], command: [host.binary, "mcp"] };
    const shimmed = () => host.call(ours, expected);
    const direct = async () => (await callOnce(ours, expected)).cold;
    const [longer, shorter] = await inTurns([shimmed, direct], (measure) => measure(), rounds, median);
    printRow([engine, ...[longer, shorter, longer - shorter].map((ms) => `${ms.toFixed(1)} ms`)]);
  }
}
