// One run of the binary, from its start to its exit.

import { findBinary } from "./binary.ts";
import type { Text } from "./binary-operations.ts";
import type { Subprocess } from "./dsh-types.ts";
import { failureOf } from "./failure.ts";
import { type Ask, McpClient } from "./mcp-client.ts";

export type Spawn = (program: string, args: string[], terminate: AbortSignal) => Omit<Subprocess, "collected">;

/** Generous, because a virus scanner can hold up the first run of a new binary. */
const startLimitMs = 30_000;

/** The time that the process gets to stop its query and exit by itself. */
const exitLimitMs = 5_000;

export class BinaryProcess {
  readonly path = findBinary();
  readonly client: McpClient;
  /** Each call that the process serves puts its own here. */
  ask: Ask = () => Promise.reject(new Error("no call is under way"));
  readonly #termination = new AbortController();
  readonly #exit: Promise<Text>;
  #ending: Promise<Text> | undefined;

  constructor(spawn: Spawn, command: string) {
    const child = spawn(this.path, [command], this.#termination.signal);
    this.client = new McpClient(child, (elicitation) => this.ask(elicitation));
    this.#exit = child.done.then(
      ({ exitCode, signal }) =>
        signal
          ? { en: `ended by ${signal}`, zh: `被 ${signal} 终止` }
          : { en: `exit code ${exitCode}`, zh: `退出码 ${exitCode}` },
      (error: Error) => failureOf(error).text,
    );
  }

  /** Resolves to the binary's version. */
  shakeHands(): Promise<string | undefined> {
    return this.#within(startLimitMs, this.client.initialize());
  }

  /** Rejects if the process has died or hangs. */
  ping(): Promise<void> {
    return this.#within(exitLimitMs, this.client.ping());
  }

  /** Resolves, once the process has gone, to how it ended. */
  end(): Promise<Text> {
    if (!this.#ending) {
      this.client.close();
      this.#ending = this.#within(exitLimitMs, this.#exit);
    }
    return this.#ending;
  }

  async #within<T>(limitMs: number, work: Promise<T>): Promise<T> {
    const deadline = setTimeout(() => this.#termination.abort(), limitMs);
    try {
      return await work;
    } finally {
      clearTimeout(deadline);
    }
  }
}
