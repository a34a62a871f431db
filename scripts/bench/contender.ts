// Tool calls to a server that is started for them, and how long they take.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { McpClient } from "../../npm/host/mcp-client.ts";

export interface Program {
  command: [string, ...string[]];
  cwd: string;
  env: Record<string, string>;
  /** The right answer is an error. */
  refused?: boolean;
}

export interface Contender extends Program {
  tool: string;
  args: object;
}

/** Milliseconds until the answer: from spawning the process, and from sending the call. */
export interface Times {
  cold: number;
  call: number;
}

/** Fails unless the answer holds every expected text, so that no figure comes from a wrong answer. */
export function requireParts(from: string, text: string, expected: string[], endedRightly = true): void {
  const missing = expected.find((part) => !text.includes(part));
  if (missing || !endedRightly)
    throw new Error(`${from} did not return ${missing ?? "a result"}:\n${text.slice(0, 2000)}`);
}

/** A contender's running process. */
export class Server {
  readonly pid: number | undefined;
  readonly #spawned = performance.now();
  readonly #contender: Contender;
  readonly #client: McpClient;
  readonly #exited: Promise<unknown>;

  constructor(contender: Contender) {
    const { command, cwd, env } = contender;
    const server = spawn(command[0], command.slice(1), { cwd, env, stdio: ["pipe", "pipe", "ignore"] });
    this.pid = server.pid;
    this.#contender = contender;
    this.#client = new McpClient(server, async () => "decline");
    this.#exited = once(server, "exit");
  }

  /** Resolves to the milliseconds since spawning. */
  async initialize(): Promise<number> {
    await this.#client.initialize();
    return performance.now() - this.#spawned;
  }

  async call(
    expected: string[],
    { tool, args, refused = false } = this.#contender,
  ): Promise<{ text: string; ms: number }> {
    const sent = performance.now();
    const { text, isError } = await this.#client.callTool(tool, args);
    const ms = performance.now() - sent;
    requireParts(tool, text, expected, isError === refused);
    return { text, ms };
  }

  /** Waits for the exit, so that one's shutdown does not slow the other's start. */
  async [Symbol.asyncDispose](): Promise<void> {
    this.#client.close();
    await this.#exited;
  }
}

export async function callOnce(contender: Contender, expected: string[]): Promise<Times & { text: string }> {
  await using server = new Server(contender);
  const starting = await server.initialize();
  const { text, ms } = await server.call(expected);
  return { text, cold: starting + ms, call: ms };
}

export type Pair = [ours: Contender, theirs: Contender];

/** Takes turns, so that both meet the same load on the machine. */
export async function inTurns<Rival, Figure>(
  [ours, theirs]: [Rival, Rival],
  measure: (rival: Rival) => Promise<Figure>,
  rounds: number,
  summarize: (figures: Figure[]) => Figure,
): Promise<[Figure, Figure]> {
  const ourFigures = [];
  const theirFigures = [];
  for (let round = 0; round < rounds; round++) {
    ourFigures.push(await measure(ours));
    theirFigures.push(await measure(theirs));
  }
  return [summarize(ourFigures), summarize(theirFigures)];
}

export async function medianTimes(pair: Pair, expected: string[], rounds: number): Promise<[Times, Times]> {
  // Untimed, to fill the caches.
  for (const contender of pair) await callOnce(contender, expected);
  return inTurns<Contender, Times>(pair, (contender) => callOnce(contender, expected), rounds, medians);
}

function medians(times: Times[]): Times {
  return { cold: median(times.map(({ cold }) => cold)), call: median(times.map(({ call }) => call)) };
}

export function median(values: number[]): number {
  const middle = values.toSorted((a, b) => a - b).slice((values.length - 1) >> 1, (values.length >> 1) + 1);
  return middle.reduce((sum, value) => sum + value) / middle.length;
}
