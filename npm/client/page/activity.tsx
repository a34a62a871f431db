import { useState } from "react";
import type { LoggedCall, Workspace } from "../../host/binary-operations.ts";
import { run } from "../channel.ts";
import { IconButton } from "../controls/buttons.tsx";
import { Select } from "../controls/inputs.tsx";
import { FailureCard } from "../controls/notices.tsx";
import { useLoaded } from "../task.ts";
import { duration, moment, t, translated } from "../words/translate.ts";
import { useRefreshing } from "./refreshing.ts";

const outcomes = ["ok", "error", "READONLY_VIOLATION", "APPROVAL_DENIED", "EXECUTION_ERROR", "TIMEOUT", "LOCK_TIMEOUT"];

function outcomeName(outcome: string): string {
  return translated(`activity.${outcome}`) ?? translated(`error.${outcome}`) ?? outcome;
}

export function Activity({ workspaces }: { workspaces: Workspace[] }) {
  const [source, setSource] = useState("");
  const [outcome, setOutcome] = useState("");
  const { value, busy, failure, reload } = useLoaded(
    (signal) => run("activity", { source, outcome }, { signal }),
    [source, outcome],
  );
  useRefreshing(reload, !busy);

  return (
    <>
      <div className="dbh-bar">
        <Select
          aria-label={t("activity.source")}
          options={[["", t("activity.anySource")], ...namesByHandle(workspaces)]}
          value={source}
          onChange={setSource}
        />
        <Select
          aria-label={t("activity.outcome")}
          options={[["", t("activity.anyOutcome")], ...outcomes.map((name) => [name, outcomeName(name)] as const)]}
          value={outcome}
          onChange={setOutcome}
        />
        <IconButton icon="refresh" label={t("activity.refresh")} onClick={reload} />
      </div>
      <FailureCard failure={failure} />
      {value?.entries.length === 0 && <p className="dbh-empty">{t("activity.empty")}</p>}
      {value && <Entries entries={value.entries} workspaces={workspaces} />}
      {value?.truncated && <small>{t("activity.truncated", { count: value.entries.length })}</small>}
    </>
  );
}

function namesByHandle(workspaces: Workspace[]): Map<string, string> {
  return new Map(
    workspaces.flatMap(({ title, connections }) => connections.map(({ handle, env }) => [handle, `${title} / ${env}`])),
  );
}

export function Entries({ entries, workspaces }: { entries: LoggedCall[]; workspaces: Workspace[] }) {
  const names = namesByHandle(workspaces);
  return (
    <ol className="dbh-entries">
      {entries.map((entry, place) => (
        <li key={place}>
          <code>{entry.statement}</code>
          <span className={entry.outcome === "ok" ? "dbh-muted" : "dbh-warning"}>{outcomeName(entry.outcome)}</span>
          <small title={entry.source}>{particulars(entry, names.get(entry.handle) ?? entry.source)}</small>
        </li>
      ))}
    </ol>
  );
}

function particulars({ time, origin, kind, decision, rows, durationMs }: LoggedCall, name: string): string {
  const rowCount = rows > 0 && t("result.rows", { count: rows });
  return [
    moment(time),
    name,
    translated(`origin.${origin}`) ?? origin,
    translated(`kind.${kind}`),
    translated(`decision.${decision}`),
    rowCount,
    duration(durationMs),
  ]
    .filter(Boolean)
    .join(" · ");
}
