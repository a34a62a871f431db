// One tool call to a server that is started for it, and how long it takes.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { McpClient } from "../../npm/host/mcp-client.ts";

export interface Contender {
  command: [string, ...string[]];
  cwd: string;
  env: Record<string, string>;
  tool: string;
  args: object;
}

/** Milliseconds until the answer: from spawning the process, and from sending the call. */
export interface Times {
  cold: number;
  call: number;
}

/** Fails unless the answer holds every expected text, so that no figure comes from a wrong answer. */
export async function callOnce(contender: Contender, expected: string[]): Promise<Times & { text: string }> {
  const { command, cwd, env, tool, args } = contender;
  const spawned = performance.now();
  const server = spawn(command[0], command.slice(1), { cwd, env, stdio: ["pipe", "pipe", "ignore"] });
  const exited = once(server, "exit");
  const client = new McpClient(server, async () => "decline");
  try {
    await client.initialize();
    const sent = performance.now();
    const { text, isError } = await client.callTool(tool, args);
    const answered = performance.now();
    const missing = expected.find((part) => !text.includes(part));
    if (isError || missing) throw new Error(`${tool} did not return ${missing ?? "a result"}:\n${text.slice(0, 2000)}`);
    return { text, cold: answered - spawned, call: answered - sent };
  } finally {
    // Waited for, so that one's shutdown does not slow the other's start.
    client.close();
    await exited;
  }
}

export type Pair = [ours: Contender, theirs: Contender];

/** Takes turns, so that both meet the same load on the machine. */
export async function medianTimes([ours, theirs]: Pair, expected: string[], rounds: number): Promise<[Times, Times]> {
  // Untimed, to fill the caches.
  await callOnce(ours, expected);
  await callOnce(theirs, expected);
  const ourTimes = [];
  const theirTimes = [];
  for (let round = 0; round < rounds; round++) {
    ourTimes.push(await callOnce(ours, expected));
    theirTimes.push(await callOnce(theirs, expected));
  }
  return [medians(ourTimes), medians(theirTimes)];
}

function medians(times: Times[]): Times {
  return { cold: median(times.map(({ cold }) => cold)), call: median(times.map(({ call }) => call)) };
}

function median(values: number[]): number {
  const middle = values.toSorted((a, b) => a - b).slice((values.length - 1) >> 1, (values.length >> 1) + 1);
  return middle.reduce((sum, value) => sum + value) / middle.length;
}
