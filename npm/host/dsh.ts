// Every call that the shim makes to DSH, but for reading permissions.

import { homedir } from "node:os";
import { join } from "node:path";
import { brokenBinary } from "./binary.ts";
import { type View, viewVersion } from "./binary-operations.ts";
import type { ToolCall } from "./call.ts";
import { crashLimitBytes, keepingCrash } from "./crash.ts";
import type { ApprovalOutcome, Context, Credentials, Execution, Session, Workspace } from "./dsh-types.ts";
import { CallError, codedError, failureOf, viewOf } from "./failure.ts";
import type { Output } from "./mcp-client.ts";
import type { Decision } from "./page-protocol.ts";
import { readPermissions, rejectsUnasked } from "./permissions.ts";
import type { Spawn } from "./process.ts";
import type { ApprovalText, Caller } from "./questions.ts";

/** A tool as MCP describes it. */
interface ToolDefinition {
  name: string;
  description: string;
  inputSchema: object;
  annotations?: { readOnlyHint?: boolean };
}

/** After the sections of DSH's own tools. */
const promptSectionOrder = 8900;

const decisions: Partial<Record<ApprovalOutcome, Decision>> = {
  "allowed-once": "accept",
  rejected: "decline",
  cancelled: "cancel",
};

/** Each call's view, by its arguments, which are all that DSH gives `presentationMeta` to tell calls apart. */
const views = new WeakMap<object, View | undefined>();

const stoppedTooLate = {
  code: "CANCELLED",
  text: { en: "the call was stopped, but had already finished.", zh: "调用已被停止，但在此之前它已执行完毕。" },
};

/** DSH asks for `presentationMeta` only after a success, but keeps the `meta` that a listener puts on a failure. */
export function attachViewsToFailures(ctx: Context): void {
  ctx.inject(["tools"], (scope) =>
    scope.on("tools/execute", async (execution, next) => {
      const result = await next();
      const meta = result.isError && views.get(Object(execution.arguments));
      return meta ? { ...result, meta } : result;
    }),
  );
}

export function registerTool(
  ctx: Context,
  definition: ToolDefinition,
  run: (call: ToolCall, caller: Caller) => Promise<Output>,
): void {
  const { name, description, inputSchema, annotations } = definition;

  async function execute(args: unknown, execution: Execution): Promise<string> {
    try {
      const { text, view } = await callTool(args, execution);
      views.set(Object(args), view);
      return text;
    } catch (error) {
      views.set(Object(args), viewOf(error));
      throw error;
    }
  }

  async function callTool(args: unknown, execution: Execution): Promise<Output> {
    const session = execution.agent?.session;
    const host = { ...(await describeWorkspace(ctx, session)), ...readPermissions(ctx, session) };
    const call: ToolCall = {
      command: "mcp",
      name,
      args,
      host,
      signal: execution.signal,
      spawn: (program, args, terminate) => spawn(ctx, program, args, terminate),
    };
    const { text, view } = await run(call, {
      sessionId: execution.agent?.id,
      callId: execution.callId,
      rejectsUnasked: rejectsUnasked(ctx, session),
      askApproval: (question, signal) => askApproval(ctx, execution, { toolName: name, ...question, signal }),
      credentials: () => credentials(ctx),
    });
    // DSH discards what a stopped call returns but keeps what it throws, and the text may report a commit.
    if (execution.signal.aborted) {
      const message = `CANCELLED: ${stoppedTooLate.text.en} Do not repeat it. Result:\n${text}`;
      throw new CallError(message, { ...view, version: viewVersion, failure: stoppedTooLate });
    }
    return { text, view };
  }

  // There is no `timeoutMs`, because DSH would count the wait for the user. The binary times the SQL itself.
  withoutStoppingBoot(`the tool ${name}`, () =>
    ctx.tools.register({
      name,
      description,
      parameters: inputSchema,
      output: {
        schema: { type: "string" },
        render: (_args, text) => [{ type: "text", text }],
        presentationMeta: (args) => views.get(Object(args)) ?? null,
      },
      isConcurrencySafe: () => annotations?.readOnlyHint === true,
      execute,
    }),
  );
}

/** Describes a call that the user makes on the page, outside any conversation. */
export function userCall(
  ctx: Context,
  request: Pick<ToolCall, "name" | "args" | "host" | "signal">,
  callId: string,
): [ToolCall, Caller] {
  return [
    { ...request, command: "page", spawn: (program, args, terminate) => spawn(ctx, program, args, terminate) },
    {
      callId,
      rejectsUnasked: true,
      askApproval: () => Promise.reject(new Error("DSH asks for approval only during a turn")),
      credentials: () => credentials(ctx),
    },
  ];
}

export function listWorkspaces(ctx: Context): Workspace[] {
  return ctx.get("workspaceRegistry")?.list() ?? [];
}

export function onUnload(ctx: Context, stop: () => void): void {
  ctx.effect(() => stop);
}

/** `isWanted` is asked for each prompt, and must not reject. */
export function addPromptSection(ctx: Context, name: string, text: string, isWanted: () => Promise<boolean>): void {
  ctx.inject(["systemPrompt"], (scope) => {
    withoutStoppingBoot(`the prompt section ${name}`, () => {
      scope.systemPrompt.section({ name, order: promptSectionOrder, text });
      // A section's own text can be a function, but not one that waits.
      scope.on("system-prompt/assemble", async (_prompt, _context, next) => {
        const [prompt, wanted] = await Promise.all([next(), isWanted()]);
        return wanted ? prompt : { ...prompt, sections: prompt.sections.filter((section) => section.name !== name) };
      });
    });
  });
}

interface Route {
  method: "GET" | "POST";
  path: string;
  serve(request: Request): Promise<Response>;
  onRemoved?(): void;
}

/** Serves one path, behind DSH's own origin check and login, in a profile that has a browser. */
export function addRoute(ctx: Context, { method, path, serve, onRemoved }: Route): void {
  ctx.inject(["connection"], (scope) => {
    withoutStoppingBoot(`the route ${path}`, () => {
      scope.connection.fetch?.register({ path, methods: [method], requestBody: "buffered", fetch: serve });
      if (onRemoved) scope.effect(() => onRemoved);
    });
  });
}

/** DSH does not start if a plugin throws while loading, as registering a name that is taken does. */
function withoutStoppingBoot(what: string, register: () => void): void {
  try {
    register();
  } catch (error) {
    console.error(`dsh-dbhub-live: could not register ${what}: ${error}`);
  }
}

async function describeWorkspace(ctx: Context, session: Session | undefined): Promise<ToolCall["host"]> {
  if (!session) return {};
  const workspace = session.header.cwd;
  const registered = workspace
    ? await ifReadable(() => ctx.get("workspaceRegistry")?.resolveByPath(workspace))
    : undefined;
  const all = await ifReadable(() => ctx.get("workspaceRegistry")?.list());
  return { workspace, title: registered?.title, workspaces: all?.map(({ path }) => path) };
}

/** The binary has a default for whatever DSH cannot tell it. */
async function ifReadable<T>(read: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await read();
  } catch {
    return undefined;
  }
}

function dshHome(ctx: Context): string | undefined {
  return ctx.get("dshHomePath")?.() ?? process.env.DSH_HOME;
}

/** Where the binary keeps its files. */
export function dataFolder(ctx: Context): string {
  return join(dshHome(ctx) || join(homedir(), ".dsh"), "storages", "dsh-dbhub-live");
}

function spawn(ctx: Context, program: string, args: string[], terminate: AbortSignal): ReturnType<Spawn> {
  const subprocess = ctx.get("subprocess");
  if (!subprocess) {
    throw codedError("HOST_UNSUPPORTED", {
      en: "this DSH profile has no subprocess service, so dbhub-live cannot be run. Enable the profile's subprocess row.",
      zh: "当前 DSH profile 没有 subprocess 服务，因此无法运行 dbhub-live。请启用该 profile 的 subprocess 配置行。",
    });
  }
  // The service strips every DSH_* variable that is not passed explicitly.
  const home = dshHome(ctx);
  try {
    const child = subprocess.spawn({
      argv: [program, ...args],
      cwd: process.cwd(),
      env: home ? { DSH_HOME: home } : {},
      stdio: { stdin: "pipe", stdout: "pipe", stderr: { maxBytes: crashLimitBytes } },
      graceMs: 1000,
      signal: terminate,
    });
    return { stdin: child.stdin, stdout: child.stdout, done: keepingCrash(child, dataFolder(ctx)) };
  } catch (error) {
    throw brokenBinary(program, failureOf(error).text);
  }
}

function credentials(ctx: Context): Credentials {
  const service = ctx.get("credentials");
  if (!service) throw new Error("DSH has no credential service");
  return service;
}

async function askApproval(
  ctx: Context,
  { agent, callId }: Execution,
  question: ApprovalText & { toolName: string; signal: AbortSignal },
): Promise<Decision> {
  const outcome = agent && (await ctx.get("approval")?.request({ agent, callId, ...question }));
  const decision = outcome && decisions[outcome];
  if (!decision) throw new Error("DSH has nobody to ask");
  return decision;
}
