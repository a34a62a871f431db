import assert from "node:assert/strict";
import { mkdirSync, mkdtempDisposableSync, readdirSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fetchOnce } from "../../toolchain/fetch.js";

test("a folder is fetched again only after an interruption or a change of recipe", (t) => {
  t.mock.method(console, "log", () => {});
  using scratch = mkdtempDisposableSync(join(tmpdir(), "dbhub-fetch-"));
  const folder = join(scratch.path, "cache", "tool");
  const contents = () => readdirSync(folder).filter((name) => !name.startsWith("."));
  const writing = (file) => () => {
    mkdirSync(folder);
    writeFileSync(join(folder, file), "");
  };
  const interrupted = () => {
    writing("half")();
    throw new Error("interrupted");
  };

  assert.throws(() => fetchOnce(folder, "v1", interrupted), /interrupted/);
  fetchOnce(folder, "v1", writing("first"));
  assert.deepEqual(contents(), ["first"]);

  fetchOnce(folder, "v1", writing("needless"));
  assert.deepEqual(contents(), ["first"]);

  fetchOnce(folder, "v2", writing("second"));
  assert.deepEqual(contents(), ["second"]);
});
