// A connection on the page, with what the user can do to it.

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

  // The control shows what is stored, and so moves only once the change is.
  function setAccess(access: Access): void {
    const request = { source: handle, revision: form.revision, access };
    // Without the signal, so that leaving the page does not take the change back.
    if (!task.busy) start({ access, send: ({ agreed }) => run("setAccess", { ...request, agreed }, { workspace }) });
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
  return (
    <ConnectionLine {...{ connection, test, access, actions }} failure={task.failure}>
      <Remarks {...saved} />
      {question}
    </ConnectionLine>
  );
}
