// The console: a connection's tables beside an editor, or beside one table's rows.

import { useId, useState } from "react";
import type { Outline } from "../../../host/binary-operations.ts";
import { run } from "../../channel.ts";
import { useChangesNoted } from "../../chat/known-changes.ts";
import { Button } from "../../controls/buttons.tsx";
import { Choices, type Options, Switch } from "../../controls/inputs.tsx";
import { Busy, FailureCard } from "../../controls/notices.tsx";
import type { TableName } from "../../open-workbench.tsx";
import { useLoaded } from "../../task.ts";
import { t as pageWords } from "../../words/translate.ts";
import type { TabProps } from "../tabs.ts";
import styles from "./console.css";
import { SqlPane } from "./sql-pane.tsx";
import { TablePane } from "./table-pane.tsx";
import { ImportDialog } from "./transfers.tsx";
import { Tree } from "./tree.tsx";
import { t } from "./words.ts";

export function Console({ workspace, connection, destination, go }: TabProps) {
  const source = connection.handle;
  const [reveal, setReveal] = useState(false);
  const target = { workspace, source, reveal };
  const revealId = useId();

  const [outline, setOutline] = useState<Outline>();
  const listing = useLoaded(async (signal) => {
    // The names come at once, and the columns may take seconds.
    if (!outline) setOutline(await run("tables", { source }, { workspace, signal }));
    setOutline(await run("tables", { source, withColumns: true }, { workspace, signal }));
  }, []);

  const [pane, setPane] = useState<"sql" | "table">("sql");
  const [table, setTable] = useState<TableName>();
  /** Where there is room for only one, the tree takes the place of the panes. */
  const [isTreeOpen, setTreeOpen] = useState(false);
  function show(chosen: typeof pane): void {
    setPane(chosen);
    setTreeOpen(false);
  }
  const [followed, setFollowed] = useState<object>();
  if (followed !== destination) {
    setFollowed(destination);
    setTable(destination.table ?? table);
    show(destination.table && destination.sql === undefined ? "table" : "sql");
  }
  const [isImporting, setImporting] = useState(false);
  const changes = useChangesNoted();

  const panes: Options<typeof pane> = [["sql", "SQL"] as const, ...(table ? [["table", table.name] as const] : [])];
  const opened = outline?.tables.find(({ schema, name }) => schema === table?.schema && name === table.name);
  return (
    <div className="dbh-console" data-tree={isTreeOpen}>
      <style>{styles}</style>
      <div className="dbh-console-bar dbh-console-top">
        <span className="dbh-console-tables">
          <Button aria-expanded={isTreeOpen} onClick={() => setTreeOpen(!isTreeOpen)}>
            {t("tree")}
          </Button>
        </span>
        <Choices look="segments" label={t("pane")} options={panes} value={pane} onChange={show} />
        <span className="dbh-grow" />
        <label htmlFor={revealId} className={reveal ? "dbh-warning" : undefined} title={t("reveal.hint")}>
          {t("reveal")}
        </label>
        <Switch id={revealId} value={reveal} onChange={setReveal} />
        <Button disabled={connection.access === "read-only"} onClick={() => setImporting(true)}>
          {t("import")}
        </Button>
      </div>
      <nav aria-label={t("tree")}>
        <Tree tables={outline?.tables} opened={table} onOpen={(table) => go({ table })} onRefresh={listing.reload} />
        <FailureCard failure={listing.failure} />
        <div className="dbh-console-foot">
          {outline && <small>{t(outline.isCut ? "tree.cut" : "tree.count", { count: outline.tables.length })}</small>}
          {listing.busy && <Busy>{!outline && pageWords("loading")}</Busy>}
        </div>
      </nav>
      <div className="dbh-console-pane" hidden={pane !== "sql"}>
        <SqlPane {...{ target, outline, destination, go }} onTablesChanged={listing.reload} />
      </div>
      {table && (
        <div className="dbh-console-pane" hidden={pane !== "table"}>
          <TablePane key={`${table.schema}\0${table.name}`} name={table} target={target} version={changes} go={go} />
        </div>
      )}
      {isImporting && (
        <ImportDialog
          target={target}
          tables={outline?.tables ?? []}
          into={pane === "table" ? opened?.sql : undefined}
          onClose={() => setImporting(false)}
        />
      )}
    </div>
  );
}
