import { useEffect, useState } from "react";
import { run } from "../channel.ts";
import { Choices } from "../controls/inputs.tsx";
import { Loading } from "../controls/notices.tsx";
import { updateSidebar } from "../sidebar.ts";
import { useLoaded, useReloadOnReturn } from "../task.ts";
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
  useReloadOnReturn(reload);

  return (
    <section className="dbh dbh-page" aria-label={t("title")}>
      <Header version={overview?.version} />
      {(failure || !overview) && <Loading failure={failure} reload={reload} />}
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
