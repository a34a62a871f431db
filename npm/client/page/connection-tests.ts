import { useEffect, useState } from "react";
import type { Connection, TestResult } from "../../host/binary-operations.ts";
import { failureOf } from "../../host/failure.ts";
import { run } from "../channel.ts";

export type TestState = "running" | TestResult;

export interface Tested {
  workspace: string;
  connection: Connection;
}

/** A browser opens six connections to a server, and DSH needs some of them. */
const testsAtOnce = 3;

/** Tests stored connections, until the component is unmounted. A result holds for the revision that was tested. */
export function useConnectionTests() {
  const [states, setStates] = useState<ReadonlyMap<string, TestState>>(new Map());
  const [lifetime] = useState(() => new AbortController());
  useEffect(() => () => lifetime.abort(), [lifetime]);
  const { signal } = lifetime;

  function mark(connections: Tested[], state: TestState): void {
    setStates(
      (before) =>
        new Map([...before, ...connections.map(({ connection }) => [connection.form.revision, state] as const)]),
    );
  }

  function test(connections: Tested[]): void {
    mark(connections, "running");
    const queue = connections.values();
    async function work(): Promise<void> {
      for (const tested of queue) {
        if (signal.aborted) return;
        const result = run("test", { source: tested.connection.handle }, { workspace: tested.workspace, signal });
        mark([tested], await result.catch((error: Error) => ({ milliseconds: 0, failure: failureOf(error) })));
      }
    }
    for (let worker = 0; worker < testsAtOnce; worker++) void work();
  }

  function forget({ form }: Connection): void {
    setStates((before) => new Map([...before].filter(([revision]) => revision !== form.revision)));
  }

  return { stateOf: ({ form }: Connection) => states.get(form.revision), test, forget };
}
