// npm run lint [-- STEP...]

import { join } from "node:path";
import { succeeds } from "../../toolchain/command.js";
import { root } from "../../toolchain/paths.js";
import { provideActionlint, provideGolangciLint, requireGo } from "../../toolchain/provision.ts";
import { runSteps } from "../steps.ts";

const programs = join(root, "node_modules", ".bin");

runSteps({
  go() {
    requireGo();
    return succeeds(provideGolangciLint(), ["run"], { cwd: join(root, "go") });
  },
  workflows: () => succeeds(provideActionlint(), []),
  biome: () => succeeds(join(programs, "biome"), ["ci", "--error-on-warnings"]),
  types: () => succeeds(join(programs, "tsc"), ["--strict"]),
});
