// The bundled shim, loaded into a fake DSH whose child processes are played by the test.

import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { PassThrough } from "node:stream";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { bundleHost } from "../../../toolchain/build.ts";
import { root } from "../../../toolchain/paths.js";
import { binaryInPackage, ownVersion, platformPackage } from "../binary.ts";

const installed = realpathSync(mkdtempSync(join(tmpdir(), "dbhub-shim-")));
after(() => rmSync(installed, { recursive: true }));

export const binary = join(installed, "node_modules", platformPackage, binaryInPackage);
export const platformManifest = join(installed, "node_modules", platformPackage, "package.json");
export const serverInfo = { version: ownVersion };
export const launcher = join(installed, "lib", "launcher.js");

bundleHost(dirname(launcher));
cpSync(join(root, "package.json"), join(installed, "package.json"));
mkdirSync(dirname(binary), { recursive: true });
writeFileSync(binary, "", { mode: 0o755 });
writeFileSync(platformManifest, JSON.stringify(serverInfo));

export const plugin = await import(pathToFileURL(join(installed, "lib", "index.js")).href);

export const agent = { id: "session-1", session: { header: { cwd: "/projects/shop" } } };

class FakeChild {
  stdin = new PassThrough();
  stdout = new PassThrough();
  spec;
  stderr = "";
  collected = { stderr: { readFrom: () => ({ text: this.stderr }) } };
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
    this.send({ id: (await this.receive()).id, result: { serverInfo } });
    await this.receive();
    return this.receive();
  }

  /** Puts a question in mid-call, and returns the shim's next message. */
  ask(question, message = "A question") {
    this.send({
      id: "q",
      method: "elicitation/create",
      params: { message, _meta: { "dsh-dbhub-live/question": question } },
    });
    return this.receive();
  }

  /** Answers a request and exits. */
  finish({ id }, text, isError = false, view = undefined) {
    this.send({ id, result: { content: [{ type: "text", text }], isError, _meta: { "dsh-dbhub-live/view": view } } });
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

/** Calls the route as DSH does for a request that has passed its checks. */
export class FakePage {
  #route;

  constructor(route) {
    this.#route = route;
  }

  async send(body, init = {}) {
    const headers = { "content-type": "application/json" };
    const request = new Request(`http://dsh.test${this.#route.path}`, { method: "POST", headers, body, ...init });
    const response = await this.#route.fetch(request);
    return { status: response.status, body: await response.json() };
  }

  async poll(seen, signal) {
    return (await this.send(JSON.stringify({ op: "questions", seen }), { signal })).body.questions;
  }

  async answer(id, answer) {
    return (await this.send(JSON.stringify({ op: "answer", id, answer }))).body;
  }
}

/** Applies the plugin to a DSH with these services. */
export function loadPlugin(services = {}, config = undefined) {
  const tools = new Map();
  const children = new PassThrough({ objectMode: true });
  const subprocess = {
    spawn(spec) {
      const child = new FakeChild(spec);
      children.write(child);
      return child;
    },
  };
  const routes = [];
  const connection = { fetch: { register: (route) => routes.push(route) } };
  const all = { subprocess, connection, tools: { register: (tool) => tools.set(tool.name, tool) }, ...services };
  const effects = new DisposableStack();
  const listeners = new Map();
  const scope = { effect: (start) => effects.defer(start()), on: (event, listener) => listeners.set(event, listener) };
  plugin.apply(
    {
      ...scope,
      tools: all.tools,
      get: (name) => all[name],
      inject: (names, callback) => names.every((name) => all[name]) && callback({ ...all, ...scope }),
    },
    config,
  );
  const spawned = children[Symbol.asyncIterator]();
  const nextChild = async () => (await spawned.next()).value;
  return { tools, routes, listeners, nextChild, unload: () => effects.dispose() };
}

/** Calls dbhub_execute_sql and waits for its process. */
export async function startCall({ services = {}, config = undefined, args = {}, execution = {} } = {}) {
  const { tools, routes, listeners, nextChild, unload } = loadPlugin(services, config);
  const stop = new AbortController();
  const result = tools
    .get("dbhub_execute_sql")
    .execute(args, { callId: "call_1", agent, signal: stop.signal, ...execution });
  // Tests look at the result last, and it may have been rejected before then.
  result.catch(() => {});
  return {
    result,
    tools,
    listeners,
    page: new FakePage(routes[0]),
    unload,
    child: await nextChild(),
    stop: () => stop.abort({ kind: "user" }),
  };
}

/** Like `startCall`, with the handshake done. The process exits when the test ends. */
export async function midCall(t, options) {
  const call = await startCall(options);
  const request = await call.child.acceptCall();
  t.after(() => {
    call.child.exit(0);
    return call.result.catch(() => {});
  });
  return { ...call, request };
}
