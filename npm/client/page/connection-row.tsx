// A connection on the page, with what the user can do to it.

import { useRef } from "react";
import type { Connection, Saved } from "../../host/binary-operations.ts";
import { run } from "../channel.ts";
import { IconButton } from "../controls/buttons.tsx";
import { openWorkbench } from "../open-workbench.tsx";
import { t } from "../words/translate.ts";
import { type Access, AccessSelect } from "./access-select.tsx";
import { ConnectionLine } from "./connection-line.tsx";
import type { TestState } from "./connection-tests.ts";
import { Remarks } from "./remarks.tsx";
import { useSaving } from "./saving.tsx";

export type Action = "edit" | "duplicate" | "delete";

interface RowProps {
  workspace: string;
  connection: Connection;
  test?: TestState;
  /** The reply to the last save, if that was of this connection. */
  saved?: Saved;
  onTest(): void;
  onOpen(action: Action): void;
  onChanged(): void;
}

export function ConnectionRow({ workspace, connection, test, saved, onTest, onOpen, onChanged }: RowProps) {
  const { task, start, question } = useSaving(onChanged, onChanged);
  const { handle, env, origin, form } = connection;
  const isDeclared = origin === "declared";

  // A change that failed earlier must not hide how a test went since.
  const testAtChange = useRef(test);
  const failure = !test || test === testAtChange.current ? task.failure : undefined;

  // The control shows what is stored, and so moves only once the change is.
  function setAccess(access: Access): void {
    const request = { source: handle, revision: form.revision, access };
    testAtChange.current = test;
    // Without the signal, so that leaving the page does not take the change back.
    if (!task.busy) start({ access, send: ({ agreed }) => run("setAccess", { ...request, agreed }, { workspace }) });
  }

  function open(action: Action): void {
    if (task.failure) task.stop();
    onOpen(action);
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
      <IconButton icon="console" label={t("row.open")} onClick={() => openWorkbench({ source: handle, workspace })} />
      <IconButton icon="test" label={t("row.test")} onClick={onTest} />
      <IconButton icon="edit" label={t("row.edit")} disabled={isDeclared} onClick={() => open("edit")} />
      <IconButton icon="copy" label={t("row.duplicate")} disabled={isDeclared} onClick={() => open("duplicate")} />
      <IconButton icon="delete" label={t("row.delete")} disabled={origin !== "stored"} onClick={() => open("delete")} />
    </>
  );
  return (
    <ConnectionLine {...{ connection, test, access, actions, failure }}>
      <Remarks {...saved} />
      {question}
    </ConnectionLine>
  );
}
