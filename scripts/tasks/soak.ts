// npm run soak [-- --calls N]: load and faults against the binary, then the shim's heap.

import { parseArgs } from "node:util";
import { run, stop } from "../../toolchain/command.js";
import { provideDatabaseServers, requireGo } from "../../toolchain/provision.ts";

const { values } = parseArgs({ options: { calls: { type: "string", default: "10000" } } });
const calls = Number(values.calls);
if (!Number.isInteger(calls) || calls < 1000) stop("--calls takes a whole number, 1000 or more.");
if (process.platform !== "linux" || process.getuid?.() !== 0) stop("The soak's bastion needs root on Linux.");

requireGo();
provideDatabaseServers();
const timeout = `-timeout=${10 + Math.ceil(calls / 500)}m`;
run("go", ["test", "-C", "go", "-tags=soak", "-run=^TestSoak", "-v", timeout, "./cmd/dbhub-live", `-calls=${calls}`]);
run(process.execPath, ["--expose-gc", "--test-reporter=spec", "npm/host/test/heap.soak.ts", String(calls)]);
