// The dialog that adds or edits a connection.

import { useState } from "react";
import type { Connection, TestResult } from "../../host/binary-operations.ts";
import { run } from "../channel.ts";
import { Button } from "../controls/buttons.tsx";
import { Dialog } from "../controls/dialog.tsx";
import { Disclosure } from "../controls/disclosure.tsx";
import { Choices, Field } from "../controls/inputs.tsx";
import { Busy, codeOf, Failure, Passed } from "../controls/notices.tsx";
import { duration, t } from "../words/translate.ts";
import { AccessSelect } from "./access-select.tsx";
import { AdvancedFields, type Draft, type Form, ServerFields, TextField } from "./form-fields.tsx";
import { type Method, methods, shownFields } from "./form-method.ts";
import { ScanChoices } from "./scan-choices.tsx";
import { type RowDialogProps, useSaving, WorkspaceField } from "./small-dialogs.tsx";

const blank: Form = { type: "postgres", access: "ask" };

/** The failures of the test that comes before saving. */
const untestable = ["SOURCE_UNREACHABLE", "TUNNEL_FAILED", "AUTH_FAILED", "UNKNOWN_DATABASE", "SECRET_MISSING"];

type EditorProps = Omit<RowDialogProps, "connection"> & { connection?: Connection };

export function ConnectionEditor({ workspaces, connection, onCancel, onDone, ...props }: EditorProps) {
  const [workspace, setWorkspace] = useState(props.workspace);
  const [method, setMethod] = useState<Method>(connection ? "fields" : "string");
  const [form, setForm] = useState<Form>(connection?.form ?? blank);
  const [tested, setTested] = useState<TestResult & { tunnelOnly: boolean }>();
  const { task, start, question } = useSaving(onDone);

  function change(some: Form): void {
    setForm((before) => ({ ...before, ...some }));
    setTested(undefined);
  }
  function test(tunnelOnly: boolean): void {
    setTested(undefined);
    task.start(async (signal) => {
      const result = await run("testForm", { ...shownFields(form, method), tunnelOnly }, { workspace, signal });
      setTested({ ...result, tunnelOnly });
    });
  }
  function save(skipTest: boolean): void {
    if (task.busy) return;
    setTested(undefined);
    start((replace, signal) => run("save", { ...shownFields(form, method), replace, skipTest }, { workspace, signal }));
  }

  const draft: Draft = { form, change };
  const failure = task.failure ?? tested?.error;
  const isComplete = method !== "scan" || Boolean(form.candidate);
  const footer = (
    <>
      {task.busy && <Busy>{t("form.testing")}</Busy>}
      {tested && !failure && (
        <Passed>
          {t(tested.tunnelOnly ? "form.tunnelPassed" : "form.passed", { time: duration(tested.milliseconds) })}
        </Passed>
      )}
      <Failure text={failure} milliseconds={tested?.milliseconds} />
      {untestable.includes(codeOf(task.failure) ?? "") && (
        <Button look="link" onClick={() => save(true)}>
          {t("form.saveUntested")}
        </Button>
      )}
      <div className="dbh-buttons">
        <div className="dbh-buttons dbh-apart">
          <Button disabled={!isComplete} onClick={() => test(false)}>
            {t("form.test")}
          </Button>
          {form.sshHost && (
            <Button disabled={!isComplete} onClick={() => test(true)}>
              {t("form.testTunnel")}
            </Button>
          )}
        </div>
        <Button onClick={onCancel}>{t("cancel")}</Button>
        <Button look="primary" type="submit" disabled={!isComplete}>
          {t("form.save")}
        </Button>
      </div>
    </>
  );

  return (
    <>
      <Dialog
        wide
        title={connection ? t("form.edit", { env: connection.env }) : t("list.add")}
        onCancel={onCancel}
        onSubmit={() => save(false)}
        footer={footer}
      >
        <div className="dbh-grid">
          {!connection && workspaces.length > 1 && (
            <WorkspaceField
              workspaces={workspaces}
              value={workspace}
              onChange={(path) => {
                setWorkspace(path);
                change({ candidate: 0, mise: false });
              }}
            />
          )}
          <TextField {...draft} name="env" placeholder="default" data-autofocus />
          <Field label={t("field.access")} hint={t(`access.${form.access ?? "ask"}.hint`)}>
            <AccessSelect value={form.access ?? "ask"} onChange={(access) => change({ access })} />
          </Field>
        </div>
        <Choices
          look="segments"
          label={t("form.method")}
          options={methods.map((name) => [name, t(`form.${name}`)])}
          value={method}
          onChange={(chosen) => {
            setMethod(chosen);
            setTested(undefined);
          }}
        />
        {method === "string" && (
          <TextField
            {...draft}
            name="url"
            placeholder="postgres://account:password@host:5432/database"
            hint={t("form.urlHint")}
          />
        )}
        {method === "fields" && <ServerFields {...draft} />}
        {method === "scan" && <ScanChoices key={workspace} workspace={workspace} {...draft} />}
        {connection && method !== "scan" && <small>{t("form.keptHint")}</small>}
        <Disclosure summary={t("form.advanced")} startsOpen={connection?.tunnelled}>
          <AdvancedFields {...draft} method={method} />
        </Disclosure>
      </Dialog>
      {question}
    </>
  );
}
