import type { PendingQuestion } from "../../host/page-protocol.ts";
import { Store, useStore } from "../store.ts";
import { t } from "../words/translate.ts";
import { useConnection } from "./known-connections.ts";

export const sessionTitles = new Store<(sessionId: string) => string | undefined>(() => undefined);

/** Which conversation asks, and about which connection. Every tab gets the question, whatever it is showing. */
export function QuestionSubject({ sessionId, connection }: PendingQuestion) {
  const titleOf = useStore(sessionTitles);
  const named = useConnection(sessionId ? connection : undefined, { sessionId });
  if (!sessionId) return null;
  const title = titleOf(sessionId);
  const names = [
    t("question.connection", { name: named?.env ?? (connection || "default") }),
    title && t("question.conversation", { title }),
  ];
  return <small>{names.filter(Boolean).join(" · ")}</small>;
}
