// Which cells of a grid are chosen, how keys move the choice, and how it is copied.

import type { Table } from "../../../host/binary-operations.ts";
import { type Bounds, toClipboardText } from "../../chat/table.ts";

/** The row of the columns' names. */
export const headerRow = -1;

export interface Place {
  row: number;
  column: number;
}

/** The rectangle between the cell where it began and the one that has the focus. */
export interface Selection {
  anchor: Place;
  focus: Place;
}

export function boundsOf({ anchor, focus }: Selection): Bounds {
  return {
    top: Math.min(anchor.row, focus.row),
    bottom: Math.max(anchor.row, focus.row),
    left: Math.min(anchor.column, focus.column),
    right: Math.max(anchor.column, focus.column),
  };
}

export function lastPlace({ rows, columns }: Table): Place {
  return { row: rows.length - 1, column: columns.length - 1 };
}

/** Where a key leads, if it is one that moves. With `far`, it leads to the edge. */
export function moved({ row, column }: Place, key: string, far: boolean, last: Place, page: number): Place | undefined {
  const step = far ? Number.POSITIVE_INFINITY : 1;
  const targets: Record<string, [number, number]> = {
    ArrowUp: [far ? 0 : row - 1, column],
    ArrowDown: [row + step, column],
    ArrowLeft: [row, column - step],
    ArrowRight: [row, column + step],
    PageUp: [Math.max(row - page, 0), column],
    PageDown: [row + page, column],
    Home: [far ? 0 : row, 0],
    End: [far ? last.row : row, last.column],
  };
  const [down, across] = targets[key] ?? [];
  if (down === undefined || across === undefined) return undefined;
  return { row: Math.max(Math.min(down, last.row), headerRow), column: Math.max(Math.min(across, last.column), 0) };
}

/** One cell is copied as it is. Several are for a spreadsheet, so one that it could run gets an apostrophe first. */
export function textOf(table: Table, selection: Selection): string {
  const bounds = boundsOf(selection);
  const { top, bottom, left, right } = bounds;
  if (top !== bottom || left !== right) return toClipboardText(table, table.formulas, bounds);
  return (top === headerRow ? table.columns[left]?.name : table.rows[top]?.[left]) ?? "NULL";
}
