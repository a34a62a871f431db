// The recorded writes of a connection, each with its rows and Undo.

import { useEffect, useRef, useState } from "react";
import type { Change } from "../../../host/binary-operations.ts";
import { run } from "../../channel.ts";
import { BeforeAfter } from "../../chat/before-after.tsx";
import { useChangesNoted } from "../../chat/known-changes.ts";
import { UndoButton } from "../../chat/undo.tsx";
import { Button, IconButton } from "../../controls/buttons.tsx";
import { Disclosure } from "../../controls/disclosure.tsx";
import { Switch } from "../../controls/inputs.tsx";
import { Busy, FailureCard, Notes } from "../../controls/notices.tsx";
import { useLoaded } from "../../task.ts";
import { moment, t as pageWords } from "../../words/translate.ts";
import tabStyles from "../tab.css";
import type { TabProps } from "../tabs.ts";
import styles from "./changes.css";
import { t } from "./words.ts";

export function ChangesTab({ workspace, connection: { handle: source }, destination, isShown, go }: TabProps) {
  const [pages, setPages] = useState(1);
  const mark = useChangesNoted();
  const list = useLoaded((signal) => run("changes", { source, pages }, { workspace, signal }), [pages, mark, isShown]);
  const { changes = [], hasMore } = list.value ?? {};
  const lacksWanted =
    destination.change && !list.busy && !list.failure && !changes.some(({ id }) => id === destination.change);
  useEffect(() => {
    if (lacksWanted && hasMore) setPages((earlier) => earlier + 1);
  }, [lacksWanted, hasMore]);

  return (
    <div className="dbh-tab">
      <style>{tabStyles + styles}</style>
      <div className="dbh-toolbar">
        <small className="dbh-grow">{t("hint")}</small>
        {list.busy && <Busy />}
        <IconButton icon="refresh" label={t("refresh")} onClick={list.reload} />
      </div>
      <FailureCard failure={list.failure} />
      {lacksWanted && hasMore === false && <p role="status">{t("missing", { id: destination.change ?? "" })}</p>}
      {list.value && changes.length === 0 && (
        <div className="dbh-empty">
          <strong>{t("none")}</strong>
          {t("none.hint")}
        </div>
      )}
      {changes.length > 0 && (
        <ul className="dbh-boxed">
          {changes.map((change) => (
            <ChangeEntry
              key={change.id}
              change={change}
              workspace={workspace}
              wanting={change.id === destination.change ? destination : undefined}
              onGo={(id) => go({ tab: "changes", change: id })}
            />
          ))}
        </ul>
      )}
      {hasMore && <Button onClick={() => setPages(pages + 1)}>{t("older")}</Button>}
    </div>
  );
}

interface EntryProps {
  change: Change;
  workspace: string;
  /** A new object each time that the user asks to see this change. */
  wanting?: object;
  onGo(id: string): void;
}

function ChangeEntry({ change, workspace, wanting, onGo }: EntryProps) {
  const { id, source, time, state, undoes, undoneBy, rows, tables, statement } = change;
  const element = useRef<HTMLLIElement>(null);
  useEffect(() => {
    const details = wanting && element.current?.querySelector("details");
    if (!details) return;
    details.open = true;
    details.querySelector("summary")?.focus();
  }, [wanting]);

  const summary = (
    <>
      <code className="dbh-grow dbh-cut">{undoes ? t("undoes", { id: undoes }) : statement}</code>
      {undoneBy && <span className="dbh-tag">{t("undone")}</span>}
      {state === "in doubt" && <span className="dbh-tag dbh-warning">{t("inDoubt")}</span>}
      <small className="dbh-cut">{[t("rows", { count: rows }), tables.join(", "), moment(time)].join(" · ")}</small>
    </>
  );
  const link = (other: string | undefined, key: "undoes" | "undoneBy") =>
    other && (
      <Button look="link" onClick={() => onGo(other)}>
        {t(key, { id: other })}
      </Button>
    );
  return (
    <li ref={element} className="dbh-change" aria-label={t("change", { id })} data-undone={Boolean(undoneBy)}>
      <Disclosure summary={summary}>
        <div className="dbh-change-body">
          <div className="dbh-toolbar">
            <small>{t("change", { id })}</small>
            {link(undoes, "undoes")}
            {link(undoneBy, "undoneBy")}
            <span className="dbh-grow" />
            <UndoButton source={source} place={{ workspace }} change={id} isUndone={Boolean(undoneBy)} />
          </div>
          <RowsOfChange {...change} workspace={workspace} />
        </div>
      </Disclosure>
    </li>
  );
}

function RowsOfChange({ source, id, workspace }: Change & { workspace: string }) {
  const [offset, setOffset] = useState(0);
  const [reveal, setReveal] = useState(false);
  const { value, busy, failure, reload } = useLoaded(
    async (signal) => ({
      ...(await run("changedRows", { source, id, offset, reveal }, { workspace, signal })),
      reveal,
    }),
    [offset, reveal],
  );
  // True values go at once, without waiting for the masked ones.
  const page = value?.reveal && !reveal ? undefined : value;
  const last = page && Math.min(page.offset + page.perPage, page.total);
  return (
    <>
      <FailureCard failure={failure} />
      {page?.tables.map((rows, place) => (
        <BeforeAfter key={`${page.offset} ${place}`} rows={rows} />
      ))}
      <Notes notes={page?.omitted ?? []} />
      <div className="dbh-toolbar">
        {page && (
          <small role="status">
            {page.total ? t("range", { first: page.offset + 1, last: last ?? 0, total: page.total }) : t("unchanged")}
          </small>
        )}
        {page && page.total > page.perPage && (
          <>
            <Button disabled={page.offset === 0} onClick={() => setOffset(page.offset - page.perPage)}>
              {t("previous")}
            </Button>
            <Button disabled={last === page.total} onClick={() => setOffset(page.offset + page.perPage)}>
              {t("next")}
            </Button>
          </>
        )}
        {busy && <Busy>{pageWords("loading")}</Busy>}
        {failure && <Button onClick={reload}>{pageWords("retry")}</Button>}
        <span className="dbh-grow" />
        {/* biome-ignore lint/a11y/noLabelWithoutControl: the switch is a button. */}
        <label>
          <small>{t("reveal")}</small>
          <Switch value={reveal} onChange={setReveal} />
        </label>
      </div>
    </>
  );
}
