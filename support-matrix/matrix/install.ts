// Getting one version of DSH to run the checks in.

import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fetchOnce } from "../../toolchain/fetch.js";
import { cache, root } from "../../toolchain/paths.js";
import { dshScriptIn, provideDsh } from "../harness/hosts.ts";

/** Returns the script that the `dsh` command runs, or throws the reason why this version cannot be had. */
export function installDsh(version: string): string {
  // A version whose own ranges no longer give a DSH that boots is pinned by a lockfile.
  if (existsSync(join(root, "support-matrix", "hosts", version))) return provideDsh(version);

  const folder = join(cache, "dsh", version);
  fetchOnce(folder, version, () => {
    mkdirSync(folder);
    const manifest = { private: true, dependencies: { "@deepseek-ai/dsh": version } };
    writeFileSync(join(folder, "package.json"), JSON.stringify(manifest));
    const { status, stdout, stderr } = spawnSync("pnpm", ["install", "--ignore-scripts", "--reporter=append-only"], {
      cwd: folder,
      encoding: "utf8",
    });
    if (status === 0) return;
    console.error(stdout + stderr);
    // Only the code is recorded: the rest names the registry and the folder of whoever ran this.
    throw new Error(`it could not be installed: ${(stdout + stderr).match(/ERR_PNPM_\w+/) ?? "pnpm failed"}`);
  });
  return dshScriptIn(folder);
}
