// The states of a request, for the component that shows them.

import { type DependencyList, useEffect, useRef, useState } from "react";
import type { Failure } from "../host/binary-operations.ts";
import { failureOf } from "../host/failure.ts";

export interface Task {
  busy: boolean;
  failure?: Failure;
  /** Stops the work under way, as unmounting does too. */
  start(work: (signal: AbortSignal) => Promise<unknown>): void;
  /** Stops the work under way, and forgets how the last ended. */
  stop(): void;
}

export function useTask(): Task {
  const [state, setState] = useState<Omit<Task, "start" | "stop">>({ busy: false });
  const running = useRef<AbortController>();
  useEffect(() => () => running.current?.abort(), []);

  function start(work: (signal: AbortSignal) => Promise<unknown>): void {
    running.current?.abort();
    running.current = new AbortController();
    const { signal } = running.current;
    setState({ busy: true });
    work(signal).then(
      () => signal.aborted || setState({ busy: false }),
      (error: Error) => signal.aborted || setState({ busy: false, failure: failureOf(error) }),
    );
  }
  function stop(): void {
    running.current?.abort();
    setState({ busy: false });
  }
  return { ...state, start, stop };
}

/** Loads a value, and again whenever one of `inputs` changes. The last value stays until the next has come. */
export function useLoaded<T>(load: (signal: AbortSignal) => Promise<T>, inputs: DependencyList) {
  const [value, setValue] = useState<T>();
  const { busy, failure, start } = useTask();
  const reload = () => start(async (signal) => setValue(await load(signal)));
  useEffect(reload, inputs);
  return { value, busy, failure, reload };
}

/** While the user was away, another tab or a terminal may have changed what was loaded. */
export function useReloadOnReturn(reload: () => void): void {
  useEffect(() => {
    window.addEventListener("focus", reload);
    return () => window.removeEventListener("focus", reload);
  });
}
