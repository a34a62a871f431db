// A table of any size. Only the cells in sight exist in the document.

import { useVirtualizer } from "@tanstack/react-virtual";
import {
  type KeyboardEvent,
  type MouseEvent,
  type ReactNode,
  useId,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from "react";
import type { Sort, Table } from "../../../host/binary-operations.ts";
import { Button, CopyButton, copy, IconButton } from "../../controls/buttons.tsx";
import { Dialog } from "../../controls/dialog.tsx";
import { t as pageWords } from "../../words/translate.ts";
import { t } from "../console/words.ts";
import { cellId, layOut, Row, RowNumbers, rowHeight } from "./cells.tsx";
import styles from "./grid.css";
import { boundsOf, headerRow, lastPlace, moved, type Place, type Selection, textOf } from "./selection.ts";

interface GridProps {
  table: Table;
  /** How many rows come before these. */
  offset?: number;
  sort?: Sort;
  onSort?(column: string): void;
  /** Goes in the line under the grid, beside its own buttons. */
  children?: ReactNode;
}

const origin = { row: 0, column: 0 };

export function Grid({ table, offset = 0, sort, onSort, children }: GridProps) {
  const gridId = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const layout = useMemo(() => layOut(table), [table]);
  const numberWidth = 24 + 7 * String(offset + table.rows.length).length;
  const getScrollElement = () => scroller.current;
  const rows = useVirtualizer({
    getScrollElement,
    count: table.rows.length,
    estimateSize: () => rowHeight,
    paddingStart: rowHeight,
    scrollPaddingStart: rowHeight,
    overscan: 6,
  });
  const columns = useVirtualizer({
    getScrollElement,
    horizontal: true,
    count: layout.length,
    estimateSize: (column) => layout[column]?.width ?? 0,
    paddingStart: numberWidth,
    scrollPaddingStart: numberWidth,
    overscan: 1,
  });

  const [selection, setSelection] = useState<Selection>();
  const [opened, setOpened] = useState<Place>();
  const [copied, setCopied] = useState<Selection>();
  const [drawn, setDrawn] = useState(table);
  if (drawn !== table) {
    // Another page or order of the same columns keeps the view where it is from side to side.
    setDrawn(table);
    setSelection(selection?.focus.row === headerRow ? { anchor: selection.focus, focus: selection.focus } : undefined);
  }
  useLayoutEffect(() => {
    columns.measure();
    scroller.current?.scrollTo({ top: 0 });
  }, [table]);

  const everything = { anchor: { row: headerRow, column: 0 }, focus: lastPlace(table) };
  function select(focus: Place, extend: boolean): void {
    setSelection({ anchor: extend && selection ? selection.anchor : focus, focus });
  }
  function activate({ row, column }: Place): void {
    if (row === headerRow) onSort?.(layout[column]?.name ?? "");
    else setOpened({ row, column });
  }
  async function copyCells(): Promise<void> {
    const chosen = selection ?? everything;
    setSelection(chosen);
    if (await copy(textOf(table, chosen))) setCopied(chosen);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const isCommand = event.ctrlKey || event.metaKey;
    const page = Math.floor(event.currentTarget.clientHeight / rowHeight) - 2;
    const target = moved(selection?.focus ?? origin, event.key, isCommand, lastPlace(table), page);
    if (target) {
      select(target, event.shiftKey);
      rows.scrollToIndex(Math.max(target.row, 0));
      columns.scrollToIndex(target.column);
    } else if (isCommand && event.key === "a") setSelection(everything);
    else if (isCommand && event.key === "c") void copyCells();
    else if (event.key === "Enter" && !isCommand && selection) activate(selection.focus);
    else return;
    event.preventDefault();
  }
  /** One listener serves all the cells. */
  function onCell(act: (place: Place, event: MouseEvent) => unknown) {
    return (event: MouseEvent) => {
      const { row, column } = (event.target as Element).closest<HTMLElement>("[data-row]")?.dataset ?? {};
      if (row) act({ row: Number(row), column: Number(column) }, event);
    };
  }

  const inSight = columns.getVirtualItems();
  const rowsInSight = rows.getVirtualItems().map(({ index }) => index);
  const bounds = selection && boundsOf(selection);
  function draw(row: number) {
    const selected = bounds && row >= bounds.top && row <= bounds.bottom ? bounds : undefined;
    return (
      <Row
        key={row}
        {...{ gridId, row, layout }}
        {...(row === headerRow ? { sort } : { cells: table.rows[row] })}
        first={inSight[0]?.index ?? 0}
        last={inSight.at(-1)?.index ?? -1}
        skipped={inSight[0]?.start ?? 0}
        selectedFrom={selected?.left ?? -1}
        selectedTo={selected?.right ?? -1}
        focused={selection?.focus.row === row ? selection.focus.column : -1}
      />
    );
  }
  const isCopied = copied !== undefined && copied === selection;
  const size = { width: columns.getTotalSize(), height: rows.getTotalSize(), "--dbh-numbers": `${numberWidth}px` };
  return (
    <>
      <style>{styles}</style>
      {/* biome-ignore lint/a11y/useSemanticElements: a <table> cannot leave out the cells that are out of sight. */}
      <div
        ref={scroller}
        className="dbh-cells"
        role="grid"
        tabIndex={0}
        aria-label={t("rows")}
        aria-multiselectable
        aria-rowcount={table.rows.length + 1}
        aria-colcount={layout.length}
        aria-activedescendant={selection && cellId(gridId, selection.focus.row, selection.focus.column)}
        data-sorts={onSort !== undefined}
        onFocus={({ target }) => {
          if (!selection && target.matches(":focus-visible"))
            select({ ...origin, row: table.rows[0] ? 0 : headerRow }, false);
        }}
        onKeyDown={onKeyDown}
        onMouseDown={onCell((place, { shiftKey }) => select(place, shiftKey))}
        onMouseOver={onCell((place, { buttons }) => buttons === 1 && selection && select(place, true))}
        onClick={onCell((place) => place.row === headerRow && activate(place))}
        onDoubleClick={onCell((place) => place.row !== headerRow && activate(place))}
      >
        <div style={size}>
          {draw(headerRow)}
          {rowsInSight.map(draw)}
          <RowNumbers rows={rowsInSight} offset={offset} />
        </div>
      </div>
      <div className="dbh-console-foot">
        {children}
        <span className="dbh-cells-actions">
          {selection && selection.focus.row !== headerRow && (
            <Button look="link" onClick={() => activate(selection.focus)}>
              {t("cell.open")}
            </Button>
          )}
          <IconButton
            icon={isCopied ? "check" : "copy"}
            label={isCopied ? pageWords("copied") : t(selection ? "cell.copySelection" : "cell.copyAll")}
            onClick={copyCells}
          />
        </span>
      </div>
      {opened && <OpenCell table={table} place={opened} onClose={() => setOpened(undefined)} />}
    </>
  );
}

function OpenCell({ table, place, onClose }: { table: Table; place: Place; onClose(): void }) {
  const { name = "", type } = table.columns[place.column] ?? {};
  const text = table.rows[place.row]?.[place.column] ?? null;
  const footer = (
    <div className="dbh-buttons">
      <small className="dbh-grow">
        {[type, text !== null && t("cell.length", { count: [...text].length })].filter(Boolean).join(" · ")}
      </small>
      {text !== null && <CopyButton text={text} label={t("cell.copy")} />}
      <Button data-autofocus onClick={onClose}>
        {pageWords("close")}
      </Button>
    </div>
  );
  return (
    <Dialog wide title={name} onCancel={onClose} footer={footer}>
      <pre className="dbh-lines">{text ?? <i className="dbh-cells-null">NULL</i>}</pre>
    </Dialog>
  );
}
