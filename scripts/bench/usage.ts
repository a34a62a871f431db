// What a process costs in time and memory, as Linux counts it.

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Contender, median, type Program, requireParts, Server } from "./contender.ts";
import type { StandInHost } from "./stand-in-host.ts";

const inMb = (kib: string | undefined) => (Number(kib) * 1024) / 1e6;

export interface Usage {
  ms: number;
  peakMb: number;
}

/** Up to the answer, since DBHub goes on growing while it shuts down. */
export async function usageOfCall(contender: Contender, expected: string[]): Promise<Usage> {
  await using server = new Server(contender);
  const starting = await server.initialize();
  const { ms } = await server.call(expected);
  const [, peakKib] = /^VmHWM:\s*(\d+)/m.exec(readFileSync(`/proc/${server.pid}/status`, "utf8")) ?? [];
  return { ms: starting + ms, peakMb: inMb(peakKib) };
}

/** The time is up to the answer, and the memory is the binary's. */
export async function usageThroughShim(host: StandInHost, contender: Contender, expected: string[]): Promise<Usage> {
  const { wrapper, peakMb } = memoryGauge(contender.cwd);
  return { ms: await host.call(contender, expected, wrapper), peakMb: peakMb() };
}

function memoryGauge(folder: string) {
  const report = join(folder, "usage.txt");
  const wrapper: [string, ...string[]] = ["/usr/bin/time", "--quiet", "--format=%M", `--output=${report}`];
  return { wrapper, peakMb: () => inMb(readFileSync(report, "utf8")) };
}

interface Run {
  input?: string;
  /** Texts that it must print. */
  expected?: string[];
  /** A descriptor that takes its output. */
  stdout?: number;
}

/** Up to the exit. */
export function usageOfCommand(program: Program, { input, expected = [], stdout }: Run): Usage & { text: string } {
  const { command, cwd, env, refused = false } = program;
  const { wrapper, peakMb } = memoryGauge(cwd);
  const [time, ...args] = [...wrapper, ...command];
  const started = performance.now();
  const ran = spawnSync(time, args, { cwd, env, input, stdio: ["pipe", stdout, "pipe"] });
  const ms = performance.now() - started;
  const text = `${ran.stdout ?? ""}${ran.stderr}`;
  requireParts(command.join(" "), text, expected, (ran.status !== 0) === refused);
  return { text, ms, peakMb: peakMb() };
}

export function medianUsage(usages: Usage[]): Usage {
  const of = (figure: keyof Usage) => median(usages.map((usage) => usage[figure]));
  return { ms: of("ms"), peakMb: of("peakMb") };
}

export const megabytes = ({ peakMb }: Usage) => `${peakMb.toFixed(1)} MB`;

export const timeAndMemory = (usage: Usage) => `${usage.ms.toFixed(0)} ms, ${megabytes(usage)}`;
