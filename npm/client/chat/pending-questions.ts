// The binary's questions that wait for the user.

import type { AwaitedApproval, PendingQuestion } from "../../host/page-protocol.ts";
import { post } from "../channel.ts";
import { Store } from "../store.ts";
import { language } from "../words/translate.ts";

export const pendingQuestions = new Store<PendingQuestion[]>([]);

export const awaitedApprovals = new Store<AwaitedApproval[]>([]);

type Waiting = { questions: PendingQuestion[]; approvals?: AwaitedApproval[] };

const sharedName = "dsh-dbhub-live/questions";
const retryAfterMs = 2000;

/** The questions that the user has closed in this tab. DSH may have been out of reach then, and still have them. */
const declined = new Set<string>();

/** Drops a question that has been answered. The poll says the same, but may be a moment behind. */
export function forget(id: string): void {
  pendingQuestions.set(pendingQuestions.get().filter((question) => question.id !== id));
}

/** Resolves once the poll has brought a question, or has had time to. Adding it earlier, a late poll would drop it. */
export function arrivalOf(id: string): Promise<void> {
  return new Promise((resolve) => {
    const check = () => pendingQuestions.get().some((question) => question.id === id) && end();
    const unsubscribe = pendingQuestions.subscribe(check);
    const timer = setTimeout(end, retryAfterMs);
    function end(): void {
      unsubscribe();
      clearTimeout(timer);
      resolve();
    }
    check();
  });
}

/** Takes a question off the screen at once, whether or not DSH hears of it. */
export function decline(id: string): void {
  declined.add(id);
  forget(id);
  // If this fails, the next poll that gets through brings the question back, and it is declined again.
  post("answer", { id, answer: { action: "decline" } }).catch(() => {});
}

function show({ questions, approvals = [] }: Waiting): void {
  awaitedApprovals.set(approvals);
  pendingQuestions.set(questions.filter(({ id }) => !declined.has(id)));
  for (const { id } of questions) if (declined.has(id)) decline(id);
}

/**
 * One tab polls and tells the others. A browser opens only six connections to a server,
 * so a poll held by every tab would leave none for DSH.
 */
export function watchQuestions(unloaded: AbortSignal): void {
  const tabs = new BroadcastChannel(sharedName);
  let isPolling = false;
  const share = () => tabs.postMessage({ questions: pendingQuestions.get(), approvals: awaitedApprovals.get() });
  tabs.onmessage = ({ data }: MessageEvent<Waiting | "new tab">) => {
    if (data === "new tab" && isPolling) share();
    if (data !== "new tab" && !isPolling) show(data);
  };
  tabs.postMessage("new tab");
  unloaded.addEventListener("abort", () => tabs.close());
  // Each poll tells the shim the language for DSH's approval panel, but the next one may be far off.
  const stopTelling = language.subscribe(() => void post("questions", { language: language.get() }).catch(() => {}));
  unloaded.addEventListener("abort", stopTelling);

  async function poll(): Promise<void> {
    isPolling = true;
    for (let seen: string[] | undefined; !unloaded.aborted; ) {
      try {
        const seenApprovals = awaitedApprovals.get().map(({ id }) => id);
        const waiting = await post("questions", { seen, seenApprovals, language: language.get() }, unloaded);
        seen = waiting.questions.map(({ id }) => id);
        show(waiting);
        share();
      } catch {
        seen = undefined;
        await new Promise((resolve) => setTimeout(resolve, retryAfterMs));
      }
    }
  }
  // There are no locks over plain HTTP, and there each tab polls.
  if (navigator.locks) void navigator.locks.request(sharedName, poll);
  else void poll();
}
