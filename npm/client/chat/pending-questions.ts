// The binary's questions that wait for the user.

import type { PendingQuestion } from "../../host/page-protocol.ts";
import { post } from "../channel.ts";
import { Store } from "../store.ts";

export const pendingQuestions = new Store<PendingQuestion[]>([]);

const sharedName = "dsh-dbhub-live/questions";
const retryAfterMs = 2000;

/**
 * One tab polls and tells the others. A browser opens only six connections to a server,
 * so a poll held by every tab would leave none for DSH.
 */
export function watchQuestions(unloaded: AbortSignal): void {
  const tabs = new BroadcastChannel(sharedName);
  let isPolling = false;
  const share = () => tabs.postMessage(pendingQuestions.get());
  tabs.onmessage = ({ data }: MessageEvent<PendingQuestion[] | "new tab">) => {
    if (data === "new tab" && isPolling) share();
    if (data !== "new tab" && !isPolling) pendingQuestions.set(data);
  };
  tabs.postMessage("new tab");
  unloaded.addEventListener("abort", () => tabs.close());

  async function poll(): Promise<void> {
    isPolling = true;
    for (let seen: string[] | undefined; !unloaded.aborted; ) {
      try {
        const { questions } = await post("questions", { seen }, unloaded);
        seen = questions.map(({ id }) => id);
        pendingQuestions.set(questions);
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
