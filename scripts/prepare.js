// The `prepare` script: builds the plugin for an install from git. It is not in the published package.
// It goes round bootstrap.js, because the package manager has already installed what it needs.

import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { stop } from "../toolchain/command.js";
import { root } from "../toolchain/paths.js";

// Under --global, npm does not install the development packages of a clone.
const { buildSync } = await import("esbuild").catch(() =>
  stop("dsh-dbhub-live cannot be built without its development packages. Install it from git without --global."),
);

// Node 20 runs no TypeScript. The result lies one folder deep, as paths.js does, and so finds the same root.
const outfile = join(root, "dist", "install.js");
buildSync({
  entryPoints: [join(root, "scripts", "install.ts")],
  outfile,
  bundle: true,
  packages: "external",
  platform: "node",
  format: "esm",
  target: "node20",
});
await import(pathToFileURL(outfile).href);
