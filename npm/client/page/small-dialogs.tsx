// Deleting, duplicating and overwriting. Nothing is sent until the user has agreed.

import { type ReactNode, useState } from "react";
import type { Connection, Workspace } from "../../host/binary-operations.ts";
import { run } from "../channel.ts";
import { Button } from "../controls/buttons.tsx";
import { Dialog } from "../controls/dialog.tsx";
import { Field, Select, TextInput } from "../controls/inputs.tsx";
import { codeOf, Failure } from "../controls/notices.tsx";
import { useTask } from "../task.ts";
import { t } from "../words/translate.ts";

export interface RowDialogProps {
  workspaces: Workspace[];
  workspace: string;
  connection: Connection;
  onCancel(): void;
  onDone(): void;
}

/** Cancel has the focus, so that a second Enter destroys nothing. */
function Confirmation(props: {
  title: string;
  verb: string;
  onCancel(): void;
  onConfirm(): void;
  children: ReactNode;
}) {
  const footer = (
    <div className="dbh-buttons">
      <Button data-autofocus onClick={props.onCancel}>
        {t("cancel")}
      </Button>
      <Button look="danger" type="submit">
        {props.verb}
      </Button>
    </div>
  );
  return (
    <Dialog title={props.title} onCancel={props.onCancel} onSubmit={props.onConfirm} footer={footer}>
      {props.children}
    </Dialog>
  );
}

export function DeleteDialog({ workspace, connection: { env, handle, label }, onCancel, onDone }: RowDialogProps) {
  const task = useTask();
  const remove = () => task.busy || task.start(() => run("remove", { source: handle }, { workspace }).then(onDone));
  return (
    <Confirmation title={t("delete.title", { env })} verb={t("row.delete")} onCancel={onCancel} onConfirm={remove}>
      <code className="dbh-card">{label}</code>
      <p>{t("delete.text")}</p>
      <Failure text={task.failure} />
    </Confirmation>
  );
}

type Save = (replace: boolean, signal: AbortSignal) => Promise<unknown>;

/** Saves without replacing and, if the binary finds the name taken, asks whether to overwrite. */
export function useSaving(onDone: () => void) {
  const task = useTask();
  const [refused, setRefused] = useState<{ save: Save }>();

  function start(save: Save, replace = false): void {
    setRefused(undefined);
    task.start((signal) =>
      save(replace, signal).then(onDone, (error: Error) => {
        if (codeOf(error.message) !== "SOURCE_EXISTS") throw error;
        setRefused({ save });
      }),
    );
  }
  const question = refused && (
    <Confirmation
      title={t("overwrite.title")}
      verb={t("overwrite.confirm")}
      onCancel={() => setRefused(undefined)}
      onConfirm={() => start(refused.save, true)}
    >
      <p>{t("overwrite.text")}</p>
    </Confirmation>
  );
  return { task, start, question };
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

export function DuplicateDialog({ workspaces, connection, onCancel, onDone, ...props }: RowDialogProps) {
  const [workspace, setWorkspace] = useState(props.workspace);
  const [env, setEnv] = useState(`${connection.env}-copy`);
  const { task, start, question } = useSaving(onDone);
  const duplicate: Save = (replace, signal) =>
    run("duplicate", { source: connection.handle, env, replace }, { workspace, signal });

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
        onSubmit={() => task.busy || start(duplicate)}
        footer={footer}
      >
        {/* One that was found in a project's files is known only in that project. */}
        {connection.origin === "stored" && (
          <WorkspaceField workspaces={workspaces} value={workspace} onChange={setWorkspace} />
        )}
        <Field label={t("field.env")}>
          <TextInput data-autofocus value={env} onChange={setEnv} />
        </Field>
        <Failure text={task.failure} />
      </Dialog>
      {question}
    </>
  );
}
