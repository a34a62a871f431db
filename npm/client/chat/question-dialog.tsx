// Puts the binary's questions to the user, one call at a time. What is typed goes to the shim and nowhere else.

import { useRef, useState } from "react";
import type { Ending, PendingQuestion, Question } from "../../host/page-protocol.ts";
import { post } from "../channel.ts";
import { Button } from "../controls/buttons.tsx";
import { Dialog } from "../controls/dialog.tsx";
import { FailureCard } from "../controls/notices.tsx";
import { useStore } from "../store.ts";
import { t } from "../words/translate.ts";
import { arrivalOf, decline, forget, pendingQuestions } from "./pending-questions.ts";
import { type Content, QuestionForm, titleOf } from "./question-form.tsx";
import { QuestionSubject } from "./question-subject.tsx";

export function QuestionDialog() {
  // The console that sent a write shows its review, and no other tab does.
  const pending = useStore(pendingQuestions).filter(({ question }) => question.kind !== "review");
  /** A question that has been answered, and whose dialog stays up for what follows. */
  const [held, setHeld] = useState<PendingQuestion>();
  /** The call whose dialog is up. Its next question goes before older ones of other calls. */
  const current = useRef<string>();
  const shown = held ?? pending.find((asked) => callOf(asked) === current.current) ?? pending[0];
  current.current = shown && callOf(shown);
  return shown && <CallDialog key={callOf(shown)} asked={shown} hold={setHeld} />;
}

function callOf({ sessionId, callId }: PendingQuestion): string {
  return `${sessionId} ${callId}`;
}

/** The questions of one call. What was typed for one of them is remembered for the next, until the dialog closes. */
function CallDialog({ asked, hold }: { asked: PendingQuestion; hold(question?: PendingQuestion): void }) {
  const [isOpen, setOpen] = useState(() => !asked.sessionId || !isWriting());
  const [typed, setTyped] = useState<Typed>();
  const [ended, setEnded] = useState<Ending>();
  const [isCancelled, setCancelled] = useState(false);
  const trying = useRef<{ isCancelled: boolean }>();

  async function accept(content: Content): Promise<void> {
    const awaitNext = typed !== undefined || setsUpConnection(asked.question);
    const attempt = { isCancelled: false };
    trying.current = attempt;
    if (awaitNext) {
      hold(asked);
      setTyped({ content: { ...typed?.content, ...content }, destination: asked.question.destination });
    }
    try {
      const { next, ended } = await post("answer", { id: asked.id, answer: { action: "accept", content }, awaitNext });
      if (next) await arrivalOf(next.id);
      if (next && attempt.isCancelled) decline(next.id);
      forget(asked.id);
      if (ended && isSurprise(ended, attempt.isCancelled)) return setEnded(ended);
    } catch (error) {
      hold();
      throw error;
    } finally {
      trying.current = undefined;
    }
    hold();
  }

  function cancel(): void {
    decline(asked.id);
    if (!trying.current) return;
    trying.current.isCancelled = true;
    setCancelled(true);
    // If DSH is out of reach, the request that carried the answer fails too, and ends the wait.
    post("stop", { id: asked.id }).catch(() => {});
  }

  if (ended) return <Ended asked={asked} ending={ended} onClose={() => hold()} />;
  if (isCancelled) return null;
  if (!isOpen) return <Waiting asked={asked} onOpen={() => setOpen(true)} />;
  return (
    <QuestionForm
      key={asked.id}
      asked={asked}
      kept={keptFor(asked.question, typed)}
      onAccept={accept}
      onCancel={cancel}
    />
  );
}

/** Other questions may be followed by a long query, which the dialog must not wait for. */
function setsUpConnection({ kind, topic = "" }: Question): boolean {
  return kind === "confirm" ? topic === "save" : !topic.startsWith("ssh");
}

/** The user expects an answer to succeed, and a call that was cancelled or stopped to fail. */
function isSurprise({ failure }: Ending, isCancelled: boolean): boolean {
  return isCancelled ? !failure : failure !== undefined && failure.code !== "CANCELLED";
}

/** Whether the focus is in text that is not sent yet. The rest of it, and the Enter, would go to a dialog. */
function isWriting(): boolean {
  const field = document.activeElement;
  if (field instanceof HTMLElement && field.isContentEditable) return Boolean(field.textContent);
  return Boolean(field?.matches("textarea, input:read-write") && (field as HTMLInputElement).value);
}

interface Typed {
  content: Content;
  /** Where the last answer was sent, if its question said so. */
  destination?: string;
}

/** A form starts as it was left. A login starts with no secret, and with an account only for the same server. */
function keptFor({ kind, destination, choices = [] }: Question, typed?: Typed): Content {
  const { choice, user, ...rest } = typed?.content ?? {};
  if (kind === "choice") return choice && choices.some(({ value }) => value === choice) ? { choice } : {};
  const account: Content = user ? { user } : {};
  if (kind === "form") return { ...rest, ...account };
  return destination === typed?.destination ? account : {};
}

/** Stands in for the dialog while the user is writing, and takes no focus. */
function Waiting({ asked, onOpen }: { asked: PendingQuestion; onOpen(): void }) {
  return (
    <div className="dbh dbh-waiting" role="alert">
      <div className="dbh-grow">
        <strong>{titleOf(asked.question)}</strong>
        <QuestionSubject {...asked} />
      </div>
      {/* With the focus left where it is, the dialog gives it back there. */}
      <Button look="primary" onMouseDown={(event) => event.preventDefault()} onClick={onOpen}>
        {t("question.open")}
      </Button>
    </div>
  );
}

function Ended({ asked, ending, onClose }: { asked: PendingQuestion; ending: Ending; onClose(): void }) {
  const footer = (
    <div className="dbh-buttons">
      <Button look="primary" data-autofocus onClick={onClose}>
        {t("close")}
      </Button>
    </div>
  );
  return (
    <Dialog title={t(ending.failure ? "question.failed" : "question.tooLate")} onCancel={onClose} footer={footer}>
      <QuestionSubject {...asked} />
      {ending.failure ? <FailureCard failure={ending.failure} /> : <p>{t("question.tooLate.hint")}</p>}
    </Dialog>
  );
}
