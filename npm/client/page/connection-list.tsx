import { useState } from "react";
import type { Connection, Overview, Saved, Workspace } from "../../host/binary-operations.ts";
import { run } from "../channel.ts";
import { Button } from "../controls/buttons.tsx";
import { Disclosure } from "../controls/disclosure.tsx";
import { Icon } from "../controls/icon.tsx";
import { TextInput } from "../controls/inputs.tsx";
import { Notes } from "../controls/notices.tsx";
import { useStore } from "../store.ts";
import { t } from "../words/translate.ts";
import { ConnectionEditor } from "./connection-editor.tsx";
import { type Action, ConnectionRow } from "./connection-row.tsx";
import { type TestState, useConnectionTests } from "./connection-tests.ts";
import { currentFolder } from "./current-folder.ts";
import { DeleteDialog, DuplicateDialog } from "./small-dialogs.tsx";

/** A dialog, with its connection as it was last read: absent for a new one, and for one that has gone since. */
interface Opened {
  action: Action;
  workspace: string;
  connection?: Connection;
}

/** With more connections than this, only the first workspace starts open. */
const mostUnfolded = 30;

export function ConnectionList({ overview, onChanged }: { overview: Overview; onChanged(): void }) {
  const current = useStore(currentFolder);
  // The open conversation's workspace comes first, and so is the one that Add starts with.
  const workspaces = [...overview.workspaces].sort((a, b) => Number(b.path === current) - Number(a.path === current));
  const [search, setSearch] = useState("");
  const [opened, setOpened] = useState<Opened>();
  const [saved, setSaved] = useState<Saved>();
  const tests = useConnectionTests();

  const groups = matching(workspaces, search);
  const shown = groups.flatMap(({ path, connections }) =>
    connections.map((connection) => ({ workspace: path, connection })),
  );
  const results = shown.flatMap(({ connection }) => tests.stateOf(connection) ?? []);
  const failed = (state?: TestState) => typeof state === "object" && state.failure !== undefined;
  const passed = results.filter((state) => state !== "running" && !failed(state)).length;

  // Also after Cancel, which may have come too late for a save under way.
  function close(result?: Saved): void {
    // The editor has tests of its own, which are newer than the line's.
    if (opened?.action === "edit" && opened.connection) tests.forget(opened.connection);
    setOpened(undefined);
    setSaved(result);
    onChanged();
  }
  async function readAgain(): Promise<void> {
    if (!opened?.connection) return;
    const { handle, form } = opened.connection;
    onChanged();
    const { connections } = await run("connections", {}, { workspace: opened.workspace });
    const connection = connections.find((other) => other.handle === handle);
    if (connection?.form.revision === form.revision) return;
    setOpened((current) => (current === opened ? { ...opened, connection } : current));
  }
  const dialog = opened && { workspaces, ...opened, onCancel: () => close(), onDone: close, onStale: readAgain };
  const connection = dialog?.connection;

  return (
    <>
      <div className="dbh-bar">
        <TextInput
          type="search"
          aria-label={t("list.search")}
          placeholder={t("list.search")}
          value={search}
          onChange={setSearch}
        />
        <Button disabled={shown.length === 0} onClick={() => results.includes("running") || tests.test(shown)}>
          {t("list.testAll")}
        </Button>
        <Button
          look="primary"
          disabled={workspaces.length === 0}
          onClick={() => setOpened({ action: "edit", workspace: workspaces[0]?.path ?? "" })}
        >
          <Icon name="add" size={14} />
          {t("list.add")}
        </Button>
      </div>
      {results.length > 1 && <small role="status">{t("list.tested", { passed, count: results.length })}</small>}
      {shown.length === 0 && <Empty isSearching={search !== ""} hasWorkspace={workspaces.length > 0} />}
      {groups.map(({ path, title, connections, notes }, place) => {
        const startsOpen =
          place === 0 ||
          shown.length <= mostUnfolded ||
          connections.some((connection) => failed(tests.stateOf(connection)));
        const summary = (
          <>
            <strong>{title}</strong>
            <small className="dbh-grow dbh-cut">{path}</small>
            <small>{connections.length}</small>
          </>
        );
        return (
          <Disclosure key={`${path} ${startsOpen}`} className="dbh-group" summary={summary} startsOpen={startsOpen}>
            <ul className="dbh-connections">
              {connections.map((connection) => (
                <ConnectionRow
                  key={connection.handle}
                  workspace={path}
                  connection={connection}
                  test={tests.stateOf(connection)}
                  saved={saved?.handle === connection.handle ? saved : undefined}
                  onTest={() => tests.test([{ workspace: path, connection }])}
                  onOpen={(action) => setOpened({ action, workspace: path, connection })}
                  onChanged={() => {
                    setSaved(undefined);
                    onChanged();
                  }}
                />
              ))}
            </ul>
            <Notes notes={notes} />
          </Disclosure>
        );
      })}
      {dialog?.action === "edit" && <ConnectionEditor {...dialog} engines={overview.engines} />}
      {dialog?.action === "duplicate" && connection && <DuplicateDialog {...dialog} connection={connection} />}
      {dialog?.action === "delete" && connection && <DeleteDialog {...dialog} connection={connection} />}
    </>
  );
}

/** The workspaces that have something to show, with those of their connections that hold every word. */
function matching(workspaces: Workspace[], search: string): Workspace[] {
  const words = search.toLowerCase().split(/\s+/);
  return workspaces
    .map((workspace) => ({
      ...workspace,
      connections: workspace.connections.filter(({ env, label, handle, engine }) => {
        const text = `${workspace.title} ${env} ${label} ${handle} ${engine.title}`.toLowerCase();
        return words.every((word) => text.includes(word));
      }),
    }))
    .filter(({ connections, notes }) => connections.length > 0 || (notes.length > 0 && !search));
}

function Empty({ isSearching, hasWorkspace }: { isSearching: boolean; hasWorkspace: boolean }) {
  if (isSearching) return <p className="dbh-empty">{t("list.noMatch")}</p>;
  return (
    <div className="dbh-empty">
      <Icon name="database" size={28} />
      <strong>{t("list.empty")}</strong>
      <p>{t(hasWorkspace ? "list.emptyHint" : "list.noWorkspace")}</p>
    </div>
  );
}
