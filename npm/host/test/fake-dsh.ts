// The bundled shim, loaded into a fake DSH whose child processes are played by the test.

import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { PassThrough } from "node:stream";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { bundleHost } from "../../../scripts/build.ts";
import { root } from "../../../scripts/paths.js";
import { binaryInPackage, platformPackage } from "../binary.ts";

const installed = realpathSync(mkdtempSync(join(tmpdir(), "dbhub-shim-")));
after(() => rmSync(installed, { recursive: true }));

export const binary = join(installed, "node_modules", platformPackage, binaryInPackage);
export const launcher = join(installed, "lib", "launcher.js");

bundleHost(dirname(launcher));
cpSync(join(root, "package.json"), join(installed, "package.json"));
mkdirSync(dirname(binary), { recursive: true });
writeFileSync(binary, "", { mode: 0o755 });

export const plugin = await import(pathToFileURL(join(installed, "lib", "index.js")).href);

export const agent = { session: { header: { cwd: "/projects/shop" } } };

class FakeChild {
  stdin = new PassThrough();
  stdout = new PassThrough();
  spec;
  #exit = Promise.withResolvers();
  done = this.#exit.promise;
  #lines = createInterface(this.stdin)[Symbol.asyncIterator]();

  constructor(spec) {
    this.spec = spec;
    spec.signal.addEventListener("abort", () => this.exit(null, "SIGTERM"));
  }

  /** The shim's next message, or undefined once it has closed stdin. */
  async receive() {
    const { value } = await this.#lines.next();
    return value && JSON.parse(value);
  }

  send(message) {
    this.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  }

  /** Completes the handshake and returns the `tools/call` request. */
  async acceptCall() {
    this.send({ id: (await this.receive()).id, result: {} });
    await this.receive();
    return this.receive();
  }

  /** Answers a request and exits. */
  finish({ id }, text, isError = false) {
    this.send({ id, result: { content: [{ type: "text", text }], isError } });
    this.exit(0);
  }

  exit(exitCode, signal = null) {
    this.stdout.end();
    this.#exit.resolve({ exitCode, signal });
  }

  failToStart(error) {
    this.stdout.end();
    this.#exit.reject(error);
  }
}

/** Applies the plugin to a DSH with these services. */
export function loadPlugin(services = {}, config = undefined) {
  const tools = new Map();
  const spawned = Promise.withResolvers();
  const subprocess = {
    spawn(spec) {
      const child = new FakeChild(spec);
      spawned.resolve(child);
      return child;
    },
  };
  const all = { subprocess, tools: { register: (tool) => tools.set(tool.name, tool) }, ...services };
  plugin.apply(
    {
      tools: all.tools,
      get: (name) => all[name],
      inject: (names, callback) => names.every((name) => all[name]) && callback(all),
    },
    config,
  );
  return { tools, spawned: spawned.promise };
}

/** Calls dbhub_execute_sql and waits for its process. */
export async function startCall({ services = {}, args = {}, execution = {} } = {}) {
  const { tools, spawned } = loadPlugin(services);
  const stop = new AbortController();
  const result = tools
    .get("dbhub_execute_sql")
    .execute(args, { callId: "call_1", agent, signal: stop.signal, ...execution });
  // Tests look at the result last, and it may have been rejected before then.
  result.catch(() => {});
  return { result, child: await spawned, stop: () => stop.abort({ kind: "user" }) };
}
