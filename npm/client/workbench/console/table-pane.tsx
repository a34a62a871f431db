// A table's rows, a page at a time. The binary writes the SQL.

import { useEffect, useRef, useState } from "react";
import type { Browse, TableOutline } from "../../../host/binary-operations.ts";
import { run } from "../../channel.ts";
import { nextOrder } from "../../chat/table.ts";
import { Button, IconButton } from "../../controls/buttons.tsx";
import { Busy, Loading } from "../../controls/notices.tsx";
import type { TableName } from "../../open-workbench.tsx";
import { useLoaded } from "../../task.ts";
import { say } from "../../words/translate.ts";
import { Grid } from "../grid/grid.tsx";
import type { TabProps } from "../tabs.ts";
import { Filters } from "./filters.tsx";
import { Remarks } from "./remarks.tsx";
import { RowLimit } from "./row-limit.tsx";
import { ExportDialog } from "./transfers.tsx";
import { t } from "./words.ts";
import { type Target, useWork } from "./work.tsx";

interface PaneProps extends Pick<TabProps, "go"> {
  target: Target;
  /** Grows whenever the rows or the columns may have changed. */
  version: number;
}

export function TablePane({ name, ...props }: PaneProps & { name: TableName }) {
  const { source, workspace } = props.target;
  const { value, failure, reload } = useLoaded(
    (signal) => run("describeTable", { source, schema: name.schema, name: name.name }, { workspace, signal }),
    [props.version],
  );
  if (value && !failure) return <Rows table={value} onRefresh={reload} {...props} />;
  return <Loading failure={failure} reload={reload} />;
}

type Choice = Omit<Browse, "table">;

function Rows({ table, target, go, onRefresh }: PaneProps & { table: TableOutline; onRefresh(): void }) {
  const { source, reveal } = target;
  const { schema, name } = table;
  const [choice, setChoice] = useState<Choice>({ filters: [], offset: 0 });
  const [maxRows, setMaxRows] = useState(100);
  const [isExporting, setExporting] = useState(false);
  const work = useWork(target);
  const browse = { table, ...choice };
  useEffect(
    () => work.start((options) => run("run", { source, browse, maxRows, reveal }, options)),
    [table, choice, maxRows, reveal],
  );
  // The rows on the screen are those of the last choice, until the next have come.
  const shown = useRef({ choice, ended: work.ended });
  if (shown.current.ended !== work.ended) shown.current = { choice, ended: work.ended };
  const { offset, sort } = shown.current.choice;

  const set = work.ended?.result?.sets?.[0];
  const count = set?.table?.rows.length ?? 0;
  const cutCells = set?.cuts?.find(({ code }) => code === "cells");
  const hasMore = count > 0 && set?.cuts?.some((cut) => cut !== cutCells);
  const turnTo = (first: number) => setChoice({ ...choice, offset: Math.max(first, 0) });
  const sortBy = (column: string) => setChoice({ ...choice, sort: nextOrder(choice.sort, column), offset: 0 });
  return (
    <>
      <div className="dbh-console-bar">
        <strong className="dbh-cut">{table.sql}</strong>
        {table.rows !== undefined && <small>{t("table.estimate", { count: table.rows.toLocaleString("en") })}</small>}
        {work.busy && <Busy />}
        <span className="dbh-grow" />
        {work.busy && <Button onClick={work.stop}>{t("stop")}</Button>}
        <IconButton icon="refresh" label={t("table.refresh")} onClick={onRefresh} />
        <Button onClick={() => go({ sql: `SELECT * FROM ${table.sql}` })}>{t("table.query")}</Button>
        <Button onClick={() => go({ tab: "diagram", table: { schema, name } })}>{t("table.diagram")}</Button>
        <Button onClick={() => setExporting(true)}>{t("export")}</Button>
      </div>
      <Filters
        columns={table.columns ?? []}
        filters={choice.filters}
        onChange={(filters) => setChoice({ ...choice, filters, offset: 0 })}
      />
      <section className="dbh-console-results" aria-label={t("rows")} aria-busy={work.busy}>
        <Remarks ended={work.ended} sets={set && [set]} />
        {work.ended?.failure && (choice.sort || choice.offset > 0) && (
          <div className="dbh-console-bar">
            <Button onClick={() => setChoice({ filters: choice.filters, offset: 0 })}>{t("table.unsort")}</Button>
          </div>
        )}
        {set?.table && (
          <Grid table={set.table} offset={offset} sort={sort} onSort={sortBy}>
            <span className="dbh-pager">
              <IconButton
                icon="chevron"
                label={t("table.previous")}
                aria-disabled={offset === 0}
                onClick={() => offset > 0 && turnTo(offset - maxRows)}
              />
              <small role="status">
                {count > 0 ? t("table.range", { first: offset + 1, last: offset + count }) : t("table.noRows")}
              </small>
              <IconButton
                icon="chevron"
                label={t("table.next")}
                aria-disabled={!hasMore}
                onClick={() => hasMore && turnTo(offset + count)}
              />
            </span>
            <RowLimit value={maxRows} onChange={setMaxRows} />
            {cutCells && <small className="dbh-warning">{say(cutCells.text)}</small>}
            {!table.key && (hasMore || offset > 0) && <small>{t("table.noKey")}</small>}
          </Grid>
        )}
      </section>
      {work.review}
      {isExporting && <ExportDialog target={target} work={{ browse }} onClose={() => setExporting(false)} />}
    </>
  );
}
