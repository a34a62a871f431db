// Holds the binary's questions until a page answers them. DSH cannot push to a plugin's page, so pages poll.

import { randomUUID } from "node:crypto";
import type { Text } from "./binary-operations.ts";
import { RunningCalls } from "./page-calls.ts";
import type { Answer, AwaitedApproval, Ending, PendingQuestion } from "./page-protocol.ts";

/** Shorter than the idle limit of a usual reverse proxy. */
const pollLimitMs = 25_000;

/** How long after its last poll a page still counts as open: enough for a reload. */
const openForMs = 10_000;

/** How long after the last poll the pending questions are withdrawn. */
const abandonedAfterMs = 30_000;

/** DSH does not mark a session as waiting for our dialog, so one that is overlooked must not wait for ever. */
const answerLimitMs = 600_000;

interface Parked {
  shown: PendingQuestion;
  /** Aborted when the call that asks is over. All of a call's questions share it. */
  call: AbortSignal;
  /** Without an answer, it withdraws the question. */
  settle(answer?: Answer): void;
}

export class Relay {
  readonly calls = new RunningCalls();
  /** That of the page that polled last. */
  language: keyof Text = "en";
  approvals: AwaitedApproval[] = [];
  readonly #parked = new Map<string, Parked>();
  /** For each poll that is held, the function that ends it. */
  readonly #polls = new Set<() => void>();
  #absenceTimers: NodeJS.Timeout[] = [];
  #pageIsOpen = false;

  get pageIsOpen(): boolean {
    return this.#pageIsOpen;
  }

  /** Rejects if no page is open, or when the question is withdrawn. */
  async ask(question: Omit<PendingQuestion, "id">, withdraw: AbortSignal): Promise<Answer> {
    withdraw.throwIfAborted();
    if (!this.#pageIsOpen) throw new Error("no page is open");

    const id = randomUUID();
    const running = this.calls.named(question);
    running?.asked.add(id);
    return new Promise((resolve, reject) => {
      const settle = (answer?: Answer) => {
        stopWaiting();
        this.#parked.delete(id);
        this.#endPolls();
        if (answer) resolve(answer);
        else reject(new Error("the question was withdrawn"));
      };
      const stopWaiting = onAbortOrAfter(withdraw, answerLimitMs, settle);
      this.#parked.set(id, { shown: { id, connection: running?.connection, ...question }, call: withdraw, settle });
      this.#endPolls();
    });
  }

  /** Lets the pages know that a call waits in DSH's approval panel, for as long as it does. */
  async announce<T>({ sessionId, callId }: Omit<AwaitedApproval, "id">, decision: Promise<T>): Promise<T> {
    const awaited = { id: randomUUID(), sessionId, callId };
    this.approvals = [...this.approvals, awaited];
    this.#endPolls();
    try {
      return await decision;
    } finally {
      this.approvals = this.approvals.filter((other) => other !== awaited);
      this.#endPolls();
    }
  }

  /** Returns whether the question was still pending. */
  answer(id: string, answer: Answer): boolean {
    const parked = this.#parked.get(id);
    parked?.settle(answer);
    return parked !== undefined;
  }

  /** The next question of the call that asked this one, or how that call ended. Neither, if it takes too long. */
  async sequelTo(id: string, hangUp: AbortSignal): Promise<{ next?: PendingQuestion; ended?: Ending }> {
    const call = this.#parked.get(id)?.call;
    if (!call) return {};
    const running = this.calls.thatAsked(id);
    const givenUp = AbortSignal.any([call, hangUp, AbortSignal.timeout(pollLimitMs)]);
    let next: Parked | undefined;
    while (!next && !givenUp.aborted) {
      await this.#hold(givenUp);
      next = [...this.#parked.values()].find((parked) => parked.call === call && parked.shown.id !== id);
    }
    if (this.#polls.size === 0) this.#startAbsence();
    return call.aborted ? { ended: await running?.ended } : { next: next?.shown };
  }

  /** The pending questions, oldest first, once they differ from those seen or the poll has been held long enough. */
  async poll(seen: string[] | undefined, hangUp: AbortSignal): Promise<PendingQuestion[]> {
    this.#pageIsOpen = true;
    this.#absenceTimers.forEach(clearTimeout);

    if (seen && this.#pendingAre(seen) && !hangUp.aborted) await this.#hold(hangUp);

    if (this.#polls.size === 0) this.#startAbsence();
    return [...this.#parked.values()].map(({ shown }) => shown);
  }

  /** Withdraws every question and ends every poll. */
  clear(): void {
    for (const { settle } of this.#parked.values()) settle();
    this.#endPolls();
  }

  #pendingAre(ids: string[]): boolean {
    return new Set(ids).size === this.#parked.size && ids.every((id) => this.#parked.has(id));
  }

  #hold(hangUp: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const end = () => {
        stopWaiting();
        this.#polls.delete(end);
        resolve();
      };
      const stopWaiting = onAbortOrAfter(hangUp, pollLimitMs, end);
      this.#polls.add(end);
    });
  }

  #endPolls(): void {
    for (const end of this.#polls) end();
  }

  #startAbsence(): void {
    this.#absenceTimers.forEach(clearTimeout);
    this.#absenceTimers = [
      after(openForMs, () => {
        this.#pageIsOpen = false;
      }),
      after(abandonedAfterMs, () => this.clear()),
    ];
  }
}

/** Returns the function that calls the wait off. */
function onAbortOrAfter(signal: AbortSignal, delayMs: number, callback: () => void): () => void {
  const listener = () => callback();
  const timer = after(delayMs, listener);
  signal.addEventListener("abort", listener);
  return () => {
    clearTimeout(timer);
    signal.removeEventListener("abort", listener);
  };
}

/** DSH exits by letting its event loop drain, which no timer of ours may delay. */
function after(delayMs: number, callback: () => void): NodeJS.Timeout {
  return setTimeout(callback, delayMs).unref();
}
