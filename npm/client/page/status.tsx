import type { Overview, Text } from "../../host/binary-operations.ts";
import { run } from "../channel.ts";
import { Button } from "../controls/buttons.tsx";
import { Disclosure } from "../controls/disclosure.tsx";
import { FailureCard, Notes } from "../controls/notices.tsx";
import { useLoaded, useTask } from "../task.ts";
import { say, t } from "../words/translate.ts";
import { Entries } from "./activity.tsx";
import { useRefreshing } from "./refreshing.ts";

export function Status({ overview }: { overview: Overview }) {
  const { value: diagnosis, failure, reload } = useLoaded((signal) => run("diagnose", {}, { signal }), [overview]);
  const { enabled } = overview.settings;
  const count = overview.workspaces.flatMap(({ connections }) => connections).length;
  const { findings = [], cleanUpOffer } = diagnosis ?? {};
  const problems = findings.filter(({ ok }) => !ok).map(({ text }) => say(text));

  const summary = (
    <>
      <span className="dbh-dot" data-on={enabled} />
      <span className="dbh-grow">
        {t(enabled ? "status.on" : "status.off")} · {t("status.connections", { count })}
        {enabled && problems.length > 0 && ` · ${t("status.problems", { count: problems.length })}`}
      </span>
      <small>{t("status.details")}</small>
    </>
  );
  return (
    <>
      <Disclosure className="dbh-status" summary={summary}>
        <div className="dbh-card">
          <FailureCard failure={failure} />
          {problems.length > 0 && <p className="dbh-lines dbh-warning">{problems.join("\n")}</p>}
          <Notes notes={findings.filter(({ ok }) => ok).map(({ text }) => text)} />
          <RecentErrors overview={overview} />
        </div>
      </Disclosure>
      {cleanUpOffer && <CleanUpOffer offer={cleanUpOffer} onAnswered={reload} />}
    </>
  );
}

function RecentErrors({ overview }: { overview: Overview }) {
  const { value, busy, failure, reload } = useLoaded(
    (signal) => run("activity", { outcome: "error", recent: true }, { signal }),
    [overview],
  );
  useRefreshing(reload, !busy);
  return (
    <>
      <h3>{t("status.recentErrors")}</h3>
      <FailureCard failure={failure} />
      {value?.entries.length === 0 && <small>{t("status.noErrors")}</small>}
      {value && <Entries entries={value.entries} workspaces={overview.workspaces} />}
    </>
  );
}

function CleanUpOffer({ offer, onAnswered }: { offer: Text; onAnswered(): void }) {
  const task = useTask();
  const answer = (remove: boolean) => task.start(() => run("cleanUp", { remove }).then(onAnswered));
  return (
    <div className="dbh-card">
      <h3>{t("cleanUp.title")}</h3>
      <p className="dbh-lines">{say(offer)}</p>
      <FailureCard failure={task.failure} />
      <div className="dbh-bar">
        <Button look="primary" onClick={() => answer(true)}>
          {t("cleanUp.remove")}
        </Button>
        <Button onClick={() => answer(false)}>{t("cleanUp.keep")}</Button>
      </div>
    </div>
  );
}
