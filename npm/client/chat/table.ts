// A result's table, as it is aligned and as it is copied.

import type { Table } from "../../host/binary-operations.ts";

/** A leading zero marks a code, and not a number. */
const plainNumber = /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i;

export function isNumeric({ rows }: Table, column: number): boolean {
  const values = rows.flatMap((row) => row[column] ?? []);
  return values.length > 0 && values.every((value) => plainNumber.test(value));
}

/** Tab-separated, and quoted as spreadsheets expect. The cells at the `guarded` places get an apostrophe first. */
export function toClipboardText({ columns, rows }: Table, guarded: number[] = []): string {
  const places = new Set(guarded);
  const line = (cells: (string | null)[], row: number) =>
    cells.map((cell, column) => quote(places.has(row * columns.length + column) ? `'${cell}` : cell)).join("\t");
  return [columns.map(({ name }) => name), ...rows].map(line).join("\n");
}

function quote(cell: string | null): string {
  if (cell === null) return "NULL";
  return /["\t\r\n]|^NULL$/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
}
