// npm trusts a workflow only with a package that exists, so a maintainer first creates each one by hand.

import { mkdtempDisposableSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import { run } from "../../toolchain/command.js";
import { isPublished, publishingOrder } from "./publish.ts";

/** Publishes an empty first version of each package that the registry lacks, and returns their names. */
export function claimNames(env = process.env): string[] {
  const lacking = publishingOrder.filter((name) => !isPublished(name, env));
  for (const name of lacking) {
    using folder = mkdtempDisposableSync(join(tmpdir(), "dbhub-claim-"));
    const { license, repository } = manifest;
    const description = `Holds the name for a part of ${manifest.name}`;
    const empty = { name, version: "0.0.0", description, license, repository };
    writeFileSync(join(folder.path, "package.json"), JSON.stringify(empty));
    run("npm", ["publish", folder.path, "--access=public", "--loglevel=error"], { env });
  }
  return lacking;
}
