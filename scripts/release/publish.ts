// Publishes tarballs to the registry that npm is configured with.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { packageFor, platforms } from "../../npm/host/binary.ts";
import manifest from "../../package.json" with { type: "json" };
import { outputOf, succeeds } from "../../toolchain/command.js";
import { tarballFolder, tarballOf } from "../../toolchain/pack.ts";

/** The main package is last: installed before its platform package exists, it would silently go without. */
export const publishingOrder = [...platforms.map(packageFor), manifest.name];

/** Passes over what an earlier attempt published, so it is safe to run again. Returns the names that it published. */
export function publish(
  names: string[],
  { version = manifest.version, folder = tarballFolder, env = process.env } = {},
): string[] {
  const published = [];
  for (const name of names) {
    const tarball = tarballOf(name, { version, folder });
    const integrity = `sha512-${createHash("sha512").update(readFileSync(tarball)).digest("base64")}`;
    const existing = outputOf("npm", ["view", `${name}@${version}`, "dist.integrity", "--prefer-online"], { env });
    if (existing?.trim() === integrity) {
      console.log(`${name}@${version} is already published.`);
      continue;
    }
    if (existing?.trim()) {
      throw new Error(`${name}@${version} is already published with other contents. Release a new version.`);
    }
    const tag = version.includes("-") ? "next" : "latest";
    if (!succeeds("npm", ["publish", tarball, "--access=public", `--tag=${tag}`, "--loglevel=error"], { env })) {
      throw new Error(`${name}@${version} could not be published. Mend the cause and run the release again.`);
    }
    published.push(name);
  }
  return published;
}
