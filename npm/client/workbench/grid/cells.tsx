// The rows of a grid, with those of their cells that are in sight.
// biome-ignore-all lint/a11y: the grid keeps the focus and takes the keys, and a <table> cannot leave out its cells.

import { memo } from "react";
import type { Column, Sort, Table } from "../../../host/binary-operations.ts";
import { isNumeric } from "../../chat/table.ts";
import { headerRow } from "./selection.ts";

export const rowHeight = 28;

export interface ColumnLayout extends Column {
  width: number;
  isNumeric: boolean;
}

const [characterWidth, padding, sortMarkWidth, widest] = [7.3, 24, 16, 340];

/** More than fits the widest column, and little enough that a huge value costs nothing to draw. */
const shownCharacters = 120;

/** Goes by the first rows, since measuring all of them would take longer than the query. */
export function layOut(table: Table): ColumnLayout[] {
  const sample = { ...table, rows: [...table.rows.slice(0, 100), ...table.rows.slice(-10)] };
  const widthOf = (text: string) => {
    const start = text.slice(0, shownCharacters);
    const wide = start.match(/[\u1100-\uffff]/g)?.length ?? 0;
    return (start.length + wide * 0.7) * characterWidth + padding;
  };
  return table.columns.map((column, place) => {
    const widths = sample.rows.map((row) => widthOf(row[place] ?? "NULL"));
    const width = Math.ceil(Math.min(Math.max(widthOf(column.name) + sortMarkWidth, ...widths), widest));
    return { ...column, width, isNumeric: isNumeric(sample, place) };
  });
}

interface RowProps {
  gridId: string;
  row: number;
  /** Absent from the header. */
  cells?: (string | null)[];
  sort?: Sort;
  layout: ColumnLayout[];
  /** The columns in sight, and the room before them. */
  first: number;
  last: number;
  skipped: number;
  /** The columns of this row that are selected, and that with the focus. Each is -1 if there is none. */
  selectedFrom: number;
  selectedTo: number;
  focused: number;
}

/** One column that sticks, which the browser draws faster than a cell that sticks in each row. */
export function RowNumbers({ rows, offset }: { rows: number[]; offset: number }) {
  return (
    <div className="dbh-cells-numbers" aria-hidden="true">
      {rows.map((row) => (
        <span key={row} style={{ top: row * rowHeight }}>
          {offset + row + 1}
        </span>
      ))}
    </div>
  );
}

export const cellId = (gridId: string, row: number, column: number) => `${gridId}-${row}-${column}`;

/** All of its props are stable while the grid scrolls up or down, so only the rows that come into sight are drawn. */
export const Row = memo(({ gridId, row, cells, layout, first, last, ...props }: RowProps) => {
  const isHeader = row === headerRow;
  return (
    <div
      role="row"
      aria-rowindex={row + 2}
      className={isHeader ? "dbh-cells-header" : "dbh-cells-row"}
      style={{ top: (row + 1) * rowHeight, paddingLeft: props.skipped }}
    >
      {layout.slice(first, last + 1).map(({ name, type, width, isNumeric }, place) => {
        const column = first + place;
        const isSorted = isHeader && props.sort?.column === name;
        return (
          <div
            key={column}
            id={cellId(gridId, row, column)}
            role={isHeader ? "columnheader" : "gridcell"}
            aria-colindex={column + 1}
            aria-selected={column >= props.selectedFrom && column <= props.selectedTo}
            aria-sort={isSorted ? (props.sort?.isDescending ? "descending" : "ascending") : undefined}
            title={isHeader ? [name, type].filter(Boolean).join(" · ") : undefined}
            data-row={row}
            data-column={column}
            data-focused={column === props.focused || undefined}
            style={{ width, textAlign: isNumeric ? "right" : undefined }}
          >
            {cells ? shown(cells[column] ?? null) : name}
          </div>
        );
      })}
    </div>
  );
});

function shown(text: string | null) {
  if (text === null) return <i className="dbh-cells-null">NULL</i>;
  return text.slice(0, shownCharacters).replace(/\r\n?|\n/g, "↵");
}
