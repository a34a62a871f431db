import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { isFormula, toClipboardText } from "../chat/clipboard-text.ts";
import { isNumeric, readResult, splitFailure } from "../chat/result-text.ts";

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
    "(1 row affected; last insert id 9007199254740993)",
    "(3 rows affected; rolled back)",
    "[cut",
    "committed",
  ];
  const closing = (text, facts) => ({ closing: { text, isTruncated: false, remarks: [], ...facts } });

  assert.deepEqual(readResult(["shop postgres://host:5432/shop", ...lines].join("\n")), {
    heading: "shop postgres://host:5432/shop",
    parts: [
      { notice: "[1]" },
      { table: { columns: ["a"], rows: [] } },
      closing("0 rows", { rows: 0 }),
      { table: { columns: ["b"], rows: [["1"]] } },
      closing("1 row; truncated: more", { rows: 1, isTruncated: true }),
      closing("2 rows affected", { affected: 2 }),
      closing("1 row affected; last insert id 9007199254740993", { affected: 1, insertId: "9007199254740993" }),
      closing("3 rows affected; rolled back", { affected: 3, remarks: ["rolled back"] }),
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
    toClipboardText(tableOf('["a","b"]', '["x\\t\\"y",null]', '["NULL",""]')).guarded,
    'a\tb\n"x\t""y"\tNULL\n"NULL"\t',
  );
});

test("a copy guards formulas, counts them, and has the exact cells too", () => {
  assert.deepEqual(toClipboardText(tableOf('["=a","b"]', '["-1+2",-1.5]', '[" @x","-$2.50"]')), {
    guarded: "'=a\tb\n'-1+2\t-1.5\n' @x\t-$2.50",
    exact: "=a\tb\n-1+2\t-1.5\n @x\t-$2.50",
    formulas: 3,
  });
});

test("a copy guards the same cells as a CSV export", () => {
  const path = new URL("../../../go/internal/export/testdata/formulas.json", import.meta.url);
  const cases = JSON.parse(readFileSync(path, "utf8"));
  assert.ok(cases.length > 0);
  assert.deepEqual(
    cases.map(({ cell }) => ({ cell, guarded: isFormula(cell) })),
    cases,
  );
});

test("the results that follow an error are told from its text, which may have several lines", () => {
  const results = 'shop postgres://host:5432/shop\n["a"]\n[1]\n(1 row)';
  const failure = "Error: EXECUTION_ERROR: statement 2 of 2: no such thing.\nsee https://example.test/x\nfor more";
  assert.deepEqual(splitFailure(`${failure}\n${results}`), { failure, results });
  assert.deepEqual(splitFailure(failure), { failure, results: "" });
});
