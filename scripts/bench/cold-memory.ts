// The peak memory of a process that is started for one small query.

import { engines } from "../../support-matrix/harness/databases.ts";
import { inTurns } from "./contender.ts";
import type { Options, Rig } from "./rig.ts";
import { tenRows } from "./sales.ts";
import { printHead, printRow, sideBySide } from "./table.ts";
import { medianUsage, megabytes, usageOfCall } from "./usage.ts";

export async function coldMemory(rig: Rig, { rounds = 3 }: Options): Promise<void> {
  printHead(`Peak memory of a cold call for 10 rows, median of ${rounds}`, ["Engine", ...sideBySide]);
  for (const engine of engines) {
    const { pair, expected } = tenRows(rig, engine);
    const [ours, theirs] = await inTurns(pair, (contender) => usageOfCall(contender, expected), rounds, medianUsage);
    printRow([engine, megabytes(ours), megabytes(theirs), `${(theirs.peakMb / ours.peakMb).toFixed(1)}×`]);
  }
}
