// Fills lib/ for an install from git: the shim, the launcher, and this machine's binary beside them.

import { join } from "node:path";
import { binaryInPackage } from "../npm/host/binary.ts";
import { buildReleasedBinary } from "../toolchain/binary.ts";
import { bundleHost } from "../toolchain/build.ts";
import { root } from "../toolchain/paths.js";

bundleHost();
buildReleasedBinary(join(root, "lib", binaryInPackage));
