// The entry of every npm script: `node scripts/bootstrap.js TASK [ARGUMENT...]`.
// It gets Node 24, pnpm and the development packages, then runs scripts/tasks/TASK.ts with them.
// This file and those it imports are plain JavaScript because Node 20 must be able to run them.

import { readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { outputOf, run, succeeds } from "../toolchain/command.js";
import { fetchFromCondaForge, fetchOnce } from "../toolchain/fetch.js";
import { root } from "../toolchain/paths.js";

const nodeMajor = 24;

const majorOnPath = Number.parseInt(outputOf("node", ["--print", "process.versions.node"]) ?? "0", 10);
if (majorOnPath < nodeMajor || !outputOf("pnpm", ["--version"])) {
  const programs = fetchFromCondaForge("node", [`nodejs=${nodeMajor}`, "pnpm"]);
  process.env.PATH = programs + delimiter + process.env.PATH;
}

fetchOnce(join(root, "node_modules"), readFileSync(join(root, "package-lock.json"), "utf8"), () =>
  run("npm", ["ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"]),
);

const [task, ...args] = process.argv.slice(2);
process.exitCode = succeeds("node", [join(root, "scripts", "tasks", `${task}.ts`), ...args]) ? 0 : 1;
