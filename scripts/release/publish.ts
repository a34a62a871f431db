// Publishes tarballs to the registry that npm is configured with.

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
    if (isPublished(`${name}@${version}`, env)) {
      requireSameFiles(`${name}@${version}`, tarball, env);
      console.log(`${name}@${version} is already published.`);
      continue;
    }
    // Without a tag npm refuses to move `latest` back, as finishing an old release after a newer one would.
    const tag = version.includes("-") ? ["--tag=next"] : [];
    if (!succeeds("npm", ["publish", tarball, "--access=public", ...tag, "--loglevel=error"], { env })) {
      throw new Error(`${name}@${version} could not be published. Mend the cause and run the release again.`);
    }
    published.push(name);
  }
  return published;
}

/** Takes a package's name, with or without a version. */
export function isPublished(spec: string, env = process.env): boolean {
  return Boolean(outputOf("npm", ["view", spec, "version", "--prefer-online"], { env })?.trim());
}

/** Compares the files and not the tarballs, which another version of Node or npm may compress differently. */
function requireSameFiles(spec: string, tarball: string, env: NodeJS.ProcessEnv): void {
  const differing = outputOf("npm", ["diff", `--diff=${spec}`, `--diff=${tarball}`, "--diff-name-only"], { env });
  if (differing === undefined) throw new Error(`${spec} could not be compared. Run the release again.`);
  if (differing.trim()) throw new Error(`${spec} is already published with other contents. Release a new version.`);
}
