import assert from "node:assert/strict";
import { test } from "node:test";
import { isNumeric, toClipboardText } from "../chat/table.ts";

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
