// Work that the console sends: how it waits, how its write is agreed to, how it is stopped, and how it ended.

import { useEffect, useMemo, useRef, useState } from "react";
import type { Failure, Ran } from "../../../host/binary-operations.ts";
import { failureOf } from "../../../host/failure.ts";
import type { PendingQuestion } from "../../../host/page-protocol.ts";
import { type CallOptions, post } from "../../channel.ts";
import { ReviewView } from "../../chat/before-after.tsx";
import { noteChange } from "../../chat/known-changes.ts";
import { decline, forget, pendingQuestions } from "../../chat/pending-questions.ts";
import { Confirmation } from "../../controls/confirmation.tsx";
import { useStore } from "../../store.ts";
import { t } from "./words.ts";

/** The connection that the console is on, and whether it shows true values. */
export interface Target {
  workspace: string;
  source: string;
  reveal: boolean;
}

interface Call {
  id: string;
  hangUp: AbortController;
  /** The question about its write, once the user has said yes. Until then it has changed nothing. */
  agreed?: string;
}

const stopped: Failure = { code: "CANCELLED", text: { en: "Nothing was changed.", zh: "未做任何更改。" } };

const hidden = { en: "Turn on Reveal to read the details.", zh: "打开“显示真实值”即可查看详情。" };

const unknown: Failure = {
  code: "OUTCOME_UNKNOWN",
  text: {
    en: "DSH did not say how the write ended. Look under Changes, and check the data, before you run it again.",
    zh: "DSH 没有返回这次写入的结果。再次运行之前，请先查看“变更”并检查数据。",
  },
};

/** The last ending stays until the next has come. Unmounting stops the work. */
export function useWork({ workspace, reveal }: Target) {
  const [call, setCall] = useState<Call>();
  const [ended, setEnded] = useState<{ ran: Partial<Ran>; isRevealed: boolean }>();
  const current = useRef<Call>();
  useEffect(() => () => current.current?.hangUp.abort(), []);

  function start(send: (options: CallOptions) => Promise<Ran>): void {
    current.current?.hangUp.abort();
    // There is no `randomUUID` over plain HTTP.
    const started: Call = { id: crypto.getRandomValues(new Uint32Array(4)).join("-"), hangUp: new AbortController() };
    current.current = started;
    setCall(started);
    void send({ workspace, callId: started.id, signal: started.hangUp.signal })
      .catch((error: Error) => ({ failure: explain(started, failureOf(error)) }))
      .then((ran) => {
        if (started.agreed) noteChange();
        if (current.current !== started) return;
        current.current = undefined;
        setCall(undefined);
        setEnded({ ran, isRevealed: reveal });
      });
  }

  /** A write that is under way is stopped without hanging up, since only its reply says what was committed. */
  function stop(): void {
    const { agreed, hangUp } = current.current ?? {};
    if (agreed) post("stop", { id: agreed }).catch(() => hangUp?.abort());
    else hangUp?.abort();
  }

  // Escape would close the workbench, and so stop the write with nowhere to say how it ended.
  useEffect(() => {
    const keepOpen = (event: KeyboardEvent) =>
      event.key === "Escape" && current.current?.agreed && event.preventDefault();
    window.addEventListener("keydown", keepOpen, true);
    return () => window.removeEventListener("keydown", keepOpen, true);
  }, []);

  const asked = useStore(pendingQuestions).find(({ callId, question }) => callId === call?.id && question.review);
  function agree({ id }: PendingQuestion): void {
    if (!call || call.agreed) return;
    call.agreed = id;
    forget(id);
    post("answer", { id, answer: { action: "accept" } }).catch(() => call.hangUp.abort());
  }
  const review = asked && !call?.agreed && (
    <Confirmation
      wide
      title={t("review.title")}
      verb={t("review.agree")}
      onCancel={() => decline(asked.id)}
      onConfirm={() => agree(asked)}
    >
      <ReviewView review={asked.question.review ?? {}} />
    </Confirmation>
  );
  const shown = useMemo(() => (ended?.isRevealed && !reveal ? withoutValues(ended.ran) : ended?.ran), [ended, reveal]);
  return { busy: call !== undefined, ended: shown, review, start, stop };
}

/** True values leave the screen with the switch. A notice or an error may hold one too. */
function withoutValues({ result, failure }: Partial<Ran>): Partial<Ran> {
  const sets = result?.sets?.map(({ affected, fate }) => ({ affected, fate }));
  return { result: result && { ...result, sets, notices: [] }, failure: failure && { ...failure, text: hidden } };
}

function explain({ agreed, hangUp }: Call, failure: Failure): Failure {
  if (agreed) return failure.code === "HOST_UNREACHABLE" ? unknown : failure;
  return hangUp.signal.aborted ? stopped : failure;
}
