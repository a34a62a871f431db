// npm run release:claim: what a maintainer runs once, before the first release.

import manifest from "../../package.json" with { type: "json" };
import { claimNames } from "../release/claim.ts";
import { publishingOrder } from "../release/publish.ts";

claimNames();

const repository = new URL(manifest.repository.url).pathname.slice(1).replace(/\.git$/, "");
console.log("npm has every package. Now let the workflow publish each:\n");
for (const name of publishingOrder) {
  console.log(`npm trust github ${name} --repository ${repository} --file release.yml --allow-publish --yes`);
}
