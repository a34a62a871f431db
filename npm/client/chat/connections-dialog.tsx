// What /db shows: the workspace's connections, each tested.

import { run } from "../channel.ts";
import { Button } from "../controls/buttons.tsx";
import { Dialog } from "../controls/dialog.tsx";
import { Busy, FailureCard, Notes } from "../controls/notices.tsx";
import { ConnectionLine } from "../page/connection-line.tsx";
import { useConnectionTests } from "../page/connection-tests.ts";
import { Store, useStore } from "../store.ts";
import { useLoaded } from "../task.ts";
import { t } from "../words/translate.ts";

/** The session for which the dialog is open. */
export const listedSession = new Store<string | undefined>(undefined);

export function ConnectionsDialog() {
  const sessionId = useStore(listedSession);
  return sessionId && <TestedConnections sessionId={sessionId} />;
}

function TestedConnections({ sessionId }: { sessionId: string }) {
  const tests = useConnectionTests();
  const {
    value: workspace,
    failure,
    reload,
  } = useLoaded(
    async (signal) => {
      const found = await run("connections", {}, { sessionId, signal });
      tests.test(found.connections.map((connection) => ({ workspace: found.path, connection })));
      return found;
    },
    [sessionId],
  );
  const close = () => listedSession.set(undefined);

  const footer = (
    <div className="dbh-buttons">
      <Button onClick={reload}>{t("list.testAll")}</Button>
      <Button look="primary" data-autofocus onClick={close}>
        {t("close")}
      </Button>
    </div>
  );
  return (
    <Dialog wide title={[t("title"), workspace?.title].filter(Boolean).join(" · ")} onCancel={close} footer={footer}>
      <FailureCard failure={failure} />
      {!workspace && !failure && <Busy>{t("loading")}</Busy>}
      {workspace?.connections.length === 0 && <p className="dbh-empty">{t("list.empty")}</p>}
      <ul className="dbh-connections">
        {workspace?.connections.map((connection) => (
          <ConnectionLine
            key={connection.handle}
            connection={connection}
            test={tests.stateOf(connection)}
            access={<small>{t(`access.${connection.access}`)}</small>}
          />
        ))}
      </ul>
      <Notes notes={workspace?.notes ?? []} />
    </Dialog>
  );
}
