// A call of one of our tools in the conversation.

import { useEffect, useRef } from "react";
import type { Place } from "../../host/page-protocol.ts";
import { CopyButton, IconButton } from "../controls/buttons.tsx";
import { Disclosure } from "../controls/disclosure.tsx";
import { Icon } from "../controls/icon.tsx";
import { Busy, FailureCard } from "../controls/notices.tsx";
import type { ToolCall } from "../dsh.tsx";
import { openWorkbench } from "../open-workbench.tsx";
import { useStore } from "../store.ts";
import { duration, t as pageWords, say } from "../words/translate.ts";
import { Sentences } from "./before-after.tsx";
import { noteChange } from "./known-changes.ts";
import { useConnection } from "./known-connections.ts";
import { awaitedApprovals, pendingQuestions } from "./pending-questions.ts";
import { ResultView } from "./result-view.tsx";
import { NoticeLine } from "./rowset-view.tsx";
import { t } from "./words.ts";

export const tools = ["dbhub_execute_sql", "dbhub_search_objects", "dbhub_list_sources", "dbhub_configure"] as const;

export function CallView({ tool, callId, workspace, args, ended }: ToolCall & { tool: (typeof tools)[number] }) {
  const { source, sql, undo, into, file, from, ...others } = readArguments(args);
  const title = undo ? t("title.undo") : into ? t("title.load") : pageWords(`tool.${tool}`);
  // What the other tools return is for the model, unless it is an error.
  const startsOpen = tool === "dbhub_execute_sql" || ended?.isError === true;

  const place = { workspace };
  const stored = ended?.view?.result?.source;
  const current = useConnection(stored?.name ? undefined : source, place);
  const origin = useConnection(from, place);
  const [handle, label] = [stored?.handle ?? current?.handle, stored?.label ?? current?.label];
  const runsOn = from ? origin?.handle : handle;
  useWhenEnded(ended !== undefined, () => undo && noteChange());

  const summary = (
    <>
      <Icon name="database" size={14} />
      <span>{title}</span>
      <small className="dbh-grow dbh-cut" title={[handle, label].filter(Boolean).join(" · ")}>
        {stored?.name ?? current?.env ?? source ?? others.env}
      </small>
      {!ended && <Progress callId={callId} />}
      {ended?.milliseconds !== undefined && <small>{duration(ended.milliseconds)}</small>}
    </>
  );
  const details = [
    undo && t("undoes", { id: undo }),
    into && file && t("loadsFile", { file, into }),
    into && from && t("loadsQuery", { from: origin?.env ?? from, into }),
    ...Object.entries(others).map((pair) => pair.join(": ")),
  ].filter(Boolean);
  return (
    <section className="dbh dbh-result" aria-label={title}>
      <Disclosure key={String(startsOpen)} summary={summary} startsOpen={startsOpen}>
        <div className="dbh-result-body">
          {sql && (
            <div className="dbh-sql">
              <pre>{sql}</pre>
              {runsOn && (
                <IconButton
                  icon="console"
                  label={t("openInConsole")}
                  onClick={() => openWorkbench({ source: runsOn, workspace, sql: withParams(sql, others.params) })}
                />
              )}
              <CopyButton text={sql} label={pageWords("result.copySql")} />
            </div>
          )}
          {details.length > 0 && <small>{details.join(" · ")}</small>}
          {ended && <Ending {...ended} place={place} />}
        </div>
      </Disclosure>
    </section>
  );
}

/** The console binds the parameters that are in such a first line. */
function withParams(sql: string, params?: string): string {
  return params ? `-- params: ${params.replace(/[\r\n]/g, " ")}\n${sql}` : sql;
}

/** Does nothing for a call that had ended before it was first drawn. */
function useWhenEnded(hasEnded: boolean, act: () => void): void {
  const hadEnded = useRef(hasEnded);
  useEffect(() => {
    if (hasEnded && !hadEnded.current) act();
    hadEnded.current = hasEnded;
  });
}

function Progress({ callId }: { callId?: string }) {
  const isOurs = (waiting: { callId: string }) => waiting.callId === callId;
  const awaitsApproval = useStore(awaitedApprovals).some(isOurs);
  const awaitsAnswer = useStore(pendingQuestions).some(isOurs);
  if (!awaitsApproval && !awaitsAnswer) return <Busy>{pageWords("result.running")}</Busy>;
  return (
    <span className="dbh-tag dbh-warning" role="status">
      {t(awaitsApproval ? "awaitsApproval" : "awaitsAnswer")}
    </span>
  );
}

function Ending({ text, isError, view, place }: NonNullable<ToolCall["ended"]> & { place: Place }) {
  const { failure, result, listing, saved, notes = [] } = view ?? {};
  return (
    <>
      {!failure && !result && !listing && !saved && (
        <pre className="dbh-text" role={isError ? "alert" : undefined}>
          {text}
        </pre>
      )}
      <FailureCard failure={failure} />
      {failure && result?.sets && <small>{pageWords("result.before")}</small>}
      {result && <ResultView result={result} place={place} />}
      {listing && (
        <>
          <small>{say(listing.heading)}</small>
          {listing.lines && <pre className="dbh-text">{listing.lines}</pre>}
          {listing.sentences && <Sentences lines={listing.sentences} />}
          <small>{say(listing.count)}</small>
        </>
      )}
      {saved && (
        <small>
          {pageWords("result.saved", {
            handle: saved.name ? `${saved.name} (${saved.handle})` : saved.handle,
            label: saved.label,
            access: pageWords(`access.${saved.access}`),
          })}
        </small>
      )}
      {notes.map((note, place) => (
        <NoticeLine key={place} text={note} />
      ))}
    </>
  );
}

/** Each as text. The model wrote them, so they may be anything. */
function readArguments(json = "{}"): Record<string, string> {
  try {
    const entries = Object.entries(JSON.parse(json)).filter(([, value]) => value !== null);
    return Object.fromEntries(
      entries.map(([name, value]) => [name, typeof value === "string" ? value : JSON.stringify(value)]),
    );
  } catch {
    return {};
  }
}
