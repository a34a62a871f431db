// What a process costs in time and memory, as Linux counts it.

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Contender, median, type Program, requireParts, Server } from "./contender.ts";

/** The unit in which CPU time is counted. */
export const tickMs = 10;

const inMb = (kib: string | undefined) => (Number(kib) * 1024) / 1e6;

export interface Usage {
  ms: number;
  cpuMs: number;
  peakMb: number;
}

/** Up to the answer, since DBHub goes on growing while it shuts down. */
export async function usageOfCall(contender: Contender, expected: string[]): Promise<Usage> {
  await using server = new Server(contender);
  const starting = await server.initialize();
  const { ms } = await server.call(expected);
  const [, peakKib] = /^VmHWM:\s*(\d+)/m.exec(readFileSync(`/proc/${server.pid}/status`, "utf8")) ?? [];
  const [userTicks, systemTicks] = readFileSync(`/proc/${server.pid}/stat`, "utf8").split(" ").slice(13);
  return { ms: starting + ms, cpuMs: (Number(userTicks) + Number(systemTicks)) * tickMs, peakMb: inMb(peakKib) };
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
  const report = join(cwd, "usage.txt");
  const args = ["--quiet", "--format=%U %S %M", `--output=${report}`, ...command];
  const started = performance.now();
  const ran = spawnSync("/usr/bin/time", args, { cwd, env, input, stdio: ["pipe", stdout, "pipe"] });
  const ms = performance.now() - started;
  const text = `${ran.stdout ?? ""}${ran.stderr}`;
  requireParts(command.join(" "), text, expected, (ran.status !== 0) === refused);
  const [user, system, peakKib] = readFileSync(report, "utf8").split(" ");
  return { text, ms, cpuMs: Math.round((Number(user) + Number(system)) * 1000), peakMb: inMb(peakKib) };
}

export function medianUsage(usages: Usage[]): Usage {
  const of = (figure: keyof Usage) => median(usages.map((usage) => usage[figure]));
  return { ms: of("ms"), cpuMs: of("cpuMs"), peakMb: of("peakMb") };
}

export const megabytes = ({ peakMb }: Usage) => `${peakMb.toFixed(1)} MB`;

export const timeAndMemory = (usage: Usage) => `${usage.ms.toFixed(0)} ms, ${megabytes(usage)}`;
