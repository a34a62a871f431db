// Rows to a file that the browser downloads, and rows from a file that the user picks.

import { type ReactNode, useId, useState } from "react";
import type { Browse, Failure, TableOutline } from "../../../host/binary-operations.ts";
import { codedError } from "../../../host/failure.ts";
import { uploadLimitBytes } from "../../../host/page-protocol.ts";
import { transfer } from "../../channel.ts";
import { Button } from "../../controls/buttons.tsx";
import { Dialog } from "../../controls/dialog.tsx";
import { Choices, Field, TextInput } from "../../controls/inputs.tsx";
import { Busy, FailureCard, Passed } from "../../controls/notices.tsx";
import { t as pageWords } from "../../words/translate.ts";
import { Remarks } from "./remarks.tsx";
import { UndoOffer } from "./results.tsx";
import { t } from "./words.ts";
import { type Target, useWork } from "./work.tsx";

const formats = [
  ["csv", "CSV"],
  ["json", "JSON"],
  ["xlsx", "Excel (xlsx)"],
] as const;

export function ExportDialog(props: { target: Target; work: { sql?: string; browse?: Browse }; onClose(): void }) {
  const { source, reveal } = props.target;
  const [format, setFormat] = useState<string>("csv");
  const work = useWork(props.target);
  const send = () =>
    work.start(async (options) => {
      const { value, files } = await transfer("exportFiles", { ...props.work, source, reveal, format }, options);
      if (!value.failure) files.forEach(download);
      return value;
    });

  const count = work.ended?.result?.files?.reduce((sum, { rows }) => sum + rows, 0);
  return (
    <TransferDialog title={t("export")} verb={t("export.go")} work={work} onSubmit={send} onClose={props.onClose}>
      <Choices
        autofocus
        look="segments"
        label={t("export.format")}
        options={formats}
        value={format}
        onChange={setFormat}
      />
      <small>{t(props.work.browse ? "export.table" : "export.sql")}</small>
      {reveal && <small className="dbh-warning">{t("export.revealed")}</small>}
      {count !== undefined && !work.busy && <Passed>{t("export.done", { count })}</Passed>}
    </TransferDialog>
  );
}

function download(file: File): void {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: file.name });
  link.click();
  // A browser may ask where to save it before it reads it.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

const limitMiB = uploadLimitBytes / 2 ** 20;

const tooLarge: Failure = {
  code: "TOO_LARGE",
  text: {
    en: `The page takes a file of up to ${limitMiB} MiB. Load a larger one with dbhub-live import.`,
    zh: `页面最多接受 ${limitMiB} MiB 的文件。更大的文件请用 dbhub-live import 导入。`,
  },
};

/** A browser will not read a file that has been saved since it was picked, as one is to correct an error. */
function changedOnDisk(): never {
  throw codedError("INVALID_INPUT", {
    en: "The file has changed or moved since you picked it. Pick it again.",
    zh: "选择文件之后，它已被修改或移动。请重新选择。",
  });
}

interface ImportProps {
  target: Target;
  tables: TableOutline[];
  /** The table that is offered first, as SQL spells it. */
  into?: string;
  onClose(): void;
}

export function ImportDialog({ target, tables, into = "", onClose }: ImportProps) {
  const { source, reveal } = target;
  const [file, setFile] = useState<File>();
  const [table, setTable] = useState(into);
  const work = useWork(target);
  const listId = useId();
  const isTooLarge = file !== undefined && file.size > uploadLimitBytes;
  const send = () =>
    work.start(async (options) => {
      await file?.slice(0, 1).arrayBuffer().catch(changedOnDisk);
      const { value } = await transfer("importFile", { source, table: table.trim(), reveal }, { ...options, file });
      return value;
    });

  const { result, failure } = work.ended ?? {};
  const isDone = result !== undefined && !failure;
  const count = result?.sets?.reduce((sum, { affected = 0 }) => sum + affected, 0) ?? 0;
  const offered = tables.filter(({ kind, sql }) => !kind && sql.toLowerCase().includes(table.toLowerCase()));
  return (
    <TransferDialog
      title={t("import")}
      verb={t("import.go")}
      work={work}
      onSubmit={isDone ? undefined : () => isTooLarge || send()}
      onClose={onClose}
      action={result?.undo && <UndoOffer target={target} change={result.undo} />}
    >
      {isDone ? (
        <Passed>{t("import.done", { count, table })}</Passed>
      ) : (
        <>
          <Field look="whole" label={t("import.file")} hint={t("import.hint", { limit: limitMiB })}>
            <input
              required
              data-autofocus
              className="dbh-console-file"
              type="file"
              ref={keepCancel}
              // Picking the same file again would otherwise be no change.
              onClick={({ currentTarget }) => Object.assign(currentTarget, { value: "" })}
              onChange={({ target }) => setFile(target.files?.[0])}
            />
          </Field>
          <Field look="whole" label={t("import.table")}>
            <TextInput required list={listId} value={table} onChange={setTable} />
          </Field>
          <datalist id={listId}>
            {offered.slice(0, 100).map(({ sql }) => (
              <option key={sql} value={sql} />
            ))}
          </datalist>
          {isTooLarge && <FailureCard failure={tooLarge} />}
        </>
      )}
    </TransferDialog>
  );
}

/** Dismissing the browser's file picker sends the same event as Escape does to a dialog. */
function keepCancel(field: HTMLInputElement | null): void {
  field?.addEventListener("cancel", (event) => event.stopPropagation());
}

interface TransferProps {
  title: string;
  verb: string;
  work: ReturnType<typeof useWork>;
  /** Absent once there is nothing more to send. */
  onSubmit?(): void;
  onClose(): void;
  action?: ReactNode;
  children: ReactNode;
}

/** While the work is under way, Escape stops it, and the dialog stays to say how it ended. */
function TransferDialog({ title, verb, work, onSubmit, onClose, action, children }: TransferProps) {
  const leave = work.busy ? work.stop : onClose;
  const footer = (
    <div className="dbh-buttons">
      {work.busy && <Busy>{t("running")}</Busy>}
      <Button onClick={leave}>{work.busy ? t("stop") : pageWords("close")}</Button>
      {action}
      {onSubmit && (
        <Button look="primary" type="submit" aria-disabled={work.busy}>
          {verb}
        </Button>
      )}
    </div>
  );
  return (
    <>
      <Dialog title={title} onCancel={leave} onSubmit={work.busy ? undefined : onSubmit} footer={footer}>
        {children}
        {!work.busy && <Remarks ended={work.ended} sets={work.ended?.result?.sets} />}
      </Dialog>
      {work.review}
    </>
  );
}
