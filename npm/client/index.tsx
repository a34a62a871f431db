// The browser half of the plugin. It decides nothing: it shows what the binary says, and passes on what the user does.

import { run } from "./channel.ts";
import { CallView, tools } from "./chat/call-view.tsx";
import { ConnectionsDialog, listedSession } from "./chat/connections-dialog.tsx";
import { offerConnections } from "./chat/mentions.ts";
import { watchQuestions } from "./chat/pending-questions.ts";
import { QuestionDialog } from "./chat/question-dialog.tsx";
import { sessionTitles } from "./chat/question-subject.tsx";
import { Icon } from "./controls/icon.tsx";
import * as dsh from "./dsh.tsx";
import type { Context } from "./dsh-types.ts";
import { OpenedWorkbench } from "./open-workbench.tsx";
import { currentFolder } from "./page/current-folder.ts";
import { Page } from "./page/page.tsx";
import { isInSidebar, updateSidebar } from "./sidebar.ts";
import { addStyles } from "./styles/add.ts";
import { t } from "./words/translate.ts";

// A service listed here that the host lacks would keep the plugin waiting for ever.
export const inject = ["slots"];

export function apply(ctx: Context): void {
  dsh.followLanguage(ctx);
  dsh.followSessionTitles(ctx, sessionTitles);
  dsh.followCurrentFolder(ctx, currentFolder);
  dsh.whileLoaded(ctx, addStyles);
  dsh.whileLoaded(ctx, watchQuestions);

  const label = () => t("title");
  dsh.addSettingsSection(ctx, label, () => <Page />);
  dsh.addConfigureControl(
    ctx,
    () => t("summary"),
    () => <Page />,
  );
  dsh.addSidebarPanel(ctx, {
    label,
    Icon: ({ size }) => <Icon name="database" size={size} />,
    Page: () => (
      <div className="dbh-panel">
        <Page />
      </div>
    ),
    isListed: isInSidebar,
  });
  run("settings", {}).then(updateSidebar, () => updateSidebar());

  dsh.addOverlay(ctx, () => (
    <>
      <ConnectionsDialog />
      <OpenedWorkbench />
      <QuestionDialog />
    </>
  ));
  for (const tool of tools) dsh.addToolView(ctx, tool, (call) => <CallView tool={tool} {...call} />);
  dsh.addMentions(ctx, offerConnections);
  dsh.addCommand(ctx, {
    name: "db",
    describe: () => ({ section: t("title"), description: t("command.description") }),
    run: (sessionId) => listedSession.set(sessionId),
  });
}
