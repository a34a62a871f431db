// The processes that have asked to be kept between calls, each with its open connection.

import type { BinaryProcess } from "./process.ts";

export class WarmProcesses {
  /** A process that is serving a call is not in here, so it never has two at once. */
  readonly #idle = new Map<string, { binary: BinaryProcess; expiry: NodeJS.Timeout }>();
  #closed = false;

  /** The process kept under a key, if it still answers. */
  async take(key: string): Promise<BinaryProcess | undefined> {
    const binary = this.#remove(key);
    try {
      await binary?.ping();
      return binary;
    } catch {
      await binary?.end();
      return undefined;
    }
  }

  keep(key: string, binary: BinaryProcess, seconds: number): void {
    this.#end(key);
    if (this.#closed) return void binary.end();
    // DSH exits by letting its event loop drain, which the timer must not delay.
    this.#idle.set(key, { binary, expiry: setTimeout(() => this.#end(key), seconds * 1000).unref() });
  }

  /** Ends them all, and keeps none from now on. */
  close(): void {
    this.#closed = true;
    for (const key of this.#idle.keys()) this.#end(key);
  }

  #end(key: string): void {
    void this.#remove(key)?.end();
  }

  #remove(key: string): BinaryProcess | undefined {
    const kept = this.#idle.get(key);
    this.#idle.delete(key);
    clearTimeout(kept?.expiry);
    return kept?.binary;
  }
}
