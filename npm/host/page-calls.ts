// The calls under way, as a dialog needs to know them: what each is about, how to stop it, and how it ended.

import { CallError, failureOf, viewOf } from "./failure.ts";
import type { Output } from "./mcp-client.ts";
import type { Ending } from "./page-protocol.ts";

interface CallName {
  sessionId?: string;
  callId: string;
}

export interface RunningCall extends CallName {
  /** The connection as the model named it. */
  connection?: string;
  /** The ids of the questions that it has put to the page. */
  asked: Set<string>;
  stop(): void;
  ended: Promise<Ending>;
}

export class RunningCalls {
  readonly #calls = new Set<RunningCall>();

  /** Runs a call with a signal that the dialog's Cancel aborts too. */
  async attend(
    { sessionId, callId }: CallName,
    { args, signal }: { args: unknown; signal: AbortSignal },
    run: (stopped: AbortSignal) => Promise<Output>,
  ): Promise<Output> {
    const cancelled = new AbortController();
    const result = run(AbortSignal.any([signal, cancelled.signal]));
    const { env, source } = Object(args);
    const call: RunningCall = {
      sessionId,
      callId,
      // The page's own calls have no session, and their dialog opens over the connection that they are about.
      connection: sessionId && [source, env].find((name) => typeof name === "string"),
      asked: new Set(),
      stop: () => cancelled.abort(),
      ended: result.then(
        () => ({}),
        (error: Error) => ({ failure: failureOf(error) }),
      ),
    };
    this.#calls.add(call);
    try {
      return await result;
    } catch (error) {
      if (!cancelled.signal.aborted) throw error;
      const message = `${(error as Error).message} The user cancelled it in the dialog. Do not try again unasked.`;
      throw new CallError(message, viewOf(error));
    } finally {
      this.#calls.delete(call);
    }
  }

  named({ sessionId, callId }: CallName): RunningCall | undefined {
    return [...this.#calls].findLast((call) => call.sessionId === sessionId && call.callId === callId);
  }

  thatAsked(id: string): RunningCall | undefined {
    return [...this.#calls].find(({ asked }) => asked.has(id));
  }
}
