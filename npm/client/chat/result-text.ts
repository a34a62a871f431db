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
  /** As text, since it may be too long for a number. */
  insertId?: string;
  isTruncated: boolean;
  /** Whatever else it says, but for the advice on a cut, which is for the model. */
  remarks: string[];
}

export type Part = { table: Table } | { closing: Closing } | { notice: string } | { line: string };

export function readResult(text: string): { heading: string; parts: Part[] } {
  const [heading = "", ...lines] = text.split("\n");
  const parts: Part[] = [];
  for (const line of lines.filter(Boolean)) {
    const cells = readCells(line);
    const last = parts.at(-1);
    if (!cells) parts.push(readLine(line));
    else if (last && "table" in last) last.table.rows.push(cells);
    else parts.push({ table: { columns: cells.map(String), rows: [] } });
  }
  return { heading, parts };
}

/** An error may be followed by the results of the statements before it, which start with their own heading. */
export function splitFailure(text: string): { failure: string; results: string } {
  const at = text.search(/\n\S+ \w+:\/\/.*\n(?:\[|\(|notice: )/);
  return at < 0 ? { failure: text, results: "" } : { failure: text.slice(0, at), results: text.slice(at + 1) };
}

function readLine(line: string): Part {
  if (line.startsWith("notice: ")) return { notice: line.slice("notice: ".length) };
  return /^\(.*\)$/.test(line) ? { closing: readClosing(line.slice(1, -1)) } : { line };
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
  const closing: Closing = { text, isTruncated: false, remarks: [] };
  for (const part of text.split("; ")) {
    const [, count, affected, insertId] = part.match(/^(?:(\d+) rows?( affected)?|last insert id (\S+))$/) ?? [];
    if (count) closing[affected ? "affected" : "rows"] = Number(count);
    else if (insertId) closing.insertId = insertId;
    else if (part.includes("truncated")) closing.isTruncated = true;
    else if (!closing.isTruncated || part.includes("rolled back")) closing.remarks.push(part);
  }
  return closing;
}

/** Decimals and long integers arrive as strings. A leading zero marks a code, and not a number. */
const plainNumber = /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i;

export function isNumeric({ rows }: Table, column: number): boolean {
  const values = rows.flatMap((row) => row[column] ?? []);
  return values.length > 0 && values.every((value) => plainNumber.test(value));
}
