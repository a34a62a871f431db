import { useEffect, useState } from "react";
import { run } from "../channel.ts";
import { Button } from "../controls/buttons.tsx";
import { Choices } from "../controls/inputs.tsx";
import { Busy, FailureCard } from "../controls/notices.tsx";
import { updateSidebar } from "../sidebar.ts";
import { useLoaded } from "../task.ts";
import { t } from "../words/translate.ts";
import { Activity } from "./activity.tsx";
import { ConnectionList } from "./connection-list.tsx";
import { Header } from "./header.tsx";
import { useRefreshing } from "./refreshing.ts";
import { SettingsForm } from "./settings-form.tsx";
import { Status } from "./status.tsx";

const tabs = ["connections", "activity", "settings"] as const;

export function Page() {
  const [tab, setTab] = useState<(typeof tabs)[number]>("connections");
  const { value: overview, failure, reload } = useLoaded((signal) => run("overview", {}, { signal }), []);
  // The page comes back by itself once DSH does.
  useRefreshing(reload, failure?.code === "HOST_UNREACHABLE");
  useEffect(() => overview && updateSidebar(overview.settings), [overview]);
  // Another tab or a terminal may have changed something in the meantime.
  useEffect(() => {
    window.addEventListener("focus", reload);
    return () => window.removeEventListener("focus", reload);
  });

  return (
    <section className="dbh dbh-page" aria-label={t("title")}>
      <Header version={overview?.version} />
      {failure && (
        <div className="dbh-stack">
          <FailureCard failure={failure} />
          <div>
            <Button onClick={reload}>{t("retry")}</Button>
          </div>
        </div>
      )}
      {!overview && !failure && <Busy>{t("loading")}</Busy>}
      {overview && (
        <>
          <Status overview={overview} />
          <Choices
            look="tabs"
            label={t("title")}
            options={tabs.map((name) => [name, t(`tab.${name}`)] as const)}
            value={tab}
            onChange={(chosen) => setTab(chosen)}
          />
          {tab === "connections" && <ConnectionList overview={overview} onChanged={reload} />}
          {tab === "activity" && <Activity workspaces={overview.workspaces} />}
          {tab === "settings" && <SettingsForm overview={overview} onChanged={reload} />}
        </>
      )}
    </section>
  );
}
