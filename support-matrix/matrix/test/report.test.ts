import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { renderReports } from "../report.ts";

test("the documents say what the recorded results say", () => {
  for (const [path, text] of renderReports()) {
    assert.ok(readFileSync(path, "utf8") === text, `${path} is out of date. Run: npm run matrix -- --report`);
  }
});
