// What the shim adds to a call. The host is a stand-in, so DSH's own subprocess service is not in the figure.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { binaryInPackage } from "../../npm/host/binary.ts";
import { engines } from "../../support-matrix/harness/databases.ts";
import { bundleHost } from "../build.ts";
import { root } from "../paths.js";
import { type Contender, callOnce, inTurns, median, requireParts } from "./contender.ts";
import type { Options, Rig } from "./rig.ts";
import { tenRows } from "./sales.ts";
import { printHead, printRow } from "./table.ts";

interface Tool {
  name: string;
  execute(args: object, execution: object): Promise<string>;
}

export async function shim(rig: Rig, { rounds = 51 }: Options): Promise<void> {
  const binary = join(rig.cwd, "lib", binaryInPackage);
  bundleHost(join(rig.cwd, "lib"));
  cpSync(rig.binary, binary);
  cpSync(join(root, "package.json"), join(rig.cwd, "package.json"));
  const tools = await loadTools(rig.cwd);

  async function throughShim({ tool, args, cwd }: Contender, expected: string[]): Promise<number> {
    const execution = { agent: { session: { header: { cwd } } }, signal: new AbortController().signal };
    const started = performance.now();
    const text = await tools.get(tool)?.execute(args, execution);
    const ms = performance.now() - started;
    requireParts(tool, text ?? "", expected);
    return ms;
  }

  printHead(`Cold call for 10 rows, median of ${rounds}`, ["Engine", "Through the shim", "Direct", "Added"]);
  for (const engine of engines) {
    const { pair, expected } = tenRows(rig, engine);
    const ours: Contender = { ...pair[0], command: [binary, "mcp"] };
    const shimmed = () => throughShim(ours, expected);
    const direct = async () => (await callOnce(ours, expected)).cold;
    const [longer, shorter] = await inTurns([shimmed, direct], (measure) => measure(), rounds, median);
    printRow([engine, ...[longer, shorter, longer - shorter].map((ms) => `${ms.toFixed(1)} ms`)]);
  }
}

async function loadTools(home: string): Promise<Map<string, Tool>> {
  const subprocess = {
    spawn({ argv: [program, ...args], env }: { argv: [string, ...string[]]; env: Record<string, string> }) {
      const child = spawn(program, args, { env, stdio: ["pipe", "pipe", "ignore"] });
      const done = once(child, "exit").then(([exitCode, signal]) => ({ exitCode, signal }));
      return { stdin: child.stdin, stdout: child.stdout, done };
    },
  };
  const services: Record<string, unknown> = { subprocess, dshHomePath: () => home };
  const tools = new Map<string, Tool>();
  const plugin = await import(pathToFileURL(join(home, "lib", "index.js")).href);
  plugin.apply({
    tools: { register: (tool: Tool) => tools.set(tool.name, tool) },
    get: (name: string) => services[name],
    inject() {},
    effect() {},
  });
  return tools;
}
