// Fills lib/ for an install from git: the shim, the launcher, and this machine's binary beside them.

import { join } from "node:path";
import { binaryInPackage } from "../npm/host/binary.ts";
import { bundleHost } from "./build.ts";
import { root } from "./paths.js";
import { buildReleasedBinary } from "./release/binary.ts";

bundleHost();
buildReleasedBinary(join(root, "lib", binaryInPackage));
