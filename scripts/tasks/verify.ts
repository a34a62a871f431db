// npm run release:verify: installs what `npm run release:snapshot` packed, in the ways that users will.

import { existsSync } from "node:fs";
import { run, stop } from "../../toolchain/command.js";
import { tarballOf } from "../../toolchain/pack.ts";
import { publishingOrder } from "../release/publish.ts";

if (!publishingOrder.every((name) => existsSync(tarballOf(name)))) stop("Run `npm run release:snapshot` first.");
run(process.execPath, ["--test", "--test-reporter=spec", "--test-concurrency=1", "scripts/release/test/*.test.ts"]);
