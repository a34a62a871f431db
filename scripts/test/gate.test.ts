import assert from "node:assert/strict";
import { mkdtempDisposableSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import manifest from "../../package.json" with { type: "json" };
import versions from "../../support-matrix/matrix/versions.json" with { type: "json" };
import { releaseBlockers } from "../release/gate.ts";

/** Every declared version passed on the commit, except that the last has the given result, or none if it is null. */
function blockers({ commit = "abc", tags = [`v${manifest.version}`], last = undefined }) {
  using results = mkdtempDisposableSync(join(tmpdir(), "dbhub-gate-"));
  for (const version of versions.declared) {
    const result = version === versions.declared.at(-1) && last !== undefined ? last : { status: "passed", commit };
    if (result) writeFileSync(join(results.path, `${version}.json`), JSON.stringify(result));
  }
  return releaseBlockers({ commit, tags, results: results.path });
}

test("nothing blocks a tagged commit on which every declared version passed", () => {
  assert.deepEqual(blockers({}), []);
});

for (const [when, candidate, blocker] of [
  ["a version failed", { last: { status: "failed", reason: "no rows", commit: "abc" } }, /: failed \(no rows\)/],
  ["a version was not run", { last: { status: "not run", reason: "absent", commit: "abc" } }, /: not run \(absent\)/],
  ["a version has no result", { last: null }, /no run is recorded/],
  ["a version passed on another commit", { last: { status: "passed", commit: "old" } }, /another commit, old/],
  ["the checkout has changes", { commit: "abc-dirty" }, /uncommitted/],
  ["the tag is another version's", { tags: ["v0.0.1"] }, /not tagged/],
]) {
  test(`a release is blocked when ${when}`, () => {
    const found = blockers(candidate);
    assert.equal(found.length, 1);
    assert.match(found[0], blocker);
  });
}
