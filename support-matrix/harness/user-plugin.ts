// A DSH plugin, never shipped, that lets the harness act as the user: it passes approval questions and the end
// of the turn to the parent process, and presses Stop when told to.

import type { ApprovalOutcome } from "../../npm/host/dsh-types.ts";

export interface Question {
  toolName: string;
  reason: string;
}

/** What the parent process is told. */
export type Report = Question | "turn ended";

/** What the user does. `"away"` leaves the question to DSH, which then finds nobody to ask. */
export type UserAction = Exclude<ApprovalOutcome, "unavailable"> | "away" | "stop";

interface Context {
  agents: { list(): { cancel(cause: { kind: "user" }): void }[] };
  on(
    event: "approval/request",
    answerer: (question: Question, next: () => Promise<ApprovalOutcome>) => Promise<ApprovalOutcome>,
  ): void;
  on(event: "session/event", listener: (session: unknown, event: { type: string }) => void): void;
}

export const inject = ["agents"];

export function apply(ctx: Context): void {
  let answer: ((action: Exclude<UserAction, "stop">) => void) | undefined;

  ctx.on("approval/request", ({ toolName, reason }, next) => {
    process.send?.({ toolName, reason });
    return new Promise((resolve) => {
      answer = (action) => resolve(action === "away" ? next() : action);
    });
  });

  ctx.on("session/event", (_session, { type }) => {
    if (type === "turn/end") process.send?.("turn ended" satisfies Report);
  });

  process.on("message", (action: UserAction) => {
    if (action !== "stop") return answer?.(action);
    for (const agent of ctx.agents.list()) agent.cancel({ kind: "user" });
  });
  // DSH exits by letting its event loop drain.
  process.channel?.unref();
}
