// Undo, from a write's card or from the list of changes. It always shows its preview first.

import { useState } from "react";
import type { Failure, Result } from "../../host/binary-operations.ts";
import { failureOf } from "../../host/failure.ts";
import type { Place } from "../../host/page-protocol.ts";
import { run } from "../channel.ts";
import { Button } from "../controls/buttons.tsx";
import { Dialog } from "../controls/dialog.tsx";
import { Busy, FailureCard } from "../controls/notices.tsx";
import { useLoaded } from "../task.ts";
import { t as pageWords } from "../words/translate.ts";
import { ReviewView, Sentences } from "./before-after.tsx";
import { noteChange } from "./known-changes.ts";
import { t } from "./words.ts";

interface UndoProps {
  /** The connection's handle. */
  source: string;
  place: Place;
  /** The change's ID. */
  change: string;
  /** Then the button stays only until its dialog is closed. */
  isUndone?: boolean;
}

export function UndoButton(props: UndoProps) {
  const [isOpen, setOpen] = useState(false);
  if (props.isUndone && !isOpen) return null;
  return (
    <>
      <Button onClick={() => setOpen(true)}>{t("undo")}</Button>
      {isOpen && <UndoDialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}

/** After these, the undo may have been committed all the same. */
const unsure = ["OUTCOME_UNKNOWN", "HOST_UNREACHABLE", "BINARY_FAILED"];

function UndoDialog({ source, place, change: id, onClose }: UndoProps & { onClose(): void }) {
  const preview = useLoaded((signal) => run("previewUndo", { source, id }, { ...place, signal }), []);
  const [isRunning, setRunning] = useState(false);
  const [ended, setEnded] = useState<{ result?: Result; failure?: Failure }>();
  const failure = preview.failure ?? ended?.failure;
  const isOver = Boolean(ended || failure);
  const mayRun = preview.value !== undefined && preview.value.source.access !== "read-only" && !isRunning && !isOver;

  // It has no signal: a write that is under way goes on to its end, even if the conversation is left.
  async function undo(): Promise<void> {
    setRunning(true);
    const ending = await run("undo", { source, id }, place).then(
      (result) => ({ result }),
      (error: Error) => ({ failure: failureOf(error) }),
    );
    setEnded(ending);
    setRunning(false);
    noteChange();
  }
  function close(): void {
    if (isRunning) return;
    if (preview.failure) noteChange(); // it may have been undone elsewhere
    onClose();
  }

  const footer = (
    <div className="dbh-buttons">
      {isRunning && <Busy>{t("undo.running")}</Busy>}
      {/* It keeps the focus throughout, so that a second Enter destroys nothing. */}
      <Button data-autofocus aria-disabled={isRunning} onClick={close}>
        {pageWords(isOver ? "close" : "cancel")}
      </Button>
      {!isOver && (
        <Button look="danger" disabled={!mayRun} onClick={undo}>
          {t("undo")}
        </Button>
      )}
    </div>
  );
  const isUnsure = unsure.includes(ended?.failure?.code ?? "");
  const title = failure ? (isUnsure ? "unknown" : "failed") : ended ? "done" : "title";
  return (
    <Dialog wide title={t(`undo.${title}`, { id })} onCancel={close} footer={footer}>
      <div className="dbh-undo">
        {preview.value && <small>{`${preview.value.source.name} · ${preview.value.source.label}`}</small>}
        {preview.busy && <Busy>{t("undo.checking")}</Busy>}
        <FailureCard failure={failure} />
        {preview.value && !isOver && <ReviewView review={preview.value.review} />}
        {ended?.result && <Sentences lines={noticesOf(ended.result)} />}
      </div>
    </Dialog>
  );
}

function noticesOf({ sets = [], notices = [] }: Result) {
  return [...sets.flatMap((set) => set.notices ?? []), ...notices].map(({ text }) => text);
}
