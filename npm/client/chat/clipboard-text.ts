// A table as text for a spreadsheet.

import type { Cell, Table } from "./result-text.ts";

const number = String.raw`\.?\d[\d., \xA0\u202F]*(?:[eE][-+]?\d+)?`;
// Letters may only follow the number. Before one, they would make a cell's address.
const amount = String.raw`[-+＋－] ?\p{Sc}? ?${number}(?:[\p{Sc}%]|°?\p{L}{0,3})`;
const phone = String.raw`[+＋][\d(][\d ().\-]{6,}\d`;

/** Text that starts with a sign, and yet can name no function, cell or program. */
const signedValue = new RegExp(`^ *(?:${amount}|${phone}|[-+＋－]+) *$`, "u");

/** The rule of a CSV export. go/internal/export/testdata/formulas.json holds both to it. */
export function isFormula(cell: Cell): boolean {
  return cell !== null && /^(?:[\t\r]|[\s\x85]*[=+\-@＝＋－＠])/.test(cell) && !signedValue.test(cell);
}

/** Tab-separated, and quoted as spreadsheets expect. `guarded` has an apostrophe before each of the `formulas`. */
export function toClipboardText({ columns, rows }: Table): { exact: string; guarded: string; formulas: number } {
  const all = [columns, ...rows];
  const join = (lines: Cell[][]) => lines.map((cells) => cells.map(quote).join("\t")).join("\n");
  return {
    exact: join(all),
    guarded: join(all.map((cells) => cells.map((cell) => (isFormula(cell) ? `'${cell}` : cell)))),
    formulas: all.flat().filter(isFormula).length,
  };
}

function quote(cell: Cell): string {
  if (cell === null) return "NULL";
  return /["\t\r\n]|^NULL$/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
}
