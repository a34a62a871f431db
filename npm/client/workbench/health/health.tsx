// What is wrong with a database, and who blocks whom there. A fix is only offered: the user runs it in the console.

import { useState } from "react";
import type { BlockingSession, Problem } from "../../../host/binary-operations.ts";
import { run } from "../../channel.ts";
import { Button, CopyButton, IconButton } from "../../controls/buttons.tsx";
import { Busy, FailureCard } from "../../controls/notices.tsx";
import { useLoaded } from "../../task.ts";
import { moment, say } from "../../words/translate.ts";
import tabStyles from "../tab.css";
import type { TabProps } from "../tabs.ts";
import styles from "./health.css";
import { t } from "./words.ts";

type Go = Pick<TabProps, "go">;

export function HealthTab({ workspace, connection: { handle: source }, go }: TabProps) {
  const { value, busy, failure, reload } = useLoaded(
    async (signal) => ({ ...(await run("health", { source }, { workspace, signal })), time: new Date().toISOString() }),
    [],
  );
  return (
    <div className="dbh-tab dbh-health">
      <style>{tabStyles + styles}</style>
      <div className="dbh-toolbar">
        <small className="dbh-grow">{value && t("checkedAt", { time: moment(value.time) })}</small>
        {busy && <Busy>{t("checking")}</Busy>}
        <IconButton icon="refresh" label={t("again")} onClick={reload} />
      </div>
      <FailureCard failure={failure} />
      {value && (
        <>
          <section aria-label={t("blocking")}>
            <h3>{t("blocking")}</h3>
            {value.blocking.length === 0 && <p className="dbh-muted">{t("noBlocking")}</p>}
            <Queue sessions={value.blocking} depth={0} go={go} />
          </section>
          <section aria-label={t("findings")}>
            <h3>{t("findings")}</h3>
            {value.problems.length === 0 ? (
              <p className="dbh-muted">{t("noFindings")}</p>
            ) : (
              <ul className="dbh-boxed">
                {[...alike(value.problems)].map(([key, problems]) => (
                  <Findings key={key} problems={problems} go={go} />
                ))}
              </ul>
            )}
            {value.moreProblems > 0 && <small>{t("moreFindings", { count: value.moreProblems })}</small>}
          </section>
          {value.notSeen && <small className="dbh-sentence">{say(value.notSeen)}</small>}
        </>
      )}
    </div>
  );
}

/** Like findings come one after another, so their groups keep the order. */
function alike(problems: Problem[]): Map<string, Problem[]> {
  return Map.groupBy(problems, ({ severity, kind }) => `${severity} ${kind}`);
}

const firstAlike = 3;

/** Many of one kind must not push the other kinds out of sight. */
function Findings({ problems, go }: { problems: Problem[] } & Go) {
  const [showsAll, setShowsAll] = useState(false);
  const shown = showsAll || problems.length === firstAlike + 1 ? problems : problems.slice(0, firstAlike);
  return (
    <>
      {shown.map((problem, place) => (
        <Finding key={place} {...problem} go={go} />
      ))}
      {shown.length < problems.length && (
        <li className="dbh-finding">
          <Button look="link" onClick={() => setShowsAll(true)}>
            {t("moreAlike", { count: problems.length - shown.length })}
          </Button>
        </li>
      )}
    </>
  );
}

function Finding({ severity, evidence, sql, advice, go }: Problem & Go) {
  return (
    <li className="dbh-finding">
      <span className="dbh-tag" data-severity={severity}>
        {t(severity as "critical" | "high" | "medium" | "low")}
      </span>
      <p>{say(evidence)}</p>
      {sql && <Fix sql={sql} go={go} />}
      {advice && <small>{sql ? say(advice) : t("fix", { advice: say(advice) })}</small>}
    </li>
  );
}

function Fix({ sql, go }: { sql: string } & Go) {
  return (
    <div className="dbh-sql">
      <pre>{sql}</pre>
      <IconButton icon="console" label={t("open")} onClick={() => go({ sql })} />
      <CopyButton text={sql} label={t("copy")} />
    </div>
  );
}

/** Each of the sessions at this depth is followed by those behind it. */
function Queue({ sessions, depth, go }: { sessions: BlockingSession[]; depth: number } & Go) {
  const heads = sessions.flatMap((session, place) => (session.depth === depth ? [{ session, place }] : []));
  if (heads.length === 0) return null;
  return (
    <ul className={depth === 0 ? "dbh-boxed dbh-queue" : "dbh-queue"}>
      {heads.map(({ session, place }, index) => (
        <li key={session.id} aria-label={t("session", { id: session.id })}>
          <SessionLine {...session} go={go} />
          <Queue sessions={sessions.slice(place + 1, heads[index + 1]?.place)} depth={depth + 1} go={go} />
        </li>
      ))}
    </ul>
  );
}

function SessionLine({ id, isWaiting, blockedBy, isGuess, summary, statement, ending, go }: BlockingSession & Go) {
  const wait =
    blockedBy.length === 0 ? t("waits") : t(isGuess ? "mayWaitFor" : "waitsFor", { ids: blockedBy.join(", ") });
  return (
    <div className="dbh-session">
      <div className="dbh-toolbar">
        <strong>{t("session", { id })}</strong>
        <span className="dbh-tag" data-severity={isWaiting ? undefined : "critical"}>
          {isWaiting ? wait : t("blocks")}
        </span>
        {summary && <small>{say(summary)}</small>}
      </div>
      {statement && <pre>{statement}</pre>}
      {!isWaiting && ending && (
        <>
          <small>{t("ending")}</small>
          <Fix sql={ending} go={go} />
        </>
      )}
    </div>
  );
}
