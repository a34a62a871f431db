// Loads what DSH 0.1.0-rc.8 lacks of the declared versions into its web profile.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { bundleForBrowser } from "../../toolchain/browser-bundles.ts";
import type { DshHome } from "./dsh-home.ts";
import { developmentHost } from "./hosts.ts";
import { standInService } from "./stand-in-plugin.ts";

/** Returns the rows for DSH's patch. Any other version gets none. */
export function standInRows(home: DshHome): object[] {
  if (home.version !== developmentHost) return [];
  return [
    { insert: [{ id: "stand-in", name: import.meta.resolve("./stand-in-plugin.ts") }] },
    { insert: [{ id: "stand-in-slots", name: installSlots(home) }] },
    { id: "dbhub-live", inject: [standInService] },
  ];
}

/** DSH serves a browser half only from a package in the profile. Returns its name. */
function installSlots(home: DshHome): string {
  const name = "stand-in-slots";
  const folder = join(home.profileFolder, "node_modules", name);
  const exports = { ".": "./index.js", "./client": "./client.js", "./package.json": "./package.json" };
  mkdirSync(folder, { recursive: true });
  writeFileSync(
    join(folder, "package.json"),
    JSON.stringify({ name, type: "module", exports, dsh: { client: { platform: "web" } } }),
  );
  writeFileSync(join(folder, "index.js"), "export function apply() {}\n");
  bundleForBrowser(name, "support-matrix/harness/stand-in-slots.tsx", join(folder, "client.js"));
  return name;
}
