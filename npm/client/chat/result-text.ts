// Reads a tool's result as the model gets it, so that the user sees exactly the same.

/** A value's own text, or null for NULL. */
export type Cell = string | null;

export interface Table {
  columns: string[];
  rows: Cell[][];
}

/** The line that ends a statement's result. */
export interface Closing {
  text: string;
  rows?: number;
  affected?: number;
  isTruncated: boolean;
}

export type Part = { table: Table } | { closing: Closing } | { line: string };

export function readResult(text: string): { heading: string; parts: Part[] } {
  const [heading = "", ...lines] = text.split("\n");
  const parts: Part[] = [];
  for (const line of lines.filter(Boolean)) {
    const cells = readCells(line);
    const last = parts.at(-1);
    if (!cells) parts.push(/^\(.*\)$/.test(line) ? { closing: readClosing(line.slice(1, -1)) } : { line });
    else if (last && "table" in last) last.table.rows.push(cells);
    else parts.push({ table: { columns: cells.map(String), rows: [] } });
  }
  return { heading, parts };
}

/** Takes numbers from the text, because JavaScript would print 0.0000001 as 1e-7. */
function readCells(line: string): Cell[] | undefined {
  if (!line.startsWith("[")) return undefined;
  try {
    const values: unknown[] = JSON.parse(line);
    const texts = line.slice(1, -1).match(/"(?:[^"\\]|\\.)*"|[^,]+/g) ?? [];
    return values.map((value, place) => (typeof value === "string" || value === null ? value : String(texts[place])));
  } catch {
    return undefined;
  }
}

function readClosing(text: string): Closing {
  const count = (pattern: RegExp) => text.match(pattern)?.map(Number)[1];
  return {
    text,
    rows: count(/^(\d+) rows?(?:;|$)/),
    affected: count(/(\d+) rows? affected$/),
    isTruncated: text.includes("truncated"),
  };
}

/** Decimals and long integers arrive as strings. A leading zero marks a code, and not a number. */
const plainNumber = /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i;

export function isNumeric({ rows }: Table, column: number): boolean {
  const values = rows.flatMap((row) => row[column] ?? []);
  return values.length > 0 && values.every((value) => plainNumber.test(value));
}

/** Tab-separated, quoted as spreadsheets expect. As in a CSV export, an apostrophe keeps text from running as a formula. */
export function toClipboardText({ columns, rows }: Table): string {
  const defuse = (cell: Cell) =>
    cell && /^\s*[=+\-@＝＋－＠]/.test(cell) && !plainNumber.test(cell) ? `'${cell}` : cell;
  const quote = (cell: Cell) =>
    cell === null ? "NULL" : /["\t\r\n]|^NULL$/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
  return [columns, ...rows].map((row) => row.map(defuse).map(quote).join("\t")).join("\n");
}
