import assert from "node:assert/strict";
import { test } from "node:test";
import { isNumeric, sorted, toClipboardText } from "../chat/table.ts";

const tableOf = (names, ...rows) => ({ columns: names.map((name) => ({ name })), rows });

test("a column is numeric only if every value is a number", () => {
  const table = tableOf(["a", "b", "c", "d"], ["12.50", "01234", null, "1"], [null, "2", null, "one"]);
  assert.deepEqual(
    table.columns.map((_, column) => isNumeric(table, column)),
    [true, false, false, false],
  );
});

test("copied cells cannot be taken for two cells or for NULL", () => {
  assert.equal(toClipboardText(tableOf(["a", "b"], ['x\t"y', null], ["NULL", ""])), 'a\tb\n"x\t""y"\tNULL\n"NULL"\t');
});

test("a copy guards the cells that the view names, and no others", () => {
  const table = tableOf(["=a", "b"], ["-1.5", "-1+2"], ["\tx", "=unnamed"]);
  assert.equal(toClipboardText(table, [0, 3, 4]), "'=a\tb\n-1.5\t'-1+2\n\"'\tx\"\t=unnamed");
  assert.equal(toClipboardText(table), '=a\tb\n-1.5\t-1+2\n"\tx"\t=unnamed');
});

const inOrder = (values, isDescending = false) =>
  sorted(tableOf(["a"], ...values.map((value) => [value])), { column: 0, isDescending }, "en").rows.flat();

test("numbers are sorted by their digits, and NULLs come last either way", () => {
  const ascending = ["-Infinity", "-1e+3", "-10", "-9.5", "-0.001", "0", "1e-07", "0.5", "2", "12.50"];
  ascending.push("9007199254740992", "9007199254740993", "1.0e+20", "Infinity", "NaN");
  assert.deepEqual(inOrder([null, ...ascending.toReversed(), null]), [...ascending, null, null]);
  assert.deepEqual(inOrder([null, ...ascending], true), [...ascending.toReversed(), null]);
  assert.deepEqual(inOrder(["1.50", "1.5", "-0", "0.00"]), ["-0", "0.00", "1.50", "1.5"]);
  assert.deepEqual(inOrder(["b", null, "NULL", "A", ""]), ["", "A", "b", "NULL", null]);
});

test("a formula's guard and a chart's position move with their row", () => {
  const table = { ...tableOf(["=n", "b"], ["2", "=x"], ["1", "y"]), formulas: [0, 3], chart: { positions: [1, 0] } };
  const moved = sorted(table, { column: 0, isDescending: false }, "en");
  assert.equal(toClipboardText(moved, moved.formulas), "'=n\tb\n1\ty\n2\t'=x");
  assert.deepEqual(moved.chart.positions, [0, 1]);
});
