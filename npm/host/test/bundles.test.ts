import assert from "node:assert/strict";
import { mkdtempDisposableSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { bundleClient } from "../../../toolchain/browser-bundles.ts";

test("the libraries are in the second bundle alone, which shares the first's state and has their licences", () => {
  using folder = mkdtempDisposableSync(join(tmpdir(), "dbhub-bundles-"));
  bundleClient(folder.path);
  const read = (name) => readFileSync(join(folder.path, name), "utf8");
  const holders = (text) => ["client.js", "workbench.js"].filter((name) => read(name).includes(text));

  assert.deepEqual(holders("cm-editor"), ["workbench.js"]);
  assert.deepEqual(holders("dsh-dbhub-live/questions"), ["client.js"]);
  assert.deepEqual(holders(folder.path), []);
  for (const library of ["@codemirror/view", "@lezer/lr", "@tanstack/virtual-core", "style-mod"]) {
    assert.match(read("THIRD-PARTY-LICENSES.txt"), new RegExp(`\n${library}@[^=]+Permission is hereby granted`));
  }
});
