import { useEffect, useState } from "react";
import type { TestResult } from "../../host/binary-operations.ts";
import { run } from "../channel.ts";

export type TestState = "running" | TestResult;

export interface Tested {
  workspace: string;
  handle: string;
}

/** A browser opens six connections to a server, and DSH needs some of them. */
const testsAtOnce = 3;

/** Tests stored connections, until the component is unmounted. The results are by handle, and are not kept. */
export function useConnectionTests() {
  const [states, setStates] = useState<ReadonlyMap<string, TestState>>(new Map());
  const [lifetime] = useState(() => new AbortController());
  useEffect(() => () => lifetime.abort(), [lifetime]);
  const { signal } = lifetime;

  function mark(connections: Tested[], state: TestState): void {
    setStates((before) => new Map([...before, ...connections.map(({ handle }) => [handle, state] as const)]));
  }

  function test(connections: Tested[]): void {
    mark(connections, "running");
    const queue = connections.values();
    async function work(): Promise<void> {
      for (const connection of queue) {
        if (signal.aborted) return;
        const result = run("test", { source: connection.handle }, { workspace: connection.workspace, signal });
        mark([connection], await result.catch((error: Error) => ({ milliseconds: 0, error: error.message })));
      }
    }
    for (let worker = 0; worker < testsAtOnce; worker++) void work();
  }

  return { states, test, forget: () => setStates(new Map()) };
}
