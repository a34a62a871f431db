// One result of a call: its rows as a table or a chart, and the line that closes it.

import { memo, type ReactNode, useMemo, useState } from "react";
import type { Column, Notice, Rowset, Table, Text } from "../../host/binary-operations.ts";
import { CopyButton } from "../controls/buttons.tsx";
import { Disclosure } from "../controls/disclosure.tsx";
import { Choices } from "../controls/inputs.tsx";
import { lazily } from "../lazy.tsx";
import { language, t as pageWords, say } from "../words/translate.ts";
import { CellText } from "./cell-text.tsx";
import { isNumeric, nextOrder, type Order, sorted, toClipboardText } from "./table.ts";
import { t } from "./words.ts";

const Chart = lazily("Chart");

interface RowsetProps {
  set: Rowset;
  /** Then the file has all that the set lacks. */
  isExported: boolean;
  /** Its place among the results of a script. */
  number?: number;
  startsOpen: boolean;
}

export function RowsetView({ set, isExported, number, startsOpen }: RowsetProps) {
  const { table, cuts = [] } = set;
  const facts = (
    <>
      {number && <strong>{t("resultNumber", { number })}</strong>}
      <Facts {...set} />
      {!isExported &&
        cuts.map(({ code }) => (
          <span key={code} className="dbh-tag dbh-warning">
            {t(code === "cells" ? "cut.cells" : "cut.rows")}
          </span>
        ))}
    </>
  );
  const reasons = cuts.length > 0 && <small>{cuts.map(({ text }) => say(text)).join(" ")}</small>;
  const rows = table && (
    <Rows table={table} lacksRows={cuts.some(({ code }) => code !== "cells")}>
      {!number && facts}
      {reasons}
    </Rows>
  );
  return (
    <div className="dbh-rowset" data-rolled-back={set.isRolledBack}>
      <Notices notices={set.notices} />
      {!table && (
        <div className="dbh-closing">
          {facts}
          {reasons}
        </div>
      )}
      {table && number ? (
        <Disclosure summary={facts} startsOpen={startsOpen}>
          {rows}
        </Disclosure>
      ) : (
        rows
      )}
    </div>
  );
}

export function factsOf({ table, affected, insertId }: Rowset): string {
  const facts = [
    table && pageWords("result.rows", { count: table.rows.length }),
    affected !== undefined && pageWords("result.affected", { count: affected }),
    insertId && pageWords("result.insertId", { id: insertId }),
  ];
  return facts.filter(Boolean).join(" · ") || pageWords("result.done");
}

function Facts({ fate, ...set }: Rowset) {
  return (
    <>
      <small className="dbh-facts">{factsOf(set)}</small>
      {fate && <span className="dbh-tag dbh-warning dbh-fate">{say(fate)}</span>}
    </>
  );
}

type Look = "table" | "bars" | "line";

function Rows({ table, lacksRows, children }: { table: Table; lacksRows: boolean; children: ReactNode }) {
  const [order, setOrder] = useState<Order>();
  const [look, setLook] = useState<Look>("table");
  const shown = useMemo(() => (order ? sorted(table, order, language.get()) : table), [table, order]);
  const looks: Look[] = ["table"];
  if (table.chart?.hasBars) looks.push("bars");
  if (table.chart?.positions) looks.push("line");
  return (
    <>
      {look === "table" ? <Grid table={shown} order={order} onSort={setOrder} /> : <Chart table={shown} look={look} />}
      <div className="dbh-closing">
        {children}
        {lacksRows && look === "table" && order && <small role="status">{t("sortsShown")}</small>}
        {lacksRows && look !== "table" && <small role="status">{t("chartsShown")}</small>}
        <span className="dbh-copy-rows">
          {looks.length > 1 && (
            <Choices<Look>
              look="segments"
              label={t("showAs")}
              options={looks.map((name) => [name, t(name)] as const)}
              value={look}
              onChange={setLook}
            />
          )}
          <CopyRows table={shown} />
        </span>
      </div>
    </>
  );
}

const Grid = memo(({ table, order, onSort }: { table: Table; order?: Order; onSort(order?: Order): void }) => {
  const alignments = table.columns.map((_, column) => (isNumeric(table, column) ? "dbh-number" : undefined));
  const direction = order?.isDescending ? "descending" : "ascending";
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which the keyboard can do only with the focus.
    <div className="dbh-table" tabIndex={0}>
      <table>
        <thead>
          <tr>
            {table.columns.map((header, column) => (
              <th
                key={column}
                className={alignments[column]}
                title={describe(header)}
                aria-sort={order?.column === column ? direction : undefined}
              >
                {table.rows.length > 1 ? (
                  <button type="button" className="dbh-sort" onClick={() => onSort(nextOrder(order, column))}>
                    {header.name}
                  </button>
                ) : (
                  header.name
                )}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {table.rows.map((row, place) => (
            <tr key={place}>
              {row.map((cell, column) => (
                <td key={column} className={alignments[column]}>
                  <CellText text={cell} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
});

function describe({ type, origin }: Column): string {
  const path = [origin?.schema, origin?.table, origin?.column].filter(Boolean).join(".");
  return [type, path].filter(Boolean).join(" · ");
}

export function Notices({ notices = [] }: { notices?: Notice[] }) {
  return notices.map(({ text }, place) => <NoticeLine key={place} text={text} />);
}

export function NoticeLine({ text }: { text: Text }) {
  return (
    <small className="dbh-notice">
      <span className="dbh-tag">{pageWords("result.notice")}</span>
      <span>{say(text)}</span>
    </small>
  );
}

function CopyRows({ table }: { table: Table }) {
  const [exact, guarded] = useMemo(() => [toClipboardText(table), toClipboardText(table, table.formulas)], [table]);
  const formulas = table.formulas?.length ?? 0;
  return (
    <>
      {formulas > 0 && (
        <>
          <small>{pageWords("result.guarded", { count: formulas })}</small>
          <CopyButton text={exact} label={pageWords("result.copyExact")}>
            <small>{pageWords("result.copyExact")}</small>
          </CopyButton>
        </>
      )}
      <CopyButton text={guarded} label={pageWords("result.copyRows")}>
        {formulas > 0 && <small>{pageWords("result.copyRows")}</small>}
      </CopyButton>
    </>
  );
}
