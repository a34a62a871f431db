// The dialog that adds or edits a connection.

import { useRef, useState } from "react";
import type { BinaryOperations, Connection, Engine, TestResult } from "../../host/binary-operations.ts";
import { run } from "../channel.ts";
import { Button } from "../controls/buttons.tsx";
import { Dialog } from "../controls/dialog.tsx";
import { Disclosure } from "../controls/disclosure.tsx";
import { Choices, Field } from "../controls/inputs.tsx";
import { Busy, FailureCard, Passed } from "../controls/notices.tsx";
import { useTask } from "../task.ts";
import { duration, t } from "../words/translate.ts";
import { AccessSelect } from "./access-select.tsx";
import { ConnectionString } from "./connection-string.tsx";
import { AdvancedFields, type Draft, type Form, ServerFields, TextField } from "./form-fields.tsx";
import { lostLogin, type Method, methods, shownFields } from "./form-method.ts";
import { Kept } from "./kept.tsx";
import { Masks, maskLevelName } from "./masks.tsx";
import { Remarks } from "./remarks.tsx";
import { useSaving } from "./saving.tsx";
import { ScanChoices } from "./scan-choices.tsx";
import { type RowDialogProps, WorkspaceField } from "./small-dialogs.tsx";

/** The failures of the test that comes before saving. */
const untestable = ["SOURCE_UNREACHABLE", "TUNNEL_FAILED", "AUTH_FAILED", "UNKNOWN_DATABASE", "SECRET_MISSING"];

const defaultMasks = { maskLevel: "secrets", maskedColumns: "", shownColumns: "" };

type EditorProps = Omit<RowDialogProps, "connection"> & { connection?: Connection; engines: Engine[] };

export function ConnectionEditor({ workspaces, connection, onCancel, onDone, onStale, ...props }: EditorProps) {
  const [workspace, setWorkspace] = useState(props.workspace);
  const [opened] = useState(connection);
  const [method, setMethod] = useState<Method>(connection ? "fields" : "string");
  // Kept apart from the stored values, so that those can be read again without losing these.
  const [typed, setTyped] = useState<Form>({});
  const [tested, setTested] = useState<TestResult & { tunnelOnly: boolean }>();
  /** The SSH password or passphrase that a dialog asked for, as the binary has sealed it. */
  const sshAnswers = useRef<string>();
  const testing = useTask();
  const { task: saving, start, question } = useSaving(onDone, onStale);

  const blank: Form = { type: props.engines[0]?.name, access: "ask", ...defaultMasks };
  // One that was deleted elsewhere can still be saved, as a new connection.
  const stored = connection?.form ?? (opened ? { ...opened.form, original: "", revision: "" } : blank);
  const form = { ...stored, ...typed };
  const access = form.access ?? "ask";
  const engine =
    method === "fields" ? props.engines.find(({ name }) => name === form.type) : (connection ?? opened)?.engine;
  const shown = shownFields(form, method, engine);

  /** A test or a failure says nothing about values other than those that it was for. */
  function forgetOutcome(): void {
    testing.stop();
    saving.stop();
    setTested(undefined);
  }
  function change(some: Form): void {
    forgetOutcome();
    if ("sshPassword" in some || "sshPassphrase" in some || "sshAuth" in some) sshAnswers.current = undefined;
    setTyped((before) => ({ ...before, ...some }));
  }
  /** Runs an operation that connects as the form says. */
  async function connect<Name extends "testForm" | "save" | "coverage">(
    op: Name,
    request: BinaryOperations[Name]["request"],
    signal: AbortSignal,
  ) {
    const reply = await run(op, { ...request, sshAnswers: sshAnswers.current }, { workspace, signal });
    sshAnswers.current = reply.sshAnswers ?? sshAnswers.current;
    if (op !== "save" && reply.failure?.code === "SOURCE_CHANGED") await onStale();
    return reply;
  }
  function test(tunnelOnly: boolean): void {
    forgetOutcome();
    testing.start(async (signal) => {
      const result = await connect("testForm", { ...shown, tunnelOnly }, signal);
      if (!signal.aborted) setTested({ ...result, tunnelOnly });
    });
  }
  function save(skipTest: boolean): void {
    if (saving.busy) return;
    forgetOutcome();
    const request = { ...shown, skipTest };
    start({ access, send: (consent, signal) => connect("save", { ...request, ...consent }, signal) });
  }

  const draft: Draft = { form, change, lost: lostLogin(shown, stored) };
  const failure = saving.failure ?? testing.failure ?? tested?.failure;
  const isComplete = method !== "scan" || Boolean(form.candidate);
  const canTest = isComplete && !saving.busy;
  const footer = (
    <>
      {opened && opened !== connection && (
        <p className="dbh-warning" role="status">
          {t(connection ? "form.changedElsewhere" : "form.goneElsewhere")}
        </p>
      )}
      {testing.busy && <Busy>{t("form.testing")}</Busy>}
      {saving.busy && <Busy>{t("form.saving")}</Busy>}
      {tested && !failure && (
        <Passed>
          {t(tested.tunnelOnly ? "form.tunnelPassed" : "form.passed", { time: duration(tested.milliseconds) })}
        </Passed>
      )}
      <FailureCard failure={failure} milliseconds={tested?.milliseconds} />
      <Remarks {...tested} />
      {untestable.includes(saving.failure?.code ?? "") && (
        <Button look="link" onClick={() => save(true)}>
          {t("form.saveUntested")}
        </Button>
      )}
      <div className="dbh-buttons">
        <div className="dbh-buttons dbh-apart">
          <Button disabled={!canTest} onClick={() => test(false)}>
            {t("form.test")}
          </Button>
          {form.sshHost && (
            <Button disabled={!canTest} onClick={() => test(true)}>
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
        locked={saving.busy}
        title={opened ? t("form.edit", { env: opened.env }) : t("list.add")}
        onCancel={onCancel}
        onSubmit={() => save(false)}
        footer={footer}
      >
        <div className="dbh-grid">
          {!opened && workspaces.length > 1 && (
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
          <Field label={t("field.access")} hint={t(`access.${access}.hint`)}>
            <AccessSelect value={access} onChange={(access) => change({ access })} />
          </Field>
        </div>
        <Choices
          look="segments"
          label={t("form.method")}
          options={methods.map((name) => [name, t(`form.${name}`)])}
          value={method}
          onChange={(chosen) => {
            setMethod(chosen);
            forgetOutcome();
          }}
        />
        {method === "string" && (
          <Field label={t("field.url")}>
            <ConnectionString place={{ workspace }} value={form.url ?? ""} onChange={(url) => change({ url })} />
          </Field>
        )}
        {method === "fields" && <ServerFields {...draft} engines={props.engines} engine={engine} />}
        {method === "scan" && <ScanChoices key={workspace} workspace={workspace} {...draft} />}
        {connection && <Kept connection={connection} method={method} engine={engine} {...draft} />}
        <Disclosure
          summary={
            <>
              {t("form.masks")} <small>{maskLevelName(form)}</small>
            </>
          }
        >
          <Masks {...draft} shown={shown} readCoverage={(request, signal) => connect("coverage", request, signal)} />
        </Disclosure>
        <Disclosure
          summary={t("form.advanced")}
          startsOpen={opened?.tunnelled || Boolean(opened?.form.passwordEnv || opened?.form.passwordRef)}
        >
          <AdvancedFields {...draft} engine={engine} />
        </Disclosure>
      </Dialog>
      {question}
    </>
  );
}
