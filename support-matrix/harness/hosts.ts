// The installed copies of DSH that the tests run in.

import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { run } from "../../toolchain/command.js";
import { fetchOnce } from "../../toolchain/fetch.js";
import { cache, root } from "../../toolchain/paths.js";
import versions from "../matrix/versions.json" with { type: "json" };

/** The DSH version that the tests run in. Its lockfile is in support-matrix/hosts/. */
export const developmentHost = versions.development;

/** Returns the script that the `dsh` command runs. */
export function provideDsh(version = developmentHost): string {
  const pinned = join(root, "support-matrix", "hosts", version);
  const folder = join(cache, "dsh", version);
  fetchOnce(folder, readFileSync(join(pinned, "pnpm-lock.yaml"), "utf8"), () => {
    cpSync(pinned, folder, { recursive: true });
    run("pnpm", ["install", "--frozen-lockfile", "--ignore-scripts", "--reporter=append-only", "--loglevel=error"], {
      cwd: folder,
    });
  });
  return dshScriptIn(folder);
}

/** The script that the `dsh` command runs, in a folder that DSH was installed into. */
export function dshScriptIn(folder: string): string {
  const installed = join(folder, "node_modules/@deepseek-ai/dsh");
  return join(installed, JSON.parse(readFileSync(join(installed, "package.json"), "utf8")).bin.dsh);
}
