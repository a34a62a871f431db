import assert from "node:assert/strict";
import { test } from "node:test";
import { isNumeric, readResult, toClipboardText } from "../chat/result-text.ts";

const tableOf = (...lines) => readResult(["heading", ...lines].join("\n")).parts[0].table;

test("cells keep their own text, whatever they hold", () => {
  const { rows } = tableOf('["a","a"]', '[0.0000001,"9007199254740993"]', '["x\\",[1]\\\\",-0.5]', '[null,"(1 row)"]');
  assert.deepEqual(rows, [
    ["0.0000001", "9007199254740993"],
    ['x",[1]\\', "-0.5"],
    [null, "(1 row)"],
  ]);
});

test("each statement has its own table and closing line, and other lines stay as they are", () => {
  const lines = [
    "notice: [1]",
    '["a"]',
    "(0 rows)",
    '["b"]',
    "[1]",
    "(1 row; truncated: more)",
    "(2 rows affected)",
    "[cut",
    "committed",
  ];
  const closing = (text, rows, affected, isTruncated) => ({ closing: { text, rows, affected, isTruncated } });

  assert.deepEqual(readResult(["shop postgres://host:5432/shop", ...lines].join("\n")), {
    heading: "shop postgres://host:5432/shop",
    parts: [
      { line: "notice: [1]" },
      { table: { columns: ["a"], rows: [] } },
      closing("0 rows", 0, undefined, false),
      { table: { columns: ["b"], rows: [["1"]] } },
      closing("1 row; truncated: more", 1, undefined, true),
      closing("2 rows affected", undefined, 2, false),
      { line: "[cut" },
      { line: "committed" },
    ],
  });
});

test("a column is numeric only if every value is a number", () => {
  const table = tableOf('["a","b","c","d"]', '["12.50","01234",null,1]', '[null,"2",null,"one"]');
  assert.deepEqual(
    table.columns.map((_, column) => isNumeric(table, column)),
    [true, false, false, false],
  );
});

test("copied cells cannot be taken for two cells or for NULL", () => {
  assert.equal(
    toClipboardText(tableOf('["a","b"]', '["x\\t\\"y",null]', '["NULL",""]')),
    'a\tb\n"x\t""y"\tNULL\n"NULL"\t',
  );
});

test("copied text does not run as a formula, and numbers stay numbers", () => {
  assert.equal(
    toClipboardText(tableOf('["=a","b"]', '["-1+2",-1.5]', '[" @x","-2.50"]')),
    "'=a\tb\n'-1+2\t-1.5\n' @x\t-2.50",
  );
});
