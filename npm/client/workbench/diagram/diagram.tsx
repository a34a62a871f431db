// A table and its neighbours by foreign key, to click through.

import { useEffect, useState } from "react";
import { run } from "../../channel.ts";
import { Button } from "../../controls/buttons.tsx";
import { TextInput } from "../../controls/inputs.tsx";
import { Busy, FailureCard } from "../../controls/notices.tsx";
import type { TableName } from "../../open-workbench.tsx";
import { useLoaded } from "../../task.ts";
import { t as pageWords } from "../../words/translate.ts";
import tabStyles from "../tab.css";
import type { TabProps } from "../tabs.ts";
import styles from "./diagram.css";
import { Drawing } from "./drawing.tsx";
import { t } from "./words.ts";

const mostOffered = 60;

export function DiagramTab({ workspace, connection: { handle: source }, destination, isShown, go }: TabProps) {
  /** The tables that the user has come through. The last is the one that is shown. */
  const [trail, setTrail] = useState<TableName[]>(destination.table ? [destination.table] : []);
  const [search, setSearch] = useState("");
  useEffect(() => {
    if (destination.table) setTrail([destination.table]);
  }, [destination]);
  const [table, previous] = [trail.at(-1), trail.at(-2)];
  const isPicking = search !== "" || !table;

  const listed = useLoaded(
    async (signal) => isPicking && run("tables", { source }, { workspace, signal }),
    [isPicking],
  );
  const drawn = useLoaded(
    async (signal) => table && run("neighbours", { source, table }, { workspace, signal }),
    [table],
  );
  const tables = listed.value ? listed.value.tables : undefined;
  const matches = tables?.filter(({ sql }) => sql.toLowerCase().includes(search.trim().toLowerCase())) ?? [];
  function visit({ schema, name }: TableName): void {
    setTrail([...trail, { schema, name }]);
    setSearch("");
  }

  const { busy, failure, reload } = isPicking ? listed : drawn;
  return (
    <div className="dbh-tab">
      <style>{tabStyles + styles}</style>
      <div className="dbh-toolbar dbh-diagram-bar">
        <TextInput
          aria-label={t("find")}
          placeholder={t("find")}
          value={search}
          onChange={setSearch}
          onKeyDown={({ key }) => key === "Enter" && isPicking && matches[0] && visit(matches[0])}
        />
        {previous && !isPicking && (
          <Button onClick={() => setTrail(trail.slice(0, -1))}>
            <span className="dbh-cut">{t("back", { table: previous.name })}</span>
          </Button>
        )}
        {busy && <Busy />}
        {failure && <Button onClick={reload}>{pageWords("retry")}</Button>}
        <span className="dbh-grow" />
        {table && !isPicking && <Button onClick={() => go({ table })}>{t("showRows")}</Button>}
      </div>
      <FailureCard failure={failure} />
      {isPicking && tables && (
        <>
          <small>{t(matches.length > 0 ? "pick" : "noTables")}</small>
          <ul className="dbh-table-choices">
            {matches.slice(0, mostOffered).map((match) => (
              <li key={match.sql}>
                <button type="button" className="dbh-node dbh-cut" title={match.sql} onClick={() => visit(match)}>
                  {match.sql}
                </button>
              </li>
            ))}
          </ul>
          {matches.length > mostOffered && <small>{t("moreTables", { count: matches.length - mostOffered })}</small>}
        </>
      )}
      {!isPicking && !failure && drawn.value && (
        <Drawing key={JSON.stringify(drawn.value.table)} found={drawn.value} takesFocus={isShown} onVisit={visit} />
      )}
    </div>
  );
}
