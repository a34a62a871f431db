// A result's table, as it is aligned, sorted and copied.

import type { Table } from "../../host/binary-operations.ts";

/** A leading zero marks a code, and not a number. */
const plainNumber = /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i;

const beyondNumbers = /^(NaN|-?Inf(inity)?)$/;

export function isNumeric({ rows }: Table, column: number): boolean {
  const values = rows.flatMap((row) => row[column] ?? []);
  const isPlain = (value: string) => plainNumber.test(value);
  return values.some(isPlain) && values.every((value) => isPlain(value) || beyondNumbers.test(value));
}

export interface Order<Column = number> {
  column: Column;
  isDescending: boolean;
}

/** What choosing a column leads to: up, then down, and then the server's order again. */
export function nextOrder<Column>(order: Order<Column> | undefined, column: Column): Order<Column> | undefined {
  if (order?.column !== column) return { column, isDescending: false };
  return order.isDescending ? undefined : { column, isDescending: true };
}

/** NULLs come last in either direction, and equal rows keep their order. */
export function sorted(table: Table, { column, isDescending }: Order, language: string): Table {
  const compare = isNumeric(table, column) ? compareNumbers : new Intl.Collator(language).compare;
  const entries = table.rows.map((row, place) => ({ row, place, value: row[column] ?? null }));
  entries.sort(({ value: a }, { value: b }) => {
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    return isDescending ? compare(b, a) : compare(a, b);
  });

  const { columns, chart, formulas } = table;
  // The formulas are counted through the line of names, which stays first.
  const newLine = new Map(entries.map(({ place }, index) => [place + 1, index + 1]));
  const moved = (cell: number) =>
    (newLine.get(Math.floor(cell / columns.length)) ?? 0) * columns.length + (cell % columns.length);
  const positions = chart?.positions && entries.map(({ place }) => chart.positions?.[place] ?? 0);
  return {
    columns,
    rows: entries.map(({ row }) => row),
    formulas: formulas?.map(moved),
    chart: chart && { ...chart, positions },
  };
}

/** By their digits, since a double cannot tell long numbers apart. NaN is the greatest, as in PostgreSQL. */
function compareNumbers(a: string, b: string): number {
  const [x, y] = [measure(a), measure(b)];
  if (x.sign !== y.sign) return x.sign - y.sign;
  return x.sign * (x.exponent - y.exponent || Number(x.digits > y.digits) - Number(x.digits < y.digits));
}

/** The number is its sign, times 0.digits, times 10 to the exponent. */
function measure(number: string): { sign: number; exponent: number; digits: string } {
  const sign = number.startsWith("-") ? -1 : 1;
  if (beyondNumbers.test(number)) return { sign: number === "NaN" ? 3 : 2 * sign, exponent: 0, digits: "" };
  const [, whole = "", fraction = "", power = "0"] = /(\d+)\.?(\d*)(?:e(.+))?/i.exec(number) ?? [];
  const digits = (whole + fraction).replace(/^0+/, "");
  const exponent = digits.length - fraction.length + Number(power);
  return { sign: digits ? sign : 0, exponent, digits: digits.replace(/0+$/, "") };
}

/** Some of a table's cells, edges included. The columns' names are row -1. */
export interface Bounds {
  top: number;
  bottom: number;
  left: number;
  right: number;
}

/** Tab-separated, and quoted as spreadsheets expect. The cells at the `guarded` places get an apostrophe first. */
export function toClipboardText({ columns, rows }: Table, guarded: number[] = [], bounds?: Bounds): string {
  const { top = -1, bottom = rows.length, left = 0, right = columns.length } = bounds ?? {};
  const places = new Set(guarded);
  const line = (cells: (string | null)[], down: number) => {
    const first = (top + 1 + down) * columns.length + left;
    const chosen = cells.slice(left, right + 1);
    return chosen.map((cell, across) => quote(places.has(first + across) ? `'${cell}` : cell)).join("\t");
  };
  return [columns.map(({ name }) => name), ...rows]
    .slice(top + 1, bottom + 2)
    .map(line)
    .join("\n");
}

function quote(cell: string | null): string {
  if (cell === null) return "NULL";
  return /["\t\r\n]|^NULL$/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
}
