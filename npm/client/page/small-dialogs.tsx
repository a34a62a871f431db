// Deleting and duplicating. Nothing is sent until the user has agreed.

import { useState } from "react";
import type { Connection, Saved, Workspace } from "../../host/binary-operations.ts";
import { run } from "../channel.ts";
import { Button } from "../controls/buttons.tsx";
import { Confirmation } from "../controls/confirmation.tsx";
import { Dialog } from "../controls/dialog.tsx";
import { Field, Select, TextInput } from "../controls/inputs.tsx";
import { FailureCard } from "../controls/notices.tsx";
import { useTask } from "../task.ts";
import { t } from "../words/translate.ts";
import { useSaving } from "./saving.tsx";

export interface RowDialogProps {
  workspaces: Workspace[];
  workspace: string;
  connection: Connection;
  onCancel(): void;
  onDone(saved?: Saved): void;
  /** Reads the connection again, which then arrives as a new `connection`. */
  onStale(): Promise<void>;
}

export function DeleteDialog({ workspace, connection, onCancel, onDone, onStale }: RowDialogProps) {
  const { env, handle, label, form } = connection;
  const task = useTask();
  async function remove(): Promise<void> {
    await run("remove", { source: handle, revision: form.revision }, { workspace }).catch(async (error) => {
      await onStale();
      throw error;
    });
    onDone();
  }
  return (
    <Confirmation
      title={t("delete.title", { env })}
      verb={t("row.delete")}
      onCancel={onCancel}
      onConfirm={() => task.busy || task.start(remove)}
    >
      <code className="dbh-card">{label}</code>
      <p>{t("delete.text")}</p>
      <FailureCard failure={task.failure} />
    </Confirmation>
  );
}

export function WorkspaceField(props: { workspaces: Workspace[]; value: string; onChange(path: string): void }) {
  const { workspaces, ...control } = props;
  const isAmbiguous = (title: string) => workspaces.filter((other) => other.title === title).length > 1;
  return (
    <Field look="whole" label={t("field.workspace")}>
      <Select options={workspaces.map(({ path, title }) => [path, isAmbiguous(title) ? path : title])} {...control} />
    </Field>
  );
}

export function DuplicateDialog({ workspaces, connection, onCancel, onDone, onStale, ...props }: RowDialogProps) {
  const [workspace, setWorkspace] = useState(props.workspace);
  const [env, setEnv] = useState(`${connection.env}-copy`);
  const { task, start, question } = useSaving(onDone, onStale);
  const { handle: source, access, form } = connection;
  const duplicate = () =>
    start({
      access,
      send: (consent, signal) =>
        run("duplicate", { source, revision: form.revision, env, ...consent }, { workspace, signal }),
    });
  const changing = (set: (value: string) => void) => (value: string) => {
    task.stop();
    set(value);
  };

  const footer = (
    <div className="dbh-buttons">
      <Button onClick={onCancel}>{t("cancel")}</Button>
      <Button look="primary" type="submit">
        {t("row.duplicate")}
      </Button>
    </div>
  );
  return (
    <>
      <Dialog
        title={t("duplicate.title", { env: connection.env })}
        onCancel={onCancel}
        onSubmit={() => task.busy || duplicate()}
        locked={task.busy}
        footer={footer}
      >
        {/* One that was found in a project's files is known only in that project. */}
        {connection.origin === "stored" && (
          <WorkspaceField workspaces={workspaces} value={workspace} onChange={changing(setWorkspace)} />
        )}
        <Field label={t("field.env")}>
          <TextInput data-autofocus value={env} onChange={changing(setEnv)} />
        </Field>
        <FailureCard failure={task.failure} />
      </Dialog>
      {question}
    </>
  );
}
