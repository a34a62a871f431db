// A change that the binary may hold back until the user has agreed to overwrite or to loosen a connection.

import { useState } from "react";
import type { Saved, Text } from "../../host/binary-operations.ts";
import { failureOf } from "../../host/failure.ts";
import { errorOf } from "../channel.ts";
import { Confirmation } from "../controls/confirmation.tsx";
import { useTask } from "../task.ts";
import { say, t } from "../words/translate.ts";
import type { Access } from "./access-select.tsx";

/** What the user has said yes to so far. */
interface Consent {
  replace?: boolean;
  agreed?: string;
}

export interface Change {
  /** What the connection will allow. */
  access: Access;
  send(consent: Consent, signal: AbortSignal): Promise<Saved>;
}

/** `onStale` hears that the connection is no longer as the page shows it. */
export function useSaving(onDone: (saved: Saved) => void, onStale: () => unknown) {
  const task = useTask();
  /** The change that waits, with the consent that a yes would give. */
  const [waiting, setWaiting] = useState<{ change: Change; consent: Consent; loosening?: Text }>();

  function start(change: Change, consent: Consent = {}): void {
    setWaiting(undefined);
    task.start(async (signal) => {
      try {
        const saved = await change.send(consent, signal);
        const { question: loosening, failure } = saved;
        if (failure) throw errorOf(failure);
        if (loosening) setWaiting({ change, consent: { ...consent, agreed: loosening.en }, loosening });
        else onDone(saved);
      } catch (error) {
        const { code } = failureOf(error);
        if (code === "SOURCE_EXISTS") return setWaiting({ change, consent: { replace: true } });
        if (code === "SOURCE_CHANGED") await onStale();
        throw error;
      }
    });
  }

  const question = waiting && (
    <Question
      access={waiting.change.access}
      loosening={waiting.loosening}
      onCancel={() => setWaiting(undefined)}
      onConfirm={() => start(waiting.change, waiting.consent)}
    />
  );
  return { task, start, question };
}

interface QuestionProps {
  access: Access;
  loosening?: Text;
  onCancel(): void;
  onConfirm(): void;
}

function Question({ access, loosening, ...answers }: QuestionProps) {
  const topic = loosening ? "loosen" : "overwrite";
  return (
    <Confirmation title={t(`${topic}.title`)} verb={t(`${topic}.confirm`)} {...answers}>
      {loosening ? <p className="dbh-card dbh-lines">{say(loosening)}</p> : <p>{t("overwrite.text")}</p>}
      <p>{t("saving.access", { access: t(`access.${access}`), hint: t(`access.${access}.hint`) })}</p>
    </Confirmation>
  );
}
