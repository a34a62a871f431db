// A call of one of our tools in the conversation.

import { CopyButton } from "../controls/buttons.tsx";
import { Disclosure } from "../controls/disclosure.tsx";
import { Icon } from "../controls/icon.tsx";
import { Busy, FailureCard } from "../controls/notices.tsx";
import type { ToolCall } from "../dsh.tsx";
import { duration, say, t } from "../words/translate.ts";
import { NoticeLine, ResultView } from "./result-view.tsx";

export const tools = ["dbhub_execute_sql", "dbhub_search_objects", "dbhub_list_sources", "dbhub_configure"] as const;

export function CallView({ tool, args, ended }: ToolCall & { tool: (typeof tools)[number] }) {
  const title = t(`tool.${tool}`);
  const { source, sql, ...others } = readArguments(args);
  // What the other tools return is for the model, unless it is an error.
  const startsOpen = tool === "dbhub_execute_sql" || ended?.isError === true;

  const summary = (
    <>
      <Icon name="database" size={14} />
      <span>{title}</span>
      <small className="dbh-grow dbh-cut" title={ended?.view?.result?.source.label}>
        {source ?? others.env}
      </small>
      {!ended && <Busy>{t("result.running")}</Busy>}
      {ended?.milliseconds !== undefined && <small>{duration(ended.milliseconds)}</small>}
    </>
  );
  return (
    <section className="dbh dbh-result" aria-label={title}>
      <Disclosure key={String(startsOpen)} summary={summary} startsOpen={startsOpen}>
        <div className="dbh-result-body">
          {sql && (
            <div className="dbh-sql">
              <pre>{sql}</pre>
              <CopyButton text={sql} label={t("result.copySql")} />
            </div>
          )}
          {Object.keys(others).length > 0 && (
            <small>
              {Object.entries(others)
                .map((pair) => pair.join(": "))
                .join(" · ")}
            </small>
          )}
          {ended && <Ending {...ended} />}
        </div>
      </Disclosure>
    </section>
  );
}

function Ending({ text, isError, view }: NonNullable<ToolCall["ended"]>) {
  const { failure, result, listing, saved, notes = [] } = view ?? {};
  return (
    <>
      {!failure && !result && !listing && !saved && (
        <pre className="dbh-text" role={isError ? "alert" : undefined}>
          {text}
        </pre>
      )}
      <FailureCard failure={failure} />
      {failure && result?.sets && <small>{t("result.before")}</small>}
      {result && <ResultView result={result} />}
      {listing && (
        <>
          <small>{say(listing.heading)}</small>
          {listing.lines && <pre className="dbh-text">{listing.lines}</pre>}
          <small>{say(listing.count)}</small>
        </>
      )}
      {saved && <small>{t("result.saved", { ...saved, access: t(`access.${saved.access}`) })}</small>}
      {notes.map((note, place) => (
        <NoticeLine key={place} text={note} />
      ))}
    </>
  );
}

/** Each as text. The model wrote them, so they may be anything. */
function readArguments(json = "{}"): Record<string, string> {
  try {
    const entries = Object.entries(JSON.parse(json));
    return Object.fromEntries(
      entries.map(([name, value]) => [name, typeof value === "string" ? value : JSON.stringify(value)]),
    );
  } catch {
    return {};
  }
}
