// The bundled shim in a stand-in for DSH, whose own subprocess service is thus in no figure.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { binaryInPackage } from "../../npm/host/binary.ts";
import { bundleHost } from "../../toolchain/build.ts";
import { root } from "../../toolchain/paths.js";
import { type Contender, requireParts } from "./contender.ts";
import type { Rig } from "./rig.ts";

interface Tool {
  name: string;
  execute(args: object, execution: object): Promise<string>;
}

interface Plugin {
  apply(ctx: object): void;
}

export class StandInHost {
  /** The copy that the shim runs. */
  readonly binary: string;
  readonly #plugin: Plugin;

  static async install({ cwd, binary }: Rig): Promise<StandInHost> {
    const lib = join(cwd, "lib");
    bundleHost(lib);
    cpSync(binary, join(lib, binaryInPackage));
    cpSync(join(root, "package.json"), join(cwd, "package.json"));
    return new StandInHost(join(lib, binaryInPackage), await import(pathToFileURL(join(lib, "index.js")).href));
  }

  private constructor(binary: string, plugin: Plugin) {
    this.binary = binary;
    this.#plugin = plugin;
  }

  /** Resolves, once the binary has gone, to the milliseconds until the answer. The wrapper starts the binary. */
  async call({ tool, args, cwd, env, refused = false }: Contender, expected: string[], wrapper: string[] = []) {
    const exits: Promise<unknown>[] = [];
    const subprocess = {
      spawn({ argv, env }: { argv: string[]; env: Record<string, string> }) {
        const [program = "", ...args] = [...wrapper, ...argv];
        const child = spawn(program, args, { env, stdio: ["pipe", "pipe", "ignore"] });
        const done = once(child, "exit").then(([exitCode, signal]) => ({ exitCode, signal }));
        exits.push(done);
        return { stdin: child.stdin, stdout: child.stdout, done };
      },
    };
    const services: Record<string, unknown> = { subprocess, dshHomePath: () => env.DSH_HOME };
    const tools = new Map<string, Tool>();
    this.#plugin.apply({
      tools: { register: (tool: Tool) => tools.set(tool.name, tool) },
      get: (name: string) => services[name],
      inject() {},
      effect() {},
    });

    const execution = { agent: { session: { header: { cwd } } }, signal: new AbortController().signal };
    const started = performance.now();
    const answer = await tools
      .get(tool)
      ?.execute(args, execution)
      .catch((error: Error) => error);
    const ms = performance.now() - started;
    requireParts(tool, String(answer), expected, answer instanceof Error === refused);
    await Promise.all(exits);
    return ms;
  }
}
