import { useState } from "react";
import type { Connection, Workspace } from "../../host/binary-operations.ts";
import { run } from "../channel.ts";
import { Button, IconButton } from "../controls/buttons.tsx";
import { Disclosure } from "../controls/disclosure.tsx";
import { Icon } from "../controls/icon.tsx";
import { TextInput } from "../controls/inputs.tsx";
import { Notes } from "../controls/notices.tsx";
import { engineNames } from "../words/engines.ts";
import { t } from "../words/translate.ts";
import { type Access, AccessSelect } from "./access-select.tsx";
import { ConnectionEditor } from "./connection-editor.tsx";
import { ConnectionLine } from "./connection-line.tsx";
import { type TestState, useConnectionTests } from "./connection-tests.ts";
import { DeleteDialog, DuplicateDialog } from "./small-dialogs.tsx";

const dialogs = { edit: ConnectionEditor, duplicate: DuplicateDialog, delete: DeleteDialog };

type Action = keyof typeof dialogs;

/** With more connections than this, only the first workspace starts open. */
const mostUnfolded = 30;

export function ConnectionList({ workspaces, onChanged }: { workspaces: Workspace[]; onChanged(): void }) {
  const [search, setSearch] = useState("");
  const [opened, setOpened] = useState<"add" | { action: Action; workspace: string; connection: Connection }>();
  const tests = useConnectionTests();

  const groups = matching(workspaces, search);
  const shown = groups.flatMap(({ path, connections }) =>
    connections.map(({ handle }) => ({ workspace: path, handle })),
  );
  const results = shown.flatMap(({ handle }) => tests.states.get(handle) ?? []);
  const failed = (state?: TestState) => typeof state === "object" && state.error !== undefined;
  const passed = results.filter((state) => state !== "running" && !failed(state)).length;

  const ending = {
    workspaces,
    onCancel: () => setOpened(undefined),
    onDone() {
      setOpened(undefined);
      tests.forget();
      onChanged();
    },
  };
  const RowDialog = typeof opened === "object" && dialogs[opened.action];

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
        <Button look="primary" disabled={workspaces.length === 0} onClick={() => setOpened("add")}>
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
          connections.some(({ handle }) => failed(tests.states.get(handle)));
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
                <Row
                  key={connection.handle}
                  workspace={path}
                  connection={connection}
                  test={tests.states.get(connection.handle)}
                  onTest={() => tests.test([{ workspace: path, handle: connection.handle }])}
                  onOpen={(action) => setOpened({ action, workspace: path, connection })}
                  onChanged={onChanged}
                />
              ))}
            </ul>
            <Notes notes={notes} />
          </Disclosure>
        );
      })}
      {opened === "add" && <ConnectionEditor {...ending} workspace={workspaces[0]?.path ?? ""} />}
      {RowDialog && <RowDialog {...ending} workspace={opened.workspace} connection={opened.connection} />}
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
        const text = `${workspace.title} ${env} ${label} ${handle} ${engineNames[engine]}`.toLowerCase();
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

interface RowProps {
  workspace: string;
  connection: Connection;
  test?: TestState;
  onTest(): void;
  onOpen(action: Action): void;
  onChanged(): void;
}

function Row({ workspace, connection, test, onTest, onOpen, onChanged }: RowProps) {
  const [failure, setFailure] = useState<string>();
  const { handle, env, origin } = connection;
  const isDeclared = origin === "declared";

  // The control shows what is stored, and so moves only once the change is.
  function setAccess(access: Access): void {
    setFailure(undefined);
    run("setAccess", { source: handle, access }, { workspace }).then(onChanged, (error: Error) =>
      setFailure(error.message),
    );
  }

  const access = (
    <AccessSelect
      aria-label={t("row.access", { env })}
      value={connection.access}
      disabled={isDeclared}
      onChange={setAccess}
    />
  );
  const actions = (
    <>
      <IconButton icon="test" label={t("row.test")} onClick={onTest} />
      <IconButton icon="edit" label={t("row.edit")} disabled={isDeclared} onClick={() => onOpen("edit")} />
      <IconButton icon="copy" label={t("row.duplicate")} disabled={isDeclared} onClick={() => onOpen("duplicate")} />
      <IconButton
        icon="delete"
        label={t("row.delete")}
        disabled={origin !== "stored"}
        onClick={() => onOpen("delete")}
      />
    </>
  );
  return <ConnectionLine {...{ connection, test, failure, access, actions }} />;
}
