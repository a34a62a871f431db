import manifest from "../../package.json" with { type: "json" };
import { readResult } from "../../support-matrix/matrix/results.ts";
import versions from "../../support-matrix/matrix/versions.json" with { type: "json" };

interface Candidate {
  commit: string;
  /** The tags that point at the commit. */
  tags: string[];
  /** The folder of the matrix's results. */
  results?: string;
}

/** Every reason not to release. */
export function releaseBlockers({ commit, tags, results }: Candidate): string[] {
  const blockers = [];
  const tag = `v${manifest.version}`;
  if (!tags.includes(tag)) blockers.push(`The commit is not tagged ${tag}, which is the version in package.json.`);
  if (commit.endsWith("-dirty")) blockers.push("The checkout has uncommitted changes.");

  for (const version of versions.declared) {
    const result = readResult(version, results);
    if (result.status !== "passed") blockers.push(`DSH ${version}: ${result.status} (${result.reason}).`);
    else if (result.commit !== commit) blockers.push(`DSH ${version} passed on another commit, ${result.commit}.`);
  }
  return blockers;
}
