// npm run vet: `go vet` for every released platform. Each compiles all the dependencies, too slowly for `npm run lint`.

import { platforms } from "../../npm/host/binary.ts";
import { compilerFlags } from "../../toolchain/binary.ts";
import { succeeds } from "../../toolchain/command.js";
import { requireGo } from "../../toolchain/provision.ts";
import { goTarget } from "../../toolchain/targets.ts";
import { runSteps } from "../steps.ts";

requireGo();
const steps = platforms.map((platform) => [
  `${platform.os}-${platform.cpu}`,
  // With the release's flags, the two share what they compile.
  () =>
    succeeds("go", ["vet", "-C", "go", ...compilerFlags, "./..."], { env: { ...process.env, ...goTarget(platform) } }),
]);
runSteps(Object.fromEntries(steps));
