// The `prepare` script: builds the plugin for an install from git. It is not in the published package.
// It goes round bootstrap.js, because the package manager has already installed what it needs.

import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { buildSync } from "esbuild";
import { root } from "./paths.js";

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
