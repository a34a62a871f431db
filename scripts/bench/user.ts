// Someone with a DSH home of their own, and each of their ways into the binary.

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Engine } from "../../support-matrix/harness/databases.ts";
import type { Contender, Program } from "./contender.ts";
import type { Rig } from "./rig.ts";
import type { StandInHost } from "./stand-in-host.ts";
import { type Usage, usageOfCall, usageOfCommand, usageThroughShim } from "./usage.ts";

export type Measure = () => Usage | Promise<Usage>;

export type Works = Record<string, Measure>;

/** Each way in takes a text that the answer must hold. If that is an error's code, the work must be refused. */
export class User {
  readonly rig: Rig;
  readonly workspace: string;
  readonly dataFolder: string;
  readonly #home: string;
  readonly #host: StandInHost;

  constructor(rig: Rig, host: StandInHost, home: string) {
    this.#host = host;
    this.rig = rig;
    this.#home = home;
    this.dataFolder = join(home, "storages", "dsh-dbhub-live");
    this.workspace = this.folder("shop");
  }

  folder(name: string): string {
    const path = join(this.#home, name);
    mkdirSync(path, { recursive: true });
    return path;
  }

  write(name: string, content: string): void {
    const path = join(this.workspace, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  }

  add(env: string, engine: Engine, workspace = this.workspace): void {
    const args = ["add", env, "--access=write", "--no-test", `--workspace=${workspace}`];
    this.cli(args, env, this.rig.databases[engine].url)();
  }

  cli(args: string[], expected: string, input?: string) {
    return () => usageOfCommand(this.#program(args, expected), { input, expected: [expected] });
  }

  mcp(tool: string, args: object, expected: string): Measure {
    return () => usageOfCall(this.#toolCall(tool, args, expected), [expected]);
  }

  dsh(tool: string, args: object, expected: string): Measure {
    return () => usageThroughShim(this.#host, this.#toolCall(tool, args, expected), [expected]);
  }

  /** The same call from an MCP client and from DSH. */
  tool(work: string, ...call: [tool: string, args: object, expected: string]): Works {
    return { [`MCP ${work}`]: this.mcp(...call), [`DSH ${work}`]: this.dsh(...call) };
  }

  page(operation: string, args: object, expected: string): Measure {
    return () => usageOfCall({ ...this.#program(["page"], expected), tool: operation, args }, [expected]);
  }

  #toolCall(tool: string, args: object, expected: string): Contender {
    return { ...this.#program(["mcp"], expected), tool: `dbhub_${tool}`, args };
  }

  #program(args: string[], expected: string): Program {
    const refused = /^[A-Z_]+: /.test(expected);
    return { command: [this.rig.binary, ...args], cwd: this.workspace, env: { DSH_HOME: this.#home }, refused };
  }
}
