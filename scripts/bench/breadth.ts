// Connections, reads, searches and scans, through each way in, on a large input and on a tenth of it.

import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type Input, largeInputs } from "./breadth-inputs.ts";
import type { Rig } from "./rig.ts";
import { StandInHost } from "./stand-in-host.ts";
import { printHead, printRow } from "./table.ts";
import { timeAndMemory, type Usage } from "./usage.ts";
import { User } from "./user.ts";

export function breadth(rig: Rig): Promise<void> {
  return measureInputs(rig, largeInputs);
}

export async function measureInputs(rig: Rig, inputs: Input[]): Promise<void> {
  const host = await StandInHost.install(rig);
  const title =
    "The time of one call, the database's too, and our peak memory. Growth of over 10× would be faster than the input's";
  printHead(title, ["Input", "Work", "A tenth", "All", "Time growth", "Memory growth"]);
  for (const { size, unit, prepare } of inputs) {
    async function measureAll(size: number): Promise<Map<string, Usage>> {
      const home = join(rig.cwd, "breadth");
      mkdirSync(home);
      const usages = new Map<string, Usage>();
      for (const [work, measure] of Object.entries(prepare(new User(rig, host, home), size)))
        usages.set(work, await measure());
      rmSync(home, { recursive: true });
      return usages;
    }
    const tenths = await measureAll(Math.round(size / 10));
    for (const [work, all] of await measureAll(size)) {
      const tenth = tenths.get(work) as Usage;
      const growths = [all.ms / tenth.ms, all.peakMb / tenth.peakMb];
      const figures = [tenth, all].map(timeAndMemory);
      printRow([`${size.toLocaleString("en")} ${unit}`, work, ...figures, ...growths.map((g) => `${g.toFixed(1)}×`)]);
    }
  }
}
