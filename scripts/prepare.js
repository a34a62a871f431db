// The `prepare` script: builds the plugin for an install from git. It is not in the published package.
// It goes round bootstrap.js, because the package manager has already installed what it needs.

import { join } from "node:path";
import { root } from "./paths.js";

if (process.features.typescript) {
  const { bundleHost } = await import("./build.ts");
  const { buildReleasedBinary } = await import("./release/binary.ts");
  const { binaryInPackage } = await import("../npm/host/binary.ts");
  bundleHost();
  buildReleasedBinary(join(root, "lib", binaryInPackage));
} else {
  // DSH does not run on such a Node, so this is `npm install` in a checkout, whose tasks build for themselves.
  console.log("dsh-dbhub-live was not built: building it on install needs Node 22.18 or later.");
}
