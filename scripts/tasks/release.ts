// npm run release -- [--results FOLDER] [--check]: what the release workflow runs once the matrix has passed.

import { parseArgs } from "node:util";
import { currentCommit } from "../../support-matrix/matrix/results.ts";
import { outputOf, stop } from "../../toolchain/command.js";
import { releaseBlockers } from "../release/gate.ts";
import { buildAllPlatforms } from "../release/goreleaser.ts";
import { isPublished, publish, publishingOrder } from "../release/publish.ts";

const { results, check } = parseArgs({ options: { results: { type: "string" }, check: { type: "boolean" } } }).values;

const tags = outputOf("git", ["tag", "--points-at", "HEAD"])?.split("\n") ?? [];
const blockers = releaseBlockers({ commit: currentCommit(), tags, results });
// Found only when its turn came, a missing package would leave the release half published.
for (const name of publishingOrder.filter((name) => !isPublished(name))) {
  blockers.push(`npm does not have ${name}, and the workflow cannot create it. Run npm run release:claim.`);
}
if (blockers.length > 0) stop(`The release is blocked:\n\n${blockers.join("\n")}`);

if (check) {
  console.log("Nothing blocks the release.");
} else {
  buildAllPlatforms();
  publish(publishingOrder);
}
