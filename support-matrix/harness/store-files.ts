import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { DshHome } from "./dsh-home.ts";

/** Every file in the plugin's data folder. Go writes bytes into JSON as base64, which hides them from a plain search. */
export function readStore(home: DshHome): { bytes: string; decoded: string } {
  const bytes = globSync(join(home.store, "**"), { withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1"))
    .join("\n");
  return { bytes, decoded: bytes.replace(/[\w+/-]{8,}/g, (run) => Buffer.from(run, "base64").toString("latin1")) };
}
