import assert from "node:assert/strict";
import { test } from "node:test";
import { scaleOf } from "../workbench/chart/scale.ts";

test("an axis has round ticks, and takes in zero and every value", () => {
  for (const [values, ticks] of [
    ["3 97", "0 50 100"],
    ["-5 12", "-5 0 5 10 15"],
    ["-3 -1", "-3 -2 -1 0"],
    ["0.1 0.3", "0 0.1 0.2 0.3"],
    ["0 0", "0 0.5 1"],
  ]) {
    assert.equal(scaleOf(values.split(" ").map(Number)).ticks.join(" "), ticks);
  }
  assert.deepEqual([-5, 0, 15].map(scaleOf([-5, 12]).shareOf), [0, 0.25, 1]);
});
