// Fetching a folder's contents once.

import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { outputOf, run, stop } from "./command.js";
import { cache, root } from "./paths.js";

/**
 * Fills `folder` unless it was already filled from the same recipe. The stamp is written last,
 * so a fetch that was interrupted starts again from nothing.
 * @param {string} folder
 * @param {string} recipe Whatever determines the contents, such as a lockfile.
 * @param {() => void} fill Creates the folder.
 */
export function fetchOnce(folder, recipe, fill) {
  const stamp = join(folder, ".fetched");
  const digest = createHash("sha256").update(recipe).digest("hex");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === digest) return;

  console.log(`Fetching ${relative(root, folder)}`);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(dirname(folder), { recursive: true });
  fill();
  writeFileSync(stamp, digest);
}

/**
 * Installs conda-forge packages into the cache and returns the folder of their programs.
 * @param {string} name
 * @param {string[]} packages
 * @param {string} [parent] Replaces the cache.
 */
export function fetchFromCondaForge(name, packages, parent = cache) {
  const prefix = join(parent, name);
  fetchOnce(prefix, packages.join(" "), () => {
    if (!outputOf("micromamba", ["--version"])) {
      stop(
        `micromamba is needed to fetch ${packages.join(" and ")}. Install it, then try again:\n\n` +
          '  "$SHELL" <(curl -L https://micro.mamba.pm/install.sh)',
      );
    }
    run("micromamba", ["create", "--yes", "--quiet", "--prefix", prefix, "--channel", "conda-forge", ...packages]);
  });
  return join(prefix, "bin");
}
